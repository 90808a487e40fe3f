//! Declares a table as the database has it, from its schema alone. Its source may be lost, or in another language.

use super::spelling::{compose, member, text};
use super::staging::Home;
use super::{block, indented};
use crate::spots::Spots;
use rehearsal_database::migrate::{Becomes, Conversion, KeptKey, Move};
use rehearsal_database::schema::{CasePolicy, Column, TableSchema, pascal_case};
use rehearsal_database::value::Type;
use rehearsal_host::program::Edit;

/// The name that an old row has for a column.
pub fn field(column: &Column, policy: CasePolicy) -> &str {
    if policy.canonical(&column.accessor) == column.name { &column.accessor } else { &column.name }
}

/// Such as `chatMessageOld`.
pub fn named(stem: &str, ending: &str) -> String {
    format!("{}{ending}", CasePolicy::SnakeCase.canonical_variant(stem))
}

struct OldTypes<'a> {
    spots: &'a Spots<'a>,
    /// The name of the row's type, with which the other names start.
    row: String,
    names: Vec<String>,
}

impl OldTypes<'_> {
    /// A part that has not changed has its members spelled as the user's code has them, and so needs no converting.
    fn spell(&mut self, ty: &Type, becomes: Becomes) -> Option<String> {
        let (ty, is_kept) = match becomes {
            Some((new, Conversion::Same)) => (new, true),
            Some((new, Conversion::Wrap(inner))) => return self.spell(ty, Some((new.as_option()?, inner))),
            _ => (ty, false),
        };
        let mut part = |position: usize, part: &Type| {
            self.spell(
                part,
                if is_kept { Some((part, &Conversion::Same)) } else { Conversion::of_part(becomes, position) },
            )
        };
        if ty.name().is_none() {
            return compose(ty, &mut part);
        }
        let parts = ty.members().iter().enumerate().map(|(at, it)| part(at, &it.ty)).collect::<Option<Vec<_>>>()?;
        let names = ty.members().iter().map(|it| if is_kept { member(self.spots, it) } else { &*it.name });
        let members = match ty.is_plain_enum() {
            true => format!("[{}]", Vec::from_iter(names.map(text)).join(", ")),
            false => block(names.zip(parts).map(|(name, part)| format!("{name}: {part}"))),
        };
        let wanted = format!("{}{}", self.row, pascal_case(&ty.name()?.name));
        let name = format!("{wanted}{}", "Again".repeat(self.names.iter().filter(|it| **it == wanted).count()));
        self.names.push(wanted);
        Some(format!("t.{}('{name}', {members})", if matches!(ty, Type::Sum(_)) { "enum" } else { "object" }))
    }
}

/// The table's statement. It is private, and has only what the server would refuse to drop.
pub fn declaration<'a>(
    spots: &'a Spots<'a>,
    table: &TableSchema,
    stem: &str,
    moving: Option<&Move>,
    policy: CasePolicy,
) -> Option<String> {
    let (mut types, mut columns) =
        (OldTypes { spots, row: format!("{}Old", pascal_case(stem)), names: Vec::new() }, Vec::new());
    for (position, column) in table.columns.iter().enumerate() {
        let ty = types.spell(
            &column.ty,
            moving.and_then(|moving| moving.taken(position)).map(|(new, conversion)| (&new.ty, conversion)),
        )?;
        let key = match KeptKey::of(table, position, moving.is_some()) {
            KeptKey::Primary => ".primaryKey()",
            KeptKey::Unique => ".unique()",
            KeptKey::None => "",
        };
        let sequence = if table.is_numbered(position) { ".autoInc()" } else { "" };
        columns.push(format!("{}: {ty}{key}{sequence}", field(column, policy)));
    }
    let schedule = table.schedule.as_ref().map(|_| format!(", scheduled: (): any => {}", named(stem, "OldDue")));
    let options = format!("{{ name: {}{} }}", text(&table.name), schedule.unwrap_or_default());
    Some(format!("const {} = table({options}, t.row('{}', {}));", named(stem, "Old"), types.row, block(columns)))
}

/// The function that the table's rows are scheduled for, under the name that the server knows. `body` has `ctx`.
///
/// The server has deleted a row that runs once by the time that it calls a procedure, so there it is put back first.
pub fn scheduled_function(
    home: &Home,
    table: &TableSchema,
    stem: &str,
    body: Option<&str>,
    policy: CasePolicy,
) -> Option<String> {
    let (schedule, old) = (table.schedule.as_ref()?, named(stem, "Old"));
    let due = field(&table.columns[schedule.at_column], policy);
    let function = match (schedule.is_procedure, body) {
        (false, None) => "() => {}".into(),
        (false, Some(body)) => format!("(ctx) => {body}"),
        (true, None) => "t.unit(), () => ({})".into(),
        (true, Some(body)) => {
            let statements = format!("if (row.{due}.tag === 'Time') ctx.db.{old}.insert(row);\n{body};");
            let transaction =
                indented(&format!("outer.withTx((ctx) => {{\n{}\n}});\nreturn {{}};", indented(&statements)));
            format!("t.unit(), (outer, {{ row }}) => {{\n{transaction}\n}}")
        }
    };
    let (kind, name) = (if schedule.is_procedure { "procedure" } else { "reducer" }, text(&schedule.function));
    Some(format!(
        "export const {old}Due = {}.{kind}({{ name: {name} }}, {{ row: {old}.rowType }}, {function});",
        home.name()
    ))
}

/// Adds a table that the module no longer has.
pub fn keep<'a>(spots: &'a Spots<'a>, table: &TableSchema, policy: CasePolicy) -> Option<Edit> {
    let (home, name) = (Home::of(spots)?, &table.name);
    let declared = declaration(spots, table, name, None, policy)?;
    let before = format!(
        "/** The server removes `{name}` only once it is empty. Until then, this keeps its rows. */\n{declared}"
    );
    let due = scheduled_function(&home, table, name, None, policy);
    let exports = Vec::from_iter(due.as_ref().map(|_| named(name, "OldDue")));
    Some(Edit::new(home.add(&[before], &[named(name, "Old")], &Vec::from_iter(due), &exports)?))
}
