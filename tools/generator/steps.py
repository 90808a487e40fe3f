"""Random steps over the versions of one module. They assume that each publish works, and so are sometimes wrong."""

import json
from random import Random
from typing import Any

import samples
from model import ENV_NAMES, ENV_VALUES, Module, Table, random_join

Step = dict[str, Any]

CLIENTS = ["owner", "alice", "bob"]
ACTIONS = ["try_insert"] * 8 + ["insert", "insert", "update", "update", "delete", "delete_key", "fail", "clear"]


class Script:
    def __init__(self, rng: Random, versions: list[Module]) -> None:
        self.rng, self.versions = rng, versions
        self.position = rng.randrange(len(versions))
        self.subscriptions: list[tuple[str, str]] = []

    @property
    def module(self) -> Module:
        return self.versions[self.position]

    def steps(self, count: int) -> list[Step]:
        makers = [self.write] * 14 + [self.select] * 5 + [self.subscribe] * 4 + [self.update] * 3
        makers += [self.put, self.put, self.sql_write, self.sql_write, self.leave]
        steps = [self.publish(is_first=True), *(self.write() for _ in range(4))]
        for _ in range(count):
            steps.append(self.drop_view() if self.rng.random() < 0.004 else self.rng.choice(makers)())
        return steps + [{"sql": f"SELECT * FROM {table.name or table.accessor}"} for table in self.module.tables]

    def publish(self, is_first: bool = False) -> Step:
        rng = self.rng
        step: Step = {"publish": f"v{self.position + 1}"}
        required = [name for name, variable in self.module.env.items() if not variable.optional]
        env = {name: rng.choice(ENV_VALUES[:2]) for name in required if is_first or rng.random() < 0.85}
        if not is_first:
            env |= {name: rng.choice(ENV_VALUES) for name in ENV_NAMES if rng.random() < 0.1}
            chances = {"break_clients": 0.85, "delete_data": 0.05, "replace_env": 0.05}
            step |= {flag: True for flag, chance in chances.items() if rng.random() < chance}
            step |= {"unset_env": [rng.choice(ENV_NAMES)]} if rng.random() < 0.08 else {}
        return step | ({"env": env} if env else {})

    def update(self) -> Step:
        self.position = min(
            max(self.position + self.rng.choice([-2, -1, -1, 0, 1, 1, 1, 2]), 0), len(self.versions) - 1
        )
        return self.publish()

    def table(self) -> Table:
        return self.rng.choice(self.module.tables)

    def call(self, verb: str, table: Table, arguments: list[object]) -> Step:
        return {"call": f"{verb}_row_{table.struct[3:]}", "args": json.dumps(arguments), "as": self.rng.choice(CLIENTS)}

    def write(self) -> Step:
        return self.call(
            "write", self.table(), [self.rng.choice(ACTIONS), self.rng.randrange(6), self.rng.randrange(4)]
        )

    def put(self) -> Step:
        table = self.table()
        return self.call("put", table, [[samples.json(self.rng, self.module, column.type) for column in table.columns]])

    def condition(self, table: Table, prefix: str = "") -> str:
        column = self.rng.choice(table.columns)
        operator = self.rng.choice(["=", "=", "<>", "<", ">="])
        test = f"{prefix}{column.name} {operator} {samples.sql(self.rng, column.type)}"
        if self.rng.random() < 0.2:
            return f"{test} {self.rng.choice(['AND', 'OR'])} {self.condition(table, prefix)}"
        return test

    def query(self) -> str:
        if self.module.views and self.rng.random() < 0.55:
            view = self.rng.choice(self.module.views)
            return f"SELECT * FROM {view.accessor}" + (f"({self.rng.randrange(2)})" if view.parameter else "")
        table = self.table()
        if self.rng.random() < 0.3:
            join = random_join(self.rng, self.module, table)
            is_narrowed = "WHERE" not in join and self.rng.random() < 0.4
            return f"{join} WHERE {self.condition(table, 'a.')}" if is_narrowed else join
        where = f" WHERE {self.condition(table)}" if self.rng.random() < 0.4 else ""
        return f"SELECT * FROM {table.name or table.accessor}{where}"

    def select(self) -> Step:
        return {"sql": self.query(), "as": self.rng.choice(CLIENTS)}

    def subscribe(self) -> Step:
        wanted = (self.query(), self.rng.choice(CLIENTS))
        # The recorder keeps one number for each query of a client.
        if wanted in self.subscriptions:
            return self.select()
        self.subscriptions.append(wanted)
        return dict(zip(("subscribe", "as"), wanted, strict=True))

    def leave(self) -> Step:
        if self.subscriptions and self.rng.random() < 0.6:
            return dict(zip(("unsubscribe", "as"), self.subscriptions.pop(), strict=True))
        return {"disconnect": self.rng.choice(CLIENTS)}

    def sql_write(self) -> Step:
        rng, table = self.rng, self.table()
        name, column = table.name or table.accessor, rng.choice(table.columns)
        names = ", ".join(column.name for column in table.columns)
        values = ", ".join(samples.sql(rng, column.type) for column in table.columns)
        statements = [
            f"INSERT INTO {name} ({names}) VALUES ({values})",
            f"UPDATE {name} SET {column.name} = {samples.sql(rng, column.type)} WHERE {self.condition(table)}",
            f"DELETE FROM {name} WHERE {self.condition(table)}",
        ]
        return {"sql": rng.choice(statements)}

    def drop_view(self) -> Step:
        return {"drop_view": self.rng.choice([view.accessor for view in self.module.views] or ["top"])}
