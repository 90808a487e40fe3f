"""The edits that lead from one version of a module to the next. An edit that does not apply does nothing."""

import copy
import re
from collections.abc import Callable
from random import Random

import model
from model import INTEGERS, Column, Module, Table, unused

Edit = Callable[[Random, Module, Table, Column], None]
EDITS: list[Edit] = []


def edit(weight: int) -> Callable[[Edit], Edit]:
    """Registers an edit. Its arguments are the generator, the module, and one of its tables and columns."""

    def register(function: Edit) -> Edit:
        EDITS.extend([function] * weight)
        return function

    return register


def next_version(rng: Random, module: Module) -> Module:
    module = copy.deepcopy(module)
    for _ in range(rng.randint(1, 3)):
        table = rng.choice(module.tables)
        rng.choice(EDITS)(rng, module, table, rng.choice(table.columns))
    return module


def respelled(name: str) -> str:
    """Another spelling of the same canonical name, where there is one."""
    split = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[a-z])", "_", name).lower()
    return split if split != name else re.sub(r"_(\w)", lambda match: match[1].upper(), name)


@edit(5)
def add_column(rng: Random, module: Module, table: Table, _: object) -> None:
    column = model.random_column(rng, module, [column.name for column in table.columns])
    if column.name:
        column.has_default = rng.random() < 0.9
        table.columns.insert(len(table.columns) if rng.random() < 0.9 else 1, column)


@edit(1)
def remove_column(_rng: Random, _module: Module, table: Table, column: Column) -> None:
    if len(table.columns) > 1:
        table.columns.remove(column)


@edit(1)
def retype_column(rng: Random, module: Module, _table: Table, column: Column) -> None:
    column.type = model.random_type(rng, module)


@edit(1)
def reorder_columns(rng: Random, _module: Module, table: Table, _: object) -> None:
    rng.shuffle(table.columns)


@edit(2)
def respell_column(_rng: Random, _module: Module, _table: Table, column: Column) -> None:
    column.name = respelled(column.name)


@edit(6)
def change_key(rng: Random, _module: Module, table: Table, column: Column) -> None:
    column.key = rng.choice([key for key in (None, "unique", "primary_key") if key != column.key])
    for other in table.columns:
        if other is not column and other.key == column.key == "primary_key":
            other.key = rng.choice([None, "unique"])


@edit(3)
def toggle_auto_inc(rng: Random, _module: Module, table: Table, _: object) -> None:
    if integers := [column for column in table.columns if column.type in INTEGERS]:
        rng.choice(integers).auto_inc ^= True


@edit(4)
def change_index(rng: Random, _module: Module, _table: Table, column: Column) -> None:
    column.index = rng.choice([kind for kind in (None, "btree", "hash", "direct") if kind != column.index])


@edit(2)
def change_composite_index(rng: Random, _module: Module, table: Table, _: object) -> None:
    if table.indexes and rng.random() < 0.2:
        table.indexes[0].accessor = "by_both"
    else:
        table.indexes = [model.random_index(rng, table)] if rng.random() < 0.7 else []


@edit(2)
def add_table(rng: Random, module: Module, *_: object) -> None:
    if len(module.tables) < 5:
        module.tables.append(model.random_table(rng, module))


@edit(2)
def remove_table(_rng: Random, module: Module, table: Table, _: object) -> None:
    if len(module.tables) > 1:
        module.tables.remove(table)


@edit(2)
def rename_table(rng: Random, _module: Module, table: Table, _: object) -> None:
    if rng.random() < 0.5:
        table.accessor = respelled(table.accessor)
    else:
        table.name = None if table.name else rng.choice([table.accessor, table.struct])


@edit(3)
def toggle_table_flag(rng: Random, _module: Module, table: Table, _: object) -> None:
    flag = rng.choice(["public"] * 4 + ["event", "scheduled"])
    setattr(table, flag, not getattr(table, flag))


@edit(4)
def append_variant(rng: Random, module: Module, *_: object) -> None:
    variants = module.enums[rng.choice(list(module.enums))]
    if name := unused(rng, model.VARIANT_NAMES, [name for name, _ in variants]):
        variants.append((name, rng.choice(model.PAYLOADS)))


@edit(1)
def break_enum(rng: Random, module: Module, *_: object) -> None:
    variants = module.enums[rng.choice(list(module.enums))]
    variants[-1] = (variants[-1][0], rng.choice(model.PAYLOADS))
    rng.shuffle(variants)


@edit(1)
def change_struct(rng: Random, module: Module, *_: object) -> None:
    fields = module.structs["Stats"]
    if name := unused(rng, model.COLUMN_NAMES, [name for name, _ in fields]):
        fields[rng.randint(1, len(fields)) :] = [(name, rng.choice(INTEGERS))]


@edit(3)
def add_view(rng: Random, module: Module, *_: object) -> None:
    if len(module.views) < 5:
        module.views.append(model.random_view(rng, module))


@edit(2)
def remove_view(rng: Random, module: Module, *_: object) -> None:
    if module.views:
        module.views.remove(rng.choice(module.views))


@edit(7)
def change_view(rng: Random, module: Module, *_: object) -> None:
    if module.views:
        part = rng.choice(["constant", "constant", "kind", "anonymous", "parameter", "keyed", "panics_at", "reads_env"])
        view, other = rng.choice(module.views), model.random_view(rng, module)
        setattr(view, part, rng.randrange(3) if part == "panics_at" else getattr(other, part))


@edit(3)
def change_environment(rng: Random, module: Module, *_: object) -> None:
    name = rng.choice(model.ENV_NAMES)
    if module.env.pop(name, None) is None or rng.random() < 0.6:
        module.env[name] = model.random_variable(rng)


@edit(3)
def change_filters(rng: Random, module: Module, table: Table, column: Column) -> None:
    if module.filters and rng.random() < 0.4:
        module.filters.pop()
    elif rng.random() < 0.3:
        module.filters.append(model.random_join(rng, module, table))
    elif column.type in [*INTEGERS, "Identity", "bool"]:
        test = {"Identity": "= :sender", "bool": "= true"}.get(column.type, f"< {rng.randint(1, 4)}")
        module.filters.append(f"SELECT * FROM {table.name or table.accessor} WHERE {column.name} {test}")


@edit(1)
def toggle_case_policy(_rng: Random, module: Module, *_: object) -> None:
    module.keeps_case ^= True
