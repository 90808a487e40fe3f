//! The module that holds an old table, and moves its rows in batches.

use super::old_table::OldTypes;
use super::spelling::{Home, identifier};
use super::{convert, indented};
use rehearsal_database::migrate::{Move, Target};
use rehearsal_database::schema::{CasePolicy, TableSchema, pascal_case};
use rehearsal_database::value::Type;

pub fn module_name(moving: &Move) -> String {
    format!("{}_migration", moving.stem)
}

/// The accessor that the macro is given for a table which rows are moving to.
pub fn inner_accessor(table: &TableSchema) -> String {
    format!("{}_new", table.accessor)
}

pub fn module(home: &Home, moving: &Move, policy: CasePolicy) -> Option<String> {
    let Move { stem, from, .. } = moving;
    let (mut types, old) = (OldTypes::new(Some(home), from, stem, policy), format!("{stem}_old"));
    let mut items = Vec::new();
    for target in &moving.targets[1..] {
        let path = home.path_to(&Home::of(home.source, &target.table)?, &inner_accessor(&target.table));
        items.extend(path.contains("::").then(|| format!("use {path};")));
    }
    items.extend(types.items(from, &old, Some(moving))?);
    items.extend(convert::items(home, &mut types, moving)?);
    items.extend([entries(moving, &old), batch(moving, &old)]);
    let due = types.scheduled_function(from, &old, &when_due(from, &old));
    items.extend(
        due.map(|it| format!("/// A row that falls due here moves, and then runs once, from the new table.\n{it}")),
    );
    let head = format!(
        "/// Moves the rows of `{}`. The next stage of the migration takes this module away.\n\
         #[allow(dead_code)]\npub(crate) mod {}",
        from.name,
        module_name(moving)
    );
    Some(home.module(&head, &items))
}

fn entries(moving: &Move, old: &str) -> String {
    let (stem, reducer, name) = (&moving.stem, moving.reducer(), &moving.from.name);
    let batch = format!("{}Batch", pascal_case(stem));
    format!(
        "/// The server lets only the owner call a scheduled reducer. This table makes the next function one, and stays empty.
#[spacetimedb::table(accessor = {stem}_batch, scheduled({reducer}))]
struct {batch} {{
    #[primary_key]
    #[auto_inc]
    scheduled_id: u64,
    scheduled_at: spacetimedb::ScheduleAt,
    rows: u32,
}}

/// Call it until no row is left. Each call is one transaction, so an interruption loses nothing.
#[spacetimedb::reducer]
fn {reducer}(ctx: &spacetimedb::ReducerContext, batch: {batch}) -> Result<(), String> {{
    move_batch(&ctx.db, batch.rows as usize)?;
    spacetimedb::log::info!(\"rows left in `{name}`: {{}}\", ctx.db.{old}().count());
    Ok(())
}}

pub(crate) fn finish(db: &spacetimedb::Local) {{
    while db.{old}().count() > 0 {{
        move_batch(db, 100_000).expect(\"a row of `{name}` cannot be moved\");
    }}
}}"
    )
}

fn batch(moving: &Move, old: &str) -> String {
    let rows: Vec<String> = match &*moving.targets {
        [_] => vec!["row".into()],
        several => several.iter().map(|target| format!("{}_row", target.table.accessor)).collect(),
    };
    let (mut before, mut winding, mut inserts, mut bindings) =
        (String::new(), String::new(), String::new(), Vec::new());
    for (target, row) in moving.targets.iter().zip(&rows) {
        for column in target.kept_numbers() {
            let numbering = Numbering::new(moving, target, column, row);
            before += &numbering.declarations(old);
            winding += &numbering.winding();
        }
        let new = inner_accessor(&target.table);
        inserts += &format!(
            "let count = db.{new}().count();
db.{new}().try_insert({row})?;
if db.{new}().count() == count {{
    return Err(\"two rows would become one row of `{}`\".into());
}}
",
            target.table.name
        );
        bindings.push(format!("{}{row}", if target.kept_numbers().next().is_some() { "mut " } else { "" }));
    }
    if !winding.is_empty() {
        before += "let mut draws = size;\n";
        winding.insert_str(
            0,
            "// A new sequence starts at 1, and only an insert draws from it. So it is wound past the kept numbers.\n",
        );
    }
    let binding = if bindings.len() == 1 { bindings.concat() } else { format!("({})", bindings.join(", ")) };
    let each =
        format!("let {binding} = convert(old){}?;\n{winding}{inserts}db.{old}().delete(twin);\n", naming(&moving.from));
    let body = format!(
        "{before}// Converting a row and deleting it each use one up, so the batch is read twice.
let read = || db.{old}().iter().take(size).collect::<Vec<_>>();
for (old, twin) in read().into_iter().zip(read()) {{
{}}}
Ok(())
",
        indented(&each)
    );
    format!("fn move_batch(db: &spacetimedb::Local, size: usize) -> Result<(), String> {{\n{}}}", indented(&body))
}

/// Puts the row's key before the error of its conversion, if the key can be printed.
fn naming(table: &TableSchema) -> String {
    let key = table.primary_key.map(|key| &table.columns[key]).filter(|key| key.ty.composite().is_none());
    let naming = key.filter(|key| !matches!(key.ty, Type::Array(_))).map(|key| {
        format!(".map_err(|why| format!(\"{} = {{:?}}: {{why}}\", twin.{}))", key.name, identifier(&key.accessor))
    });
    naming.unwrap_or_default()
}

/// An `auto_inc` column whose numbers are kept.
struct Numbering<'a> {
    table: &'a TableSchema,
    row: &'a str,
    field: String,
    ty: String,
    /// What the names of its variables start with.
    prefix: String,
    /// The old column, if that has a sequence too, and whether it has this one's type.
    old_field: Option<(String, bool)>,
}

impl<'a> Numbering<'a> {
    fn new(moving: &Move, target: &'a Target, position: usize, row: &'a str) -> Self {
        let (table, column) = (&*target.table, &target.table.columns[position]);
        let old = moving.numbered_source(target, position);
        let is_alone = moving.targets.iter().flat_map(Target::kept_numbers).count() == 1;
        Self {
            table,
            row,
            field: identifier(&column.accessor),
            ty: column.ty.rust(),
            prefix: if is_alone { String::new() } else { format!("{}_{}_", table.accessor, column.name) },
            old_field: old.map(|old| (identifier(&old.accessor), old.ty == column.ty)),
        }
    }

    fn declarations(&self, old: &str) -> String {
        let Self { prefix, ty, .. } = self;
        let drawn = format!("let mut {prefix}drawn: {ty} = 0;\n");
        let Some((field, is_alike)) = &self.old_field else { return drawn };
        let last = match is_alike {
            true => format!("copy.{field} - 1"),
            false => {
                format!("{ty}::try_from(copy.{field} - 1).map_err(|_| \"the numbers given so far do not fit `{ty}`\")?")
            }
        };
        format!(
            "// The old sequence may have given numbers to rows that are gone. Numbering a copy shows how far it is.
let Some(mut copy) = db.{old}().iter().next() else {{ return Ok(()) }};
copy.{field} = 0;
let copy = db.{old}().try_insert(copy)?;
let {prefix}given = {last};
db.{old}().delete(copy);
{drawn}"
        )
    }

    fn winding(&self) -> String {
        let Self { table, row, field, prefix, .. } = self;
        let new = inner_accessor(table);
        let delete = match table.constraints.first().map(|key| identifier(&table.columns[key.column].accessor)) {
            Some(key) => format!("{key}().delete(&{row}.{key})"),
            None => format!("delete({row}.clone())"),
        };
        let goal = if self.old_field.is_some() { format!(".max({prefix}given)") } else { String::new() };
        format!(
            "let {prefix}kept = {row}.{field};
if {prefix}kept == 0 {{
    return Err(\"an `auto_inc` column cannot keep the number 0\".into());
}}
while {prefix}drawn < {prefix}kept{goal} {{
    if draws == 0 {{
        return Ok(());
    }}
    draws -= 1;
    {row}.{field} = 0;
    {row} = db.{new}().try_insert({row})?;
    {prefix}drawn = {row}.{field};
    db.{new}().{delete};
}}
{row}.{field} = {prefix}kept;
"
        )
    }
}

/// The server has deleted a row that runs once by the time that it calls a procedure, and not when it calls a reducer.
fn when_due(table: &TableSchema, old: &str) -> String {
    let Some(schedule) = table.schedule.as_ref().filter(|it| it.is_procedure) else {
        return "finish(&ctx.db);\n".into();
    };
    format!(
        "ctx.with_tx(|tx| {{
    if matches!(row.{}, spacetimedb::ScheduleAt::Time(_)) {{
        tx.db.{old}().insert(row.clone());
    }}
    finish(&tx.db);
}});
",
        identifier(&table.columns[schedule.at_column].accessor)
    )
}
