//! A new column has no value for the rows that are there.

use super::column_removed::successor;
use super::column_type_changed::spelling;
use crate::explain::case::Case;
use crate::explain::edit::Code;
use crate::explain::finding::{Finding, Remedy};
use crate::explain::words::count;
use rehearsal_database::schema::{Column, TableSchema};
use rehearsal_database::value::Type;

pub fn find(case: &Case, old: &TableSchema, new: &TableSchema, column: &str) -> Option<Finding> {
    let position = new.column_position(column)?;
    // A renamed column is one finding, and not two.
    if successor(old, new, position).is_some() {
        return None;
    }
    let (table, added) = (&new.name, new.columns.get(position)?);
    let why = match case.row_count(table) {
        0 => "The server asks for one even though the table is empty".into(),
        rows => format!("The server needs a value for the {} that the table has", count(rows, "row")),
    };
    let mut finding = Finding::error(
        "column-needs-default",
        format_args!("{table}.{column}"),
        format!("The new column `{column}` of `{table}` has no `#[default(..)]`. {why}."),
    );
    if new.is_unique(position) || new.sequences.iter().any(|sequence| sequence.column == position) {
        let advice =
            "A unique or `auto_inc` column cannot have a default. Add it as a plain column, and fill it first.";
        finding = finding.fact("Note", advice);
    }
    Some(finding.at(&added.at).remedies(add_default(case, table, added)))
}

fn add_default(case: &Case, table: &str, column: &Column) -> Option<Remedy> {
    let (code, field) = Code::at(case.source()?, column.at.as_ref()?)?;
    let value = if column.ty == Type::String { "\"\"".into() } else { constant(case, &column.ty)? };
    let attribute = format!("#[default({value})]");
    let patch = code.insert_before(field.start, format!("{attribute}{}", code.gap_before(field.start)));
    let remedy = case.edit(format!("Add `{attribute}` to `{}`", column.accessor), [patch])?;
    Some(match case.row_count(table) {
        0 => remedy,
        _ => remedy.costing(format!("The stored rows get `{} = {value}`.", column.accessor)),
    })
}

/// The plainest value of a type that can be written in a constant.
pub fn constant(case: &Case, ty: &Type) -> Option<String> {
    let spelling = |member| spelling(case.source()?, member);
    Some(match ty {
        Type::Bool => "false".into(),
        Type::Int(int) if int.bits() > 128 => format!("spacetimedb::sats::{}::ZERO", ty.rust()),
        Type::Int(_) => "0".into(),
        Type::F32 => "0.0f32".into(),
        Type::F64 => "0.0".into(),
        Type::Identity | Type::ConnectionId | Type::TimeDuration => format!("spacetimedb::{}::ZERO", ty.rust()),
        Type::Timestamp => "spacetimedb::Timestamp::UNIX_EPOCH".into(),
        Type::Uuid => "spacetimedb::Uuid::NIL".into(),
        Type::Sum(_) if ty.as_option().is_some() => "None".into(),
        Type::Sum(sum) => {
            format!("{}::{}", ty.name()?.name, spelling(sum.members.iter().find(|variant| variant.ty.is_unit())?)?)
        }
        Type::Product(product) => {
            let fields =
                product.members.iter().map(|it| Some(format!("{}: {}", spelling(it)?, constant(case, &it.ty)?)));
            format!("{} {{ {} }}", ty.name()?.name, fields.collect::<Option<Vec<_>>>()?.join(", "))
        }
        Type::String | Type::Array(_) | Type::Recursive(_) | Type::Opaque(_) => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_default_brings_the_disconnect_along() {
        let diagnoses = example("column-needs-default", &[]);
        check(
            &diagnoses,
            "
            column-needs-default (lib.rs:9): The new column `gold` of `player` has no `#[default(..)]`. The server
              needs a value for the 2 rows that the table has.
            Fix: Add `#[default(0)]` to `gold` => UpdatePerformedWithClientDisconnect
            - Disconnects alice.
            - The stored rows get `gold = 0`.",
        );
        check_edit(&diagnoses, "    #[default(0)]\n    gold: u32,");
    }

    #[test]
    fn one_fix_gives_every_new_column_a_default() {
        let diagnoses = recorded("migrate/add-column-without-default", 2);
        check(
            &diagnoses,
            "
            column-needs-default (lib.rs:7): The new column `nights` of `guest` has no `#[default(..)]`. The server
              asks for one even though the table is empty.
            Fix: Add `#[default(0)]` to `nights`, and add `#[default(None)]` to `notes` =>
              UpdatePerformedWithClientDisconnect
            - Disconnects every client.
            Fix: Add `#[default(0)]` to `nights` => AutoMigrateError
            - Another failure remains. The new column `notes` of `guest` has no `#[default(..)]`. The server asks
              for one even though the table is empty.",
        );
        check_edit(&diagnoses, "#[default(None)]");
    }
}
