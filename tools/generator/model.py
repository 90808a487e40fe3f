"""A random module, as data. `source` turns it into Rust, and `edits` into its next version."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

INTEGERS = ["u8", "u16", "u32", "u64", "u128", "i8", "i16", "i32", "i64", "i128"]
KEY_TYPES = [*INTEGERS, "u32", "u64", "String", "String", "bool", "Identity", "Timestamp", "Uuid", "ConnectionId"]
OTHER_TYPES = ["f32", "f64", "TimeDuration", "Vec<u8>", "ScheduleAt"]
PAYLOADS = [None, None, None, "u8", "u16", "u32", "u64", "String", "bool"]

# Some of these change under the server's case conversion.
TABLE_NAMES = ["item", "guild", "zone2", "chatLine", "order_line", "npc", "Ticket", "hp_bar"]
COLUMN_NAMES = ["id", "owner", "score", "label", "pos3d", "lastSeen", "kind", "rank", "x1", "note", "size", "tag_id"]
VARIANT_NAMES = ["Idle", "Busy", "OnHold", "Tier2", "Done", "HTTPError", "Lost", "Won"]
VIEW_NAMES = ["top", "mine", "recent", "tally", "firstOne", "picks2", "digest"]
ENV_NAMES = ["MODE", "LIMIT", "MOTD"]
ENV_VALUES = ["1", "2", "x"]


@dataclass
class Column:
    name: str
    type: str
    key: str | None = None  # "primary_key" or "unique"
    auto_inc: bool = False
    index: str | None = None  # "btree", "hash" or "direct"
    has_default: bool = False
    source: str = "a"  # The argument of the table's reducers from which its values come.


@dataclass
class Index:
    accessor: str
    kind: str
    columns: list[str]
    name: str | None = None


@dataclass
class Table:
    accessor: str
    struct: str
    columns: list[Column]
    indexes: list[Index] = field(default_factory=list)
    name: str | None = None
    public: bool = True
    event: bool = False
    scheduled: bool = False


@dataclass
class View:
    accessor: str
    table: str  # By its struct, which edits leave alone.
    kind: str  # "find", "point", "range", "count" or "query"
    column: str
    constant: int
    anonymous: bool = True
    parameter: str | None = None
    keyed: bool = False
    panics_at: int | None = None  # A number of rows in the table.
    reads_env: str | None = None


@dataclass
class Variable:
    optional: bool
    values: list[str] | None


@dataclass
class Module:
    enums: dict[str, list[tuple[str, str | None]]]
    structs: dict[str, list[tuple[str, str]]]
    tables: list[Table] = field(default_factory=list)
    views: list[View] = field(default_factory=list)
    env: dict[str, Variable] = field(default_factory=dict)
    filters: list[str] = field(default_factory=list)
    keeps_case: bool = False
    lifecycle: bool = False

    def table(self, struct: str) -> Table | None:
        return next((table for table in self.tables if table.struct == struct), None)

    def is_key_type(self, type: str) -> bool:
        return type in KEY_TYPES or (type in self.enums and not any(payload for _, payload in self.enums[type]))


def random_join(rng: Random, module: Module, returned: Table) -> str:
    """A query for the rows of `returned`, joined on columns of one type. The other table may be the same one."""
    pairs = [
        (own, table, other)
        for own in returned.columns
        for table in module.tables
        for other in table.columns
        if own.type == other.type
    ]
    own, table, other = rng.choice(pairs)
    sides = [f"{returned.name or returned.accessor} a", f"{table.name or table.accessor} b"]
    rng.shuffle(sides)
    return (
        f"SELECT a.* FROM {sides[0]} JOIN {sides[1]} {rng.choice(['ON'] * 9 + ['WHERE'])} a.{own.name} = b.{other.name}"
    )


def unused(rng: Random, names: list[str], taken: Iterable[str]) -> str:
    """A name that is not taken, whatever the case conversion makes of it. Empty if there is none."""
    taken = {squeezed(name) for name in taken}
    free = [name for name in names if squeezed(name) not in taken]
    return rng.choice(free) if free else ""


def squeezed(name: str) -> str:
    return name.replace("_", "").lower()


def random_type(rng: Random, module: Module) -> str:
    plain = rng.choice([*KEY_TYPES, *OTHER_TYPES, *list(module.enums) * 4, *list(module.structs) * 2])
    return rng.choices([plain, f"Option<{plain}>", f"Vec<{plain}>"], [8, 1, 1])[0]


def random_column(rng: Random, module: Module, taken: Iterable[str]) -> Column:
    name = unused(rng, COLUMN_NAMES, taken)
    index = rng.choice([None, None, None, "btree", "btree", "hash"])
    return Column(name, random_type(rng, module), index=index, source=rng.choice("ab"))


def random_table(rng: Random, module: Module) -> Table:
    accessor = unused(rng, TABLE_NAMES, [table.accessor for table in module.tables])
    key = rng.choice(["primary_key"] * 4 + ["unique", None])
    first = Column(rng.choice(COLUMN_NAMES[:2]), rng.choice(KEY_TYPES), key, auto_inc=rng.random() < 0.4)
    table = Table(accessor, f"Row{rng.randrange(10**6)}", [first], public=rng.random() < 0.85)
    table.event, table.scheduled = rng.random() < 0.12, rng.random() < 0.06
    for _ in range(rng.randint(1, 4)):
        table.columns.append(random_column(rng, module, [column.name for column in table.columns]))
    if rng.random() < 0.3:
        table.indexes.append(random_index(rng, table))
    return table


def random_index(rng: Random, table: Table) -> Index:
    columns = rng.sample([column.name for column in table.columns], min(2, len(table.columns)))
    name = f"{table.struct}Index" if rng.random() < 0.3 else None
    return Index("by_pair", rng.choice(["btree", "btree", "hash"]), columns, name)


def random_view(rng: Random, module: Module) -> View:
    table = rng.choice(module.tables)
    return View(
        accessor=unused(rng, VIEW_NAMES, [view.accessor for view in module.views]),
        table=table.struct,
        kind=rng.choice(["find", "point", "range", "range", "count", "query", "query"]),
        column=rng.choice([column for column in table.columns if column.key or column.index] or table.columns).name,
        constant=rng.randrange(4),
        anonymous=rng.random() < 0.6,
        parameter=rng.choice([None] * 5 + ["u8"]),
        keyed=rng.random() < 0.25,
        panics_at=rng.choice([None] * 7 + [2, 3]),
        reads_env=rng.choice([None, None, *ENV_NAMES]),
    )


def random_variable(rng: Random) -> Variable:
    return Variable(rng.random() < 0.6, rng.choice([None, None, ENV_VALUES[:2]]))


def random_module(rng: Random) -> Module:
    def variants(payloads: Sequence[str | None]) -> list[tuple[str, str | None]]:
        return [(name, rng.choice(payloads)) for name in rng.sample(VARIANT_NAMES, rng.randint(1, 3))]

    module = Module({"Phase": variants([None]), "Shape": variants(PAYLOADS)}, {})
    module.structs["Stats"] = [(name, random_type(rng, module)) for name in rng.sample(COLUMN_NAMES, 2)]
    module.keeps_case, module.lifecycle = rng.random() < 0.1, rng.random() < 0.3
    for _ in range(rng.randint(2, 3)):
        module.tables.append(random_table(rng, module))
    for _ in range(rng.randint(1, 3)):
        module.views.append(random_view(rng, module))
    module.env = {name: random_variable(rng) for name in ENV_NAMES if rng.random() < 0.3}
    return module
