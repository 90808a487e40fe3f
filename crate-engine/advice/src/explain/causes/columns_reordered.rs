//! The columns that a table had are no longer its first ones, in their order.

use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::names;
use rehearsal_database::schema::TableSchema;
use rehearsal_database::value::{Location, Name};
use rehearsal_host::program::Change;

pub fn find(case: &Case, old: &TableSchema, new: &TableSchema) -> Option<Finding> {
    let order_of = |table: &TableSchema| table.columns.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let (table, before, after) = (&new.name, order_of(old), order_of(new));
    // Removing `b` from `a, b, c` also moves `c`. That is explained with `b`, so only the kept columns are compared.
    let kept: Vec<&Name> = before.iter().filter(|name| after.contains(name)).collect();
    let (_, stray) = kept.iter().zip(&new.columns).find(|(name, column)| ***name != column.name)?;
    let (message, title) = match before.contains(&stray.name) {
        true => (
            format!("The columns of `{table}` are in another order, and the server never moves a column."),
            "Put the columns back in their order".into(),
        ),
        false => (
            format!(
                "The new column `{}` is in the middle of `{table}`. A column can only be added at the end.",
                stray.name
            ),
            format!("Move `{}` to the end", stray.accessor),
        ),
    };
    let finding = Finding::error("columns-reordered", table, message).at(&stray.at);
    let remedy = restore_order(case, title, &stray.at, &before, &after);
    Some(finding.fact("Published", names(&before)).fact("Now", names(&after)).remedies(remedy))
}

/// Puts the members of a struct or enum in their old order, with the new ones last. `member` is the place of any one.
pub fn restore_order(
    case: &Case,
    title: String,
    member: &Option<Location>,
    before: &[Name],
    after: &[Name],
) -> Vec<Remedy> {
    let kept = || before.iter().filter(|name| after.contains(name));
    if kept().zip(after).all(|(old, new)| old == new) {
        return Vec::new();
    }
    case.changing(Change::RestoreOrder { among: member.as_ref(), order: after, published: before }, Remedy::new(title))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_new_column_moves_to_the_end_and_gets_a_default() {
        let diagnoses = example("column-in-the-middle", &[("    #[default(0)]\n", "")]);
        check(
            &diagnoses,
            "
            columns-reordered (lib.rs:8): The new column `gold` is in the middle of `player`. A column can only be
              added at the end.
            Published: `id`, `name` and `level`
            Now: `id`, `name`, `gold` and `level`
            Fix: Move `gold` to the end, and add `#[default(0)]` to `gold` => UpdatePerformedWithClientDisconnect
            - Disconnects every client.
            - The stored rows get `gold = 0`.
            Fix: Move `gold` to the end => AutoMigrateError
            - Another failure remains. The new column `gold` of `player` has no `#[default(..)]`. The server needs a
              value for the 2 rows that the table has.",
        );
        check_edit(&diagnoses, "    level: u8,\n    #[default(0)]\n    gold: u32,\n}");
    }
}
