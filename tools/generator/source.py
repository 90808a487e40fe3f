"""Turns a module into Rust that compiles, leaving out whatever an edit has made impossible."""

from collections.abc import Iterator
from dataclasses import replace

import samples
from model import INTEGERS, Column, Module, Table, Variable, View

HEADER = """#![allow(warnings)]
use spacetimedb::{AnonymousViewContext, ConnectionId, Filter, Identity, Query, ReducerContext, ScheduleAt};
use spacetimedb::{SpacetimeType, Table, TimeDuration, Timestamp, Uuid, ViewContext};

#[derive(SpacetimeType)]
pub struct Tally { rows: u64, note: String }"""
DERIVE = "#[derive(SpacetimeType, Clone, Debug, PartialEq)]"


def rust(module: Module) -> str:
    items = [HEADER]
    if module.keeps_case:
        policy = "spacetimedb::CaseConversionPolicy"
        items.append(f"#[spacetimedb::settings]\nconst CASE_CONVERSION_POLICY: {policy} = {policy}::None;")
    items += [enum(module, name, variants) for name, variants in module.enums.items()]
    items += [struct(module, name, fields) for name, fields in module.structs.items()]
    for declared in module.tables:
        items += [table(module, declared), *reducers(module, declared)]
    items += [view(module, it, read) for it in module.views if (read := module.table(it.table))]
    if module.env:
        items.append(environment(module.env))
    for number, sql in enumerate(module.filters):
        items.append(f'#[spacetimedb::client_visibility_filter]\nconst FILTER_{number}: Filter = Filter::Sql("{sql}");')
    if module.lifecycle:
        first = module.tables[0]
        for event, n in (("init", 1), ("client_connected", 2), ("client_disconnected", 3)):
            body = f"let _ = ctx.db.{first.accessor}().try_insert({first.struct}::new({n}, {n}));"
            items.append(f"#[spacetimedb::reducer({event})]\nfn on_{event}(ctx: &ReducerContext) {{ {body} }}")
    return "\n\n".join(items) + "\n"


def enum(module: Module, name: str, variants: list[tuple[str, str | None]]) -> str:
    declared = ", ".join(f"{variant}({payload})" if payload else variant for variant, payload in variants)
    values = [
        f"Self::{v}({samples.rust(module, payload, 'n')})" if payload else f"Self::{v}" for v, payload in variants
    ]
    nth = f"fn nth(n: u8) -> Self {{ [{', '.join(values)}][usize::from(n) % {len(values)}].clone() }}"
    copy = "#[derive(Copy)]\n" if module.is_key_type(name) else ""
    return f"{DERIVE}\n{copy}pub enum {name} {{ {declared} }}\nimpl {name} {{ {nth} }}"


def struct(module: Module, name: str, fields: list[tuple[str, str]]) -> str:
    declared = ", ".join(f"{field}: {type}" for field, type in fields)
    values = ", ".join(f"{field}: {samples.rust(module, type, 'n')}" for field, type in fields)
    return f"{DERIVE}\npub struct {name} {{ {declared} }}\nimpl {name} {{ fn nth(n: u8) -> Self {{ Self {{ {values} }} }} }}"


def columns(module: Module, table: Table) -> list[Column]:
    """The table's columns, with only the attributes that the macro accepts."""

    def accepted(column: Column) -> Column:
        key = column.key if module.is_key_type(column.type) else None
        key = "unique" if key and table.scheduled else key
        auto_inc = column.auto_inc and column.type in INTEGERS
        can_be_direct = key and column.type in ("u8", "u16", "u32", "u64")
        index = (
            column.index if module.is_key_type(column.type) and (column.index != "direct" or can_be_direct) else None
        )
        has_default = column.has_default and not key and not auto_inc and samples.constant(module, column.type)
        return replace(column, key=key, auto_inc=auto_inc, index=index, has_default=bool(has_default))

    return [accepted(column) for column in table.columns]


def table(module: Module, table: Table) -> str:
    options = [f"accessor = {table.accessor}"]
    options += [f'name = "{table.name}"'] * bool(table.name) + ["public"] * table.public + ["event"] * table.event
    options += [f"scheduled(tick_{table.struct.lower()})"] * table.scheduled
    usable = {column.name for column in table.columns if module.is_key_type(column.type)}
    for index in (index for index in table.indexes if len(index.columns) > 1 and usable.issuperset(index.columns)):
        name = f'name = "{index.name}", ' if index.name else ""
        options.append(
            f"index(accessor = {index.accessor}, {name}{index.kind}(columns = [{', '.join(index.columns)}]))"
        )
    fields, values = [], []
    if table.scheduled:
        fields += ["#[primary_key] #[auto_inc] scheduled_id: u64", "scheduled_at: ScheduleAt"]
        values += ["scheduled_id: 0", "scheduled_at: TimeDuration::from_micros(86_400_000_000).into()"]
    for column in columns(module, table):
        attributes = [column.key, column.auto_inc and "auto_inc", column.index and f"index({column.index})"]
        attributes.append(column.has_default and f"default({samples.constant(module, column.type)})")
        fields.append("".join(f"#[{it}] " for it in attributes if it) + f"{column.name}: {column.type}")
        values.append(f"{column.name}: {samples.rust(module, column.type, column.source)}")
    body = "".join(f"    {field},\n" for field in fields)
    new = f"impl {table.struct} {{ fn new(a: u8, b: u8) -> Self {{ Self {{ {', '.join(values)} }} }} }}"
    return f"#[spacetimedb::table({', '.join(options)})]\npub struct {table.struct} {{\n{body}}}\n{new}"


def reducers(module: Module, table: Table) -> Iterator[str]:
    """Reducers take small numbers in place of rows, so that a call suits every version."""
    rows, new, suffix = f"ctx.db.{table.accessor}()", f"{table.struct}::new(a, b)", table.struct.lower()
    actions = {
        "insert": f"{rows}.insert({new});",
        "try_insert": f'log::info!("{{}}", {rows}.try_insert({new}).is_ok());',
        "delete": f'log::info!("{{}}", {rows}.delete({new}));',
        "fail": f'let _ = {rows}.try_insert({new}); return Err("no".to_string());',
        "clear": f"for row in {rows}.iter() {{ {rows}.delete(row); }}",
    }
    for column in (column for column in columns(module, table) if column.key or column.index):
        index, key = f"{rows}.{column.name}()", f"&{samples.rust(module, column.type, column.source)}"
        actions["delete_key"] = f'log::info!("{{}}", {index}.delete({key}));'
        if column.key == "primary_key":
            actions["update"] = f"{index}.update({new});"
    arms = "".join(f'        "{name}" => {{ {body} }}\n' for name, body in actions.items())
    yield (
        f"#[spacetimedb::reducer]\nfn write_{suffix[:3]}_{suffix[3:]}(ctx: &ReducerContext, action: String, a: u8, b: u8)"
        f" -> Result<(), String> {{\n    match action.as_str() {{\n{arms}        _ => {{}}\n    }}\n    Ok(())\n}}"
    )
    signature = f"(ctx: &ReducerContext, row: {table.struct})"
    if table.scheduled:
        yield f"#[spacetimedb::reducer]\nfn tick_{suffix}{signature} {{}}"
    else:
        yield f"#[spacetimedb::reducer]\nfn put_{suffix[:3]}_{suffix[3:]}{signature} {{ {rows}.insert(row); }}"


def view(module: Module, view: View, table: Table) -> str:
    usable = columns(module, table)
    column = next((column for column in usable if column.name == view.column), usable[0])
    rows, n = f"ctx.db.{table.accessor}()", f"{view.constant}u8"
    lines = []
    if view.parameter:
        n = f"(wanted + {n})"
    if not view.anonymous:
        n = f"({n} + ctx.sender().to_byte_array()[0] % 2)"
    if variable := module.env.get(view.reads_env or ""):
        text = f"ctx.env.{view.reads_env}()" + ('.unwrap_or("0".to_string())' if variable.optional else "")
        lines.append(f"let shift: u8 = {text}.parse().unwrap();")
        n = f"({n} + shift)"
    if view.panics_at is not None:
        lines.append(f'if {rows}.count() == {view.panics_at} {{ panic!("unlucky"); }}')
    key, index = samples.rust(module, column.type, n), f"{rows}.{column.name}()"
    returns, body = f"Vec<{table.struct}>", None
    if view.kind == "query" and not table.event:
        is_comparable = column.type in [*INTEGERS, "String", "bool", "Identity"]
        test = f".filter(|row| row.{column.name}.ne({key}))" if is_comparable else ""
        returns, body = f"impl Query<{table.struct}>", f"ctx.from.{table.accessor}(){test}"
    elif view.kind != "count" and column.key:
        returns, body = (returns, ".into_iter().collect()") if view.kind == "range" else (f"Option<{table.struct}>", "")
        body = f"{index}.find(&{key}){body}"
    elif view.kind != "count" and column.index:
        is_ranged = view.kind == "range" and column.index == "btree"
        body = f"{index}.filter(&{key}{'..' * is_ranged}).collect()"
    if body is None:
        returns, body = "Option<Tally>", f"Some(Tally {{ rows: {rows}.count(), note: {n}.to_string() }})"
    # A key that is not unique would make the rows that are kept depend on the order of a scan.
    has_key = view.keyed and column.key and not view.parameter and returns.startswith("Vec")
    options = f"accessor = {view.accessor}, public" + (f", primary_key = {column.name}" if has_key else "")
    context = "AnonymousViewContext" if view.anonymous else "ViewContext"
    parameters = f"ctx: &{context}" + (f", wanted: {view.parameter}" if view.parameter else "")
    body = "".join(f"    {line}\n" for line in [*lines, body])
    return f"#[spacetimedb::view({options})]\nfn {view.accessor}({parameters}) -> {returns} {{\n{body}}}"


def environment(variables: dict[str, Variable]) -> str:
    def field(name: str, variable: Variable) -> str:
        values = ", ".join(f'"{value}"' for value in variable.values or [])
        type = "Option<String>" if variable.optional else "String"
        return f"    {f'#[env(values({values}))] ' if values else ''}pub {name}: {type},\n"

    return f"#[spacetimedb::env]\npub struct Env {{\n{''.join(field(*item) for item in variables.items())}}}"
