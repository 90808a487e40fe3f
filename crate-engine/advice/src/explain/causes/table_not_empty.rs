//! A table that has rows is gone. The server knows tables by name, so a renamed one counts as gone too.

use super::last_resorts::clear;
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::count;
use rehearsal_database::schema::TableSchema;
use rehearsal_database::value::Row;
use rehearsal_host::program::Change;

pub fn find(case: &Case, table: &TableSchema) -> Option<Finding> {
    let (name, stored) = (&table.name, case.before.store()?.named(&table.name)?);
    let rows = count(stored.len(), "row");
    let renamed = successor(case, table);
    let message = match renamed {
        Some(new) => format!(
            "`{name}` seems to be renamed to `{}`. The server knows tables by name, so it would have to remove `{name}`, \
             which has {rows}.",
            new.name
        ),
        None => format!("The module no longer has `{name}`, which has {rows}. The server removes only an empty table."),
    };
    let finding = Finding::error("table-not-empty", name, message).at(renamed.and_then(|new| new.at.as_ref()));
    let finding = finding.facts(in_the_way(case, stored.schema(), stored.scan())).remedies(keep_name(case, table));
    Some(
        finding
            .remedies(keep_table(case, table).filter(|_| renamed.is_none()))
            .remedies([clear(format!("Delete the rows of `{name}` first"), table)]),
    )
}

fn keep_table(case: &Case, table: &TableSchema) -> impl Iterator<Item = Remedy> {
    let mut keep = Remedy::new(format!("Keep `{}` as a private table that no code uses", table.name));
    keep.costs.extend(table.schedule.as_ref().map(|_| "Its rows still fall due, and then do nothing.".into()));
    let policy = case.schema().map(|schema| schema.case_policy).unwrap_or_default();
    case.changing(Change::KeepTable { published: table, policy }, keep).into_iter()
}

/// The number of a table's rows, for a change that every one of them is in the way of.
pub fn rows_in_the_way(case: &Case, table: &str) -> Option<Fact> {
    let rows = case.row_count(table);
    (rows > 0).then(|| Fact::new("In the way", format!("{} of `{table}`", count(rows, "row"))))
}

/// The first few of the rows that are in the way.
pub fn in_the_way(case: &Case, table: &TableSchema, rows: impl IntoIterator<Item = Row>) -> Vec<Fact> {
    let columns = || table.columns.iter().map(|column| &column.name);
    rows.into_iter().take(4).map(|row| Fact::new("In the way", case.row(columns(), &table.cells(&row)))).collect()
}

/// The new table that starts with the columns of one that is gone.
fn successor<'a>(case: &Case<'a>, gone: &TableSchema) -> Option<&'a TableSchema> {
    let old = case.old_schema()?;
    let is_alike = |new: &TableSchema| {
        gone.columns.len() <= new.columns.len() && gone.columns.iter().zip(&new.columns).all(|(a, b)| a.name == b.name)
    };
    case.schema()?.tables.iter().map(|new| &**new).find(|new| old.table(&new.name).is_none() && is_alike(new))
}

pub fn keep_name(case: &Case, gone: &TableSchema) -> Vec<Remedy> {
    let Some(table) = successor(case, gone) else { return Vec::new() };
    let keep = Remedy::new(format!("Keep the old name `{}`", gone.name));
    case.changing(Change::NameTable { table, name: &gone.name }, keep)
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_renamed_table_can_keep_its_name() {
        let diagnoses = example("table-renamed", &[]);
        check(
            &diagnoses,
            r#"
            table-not-empty (lib.rs:3): `player` seems to be renamed to `hero`. The server knows tables by name, so
              it would have to remove `player`, which has 2 rows.
            In the way: id = 1, name = "Ada", level = 1
            In the way: id = 2, name = "Bo", level = 1
            Fix: Keep the old name with `name = "player"` => UpdatePerformed
            Fix: Delete the rows of `player` first => UpdatePerformedWithClientDisconnect
            - Deletes 2 rows of `player`.
            - Disconnects every client."#,
        );
        check_edit(&diagnoses, "accessor = hero, name = \"player\", public");
    }

    #[test]
    fn a_scheduled_table_is_emptied_without_sql() {
        let scheduled = "#[table(accessor = alarm, scheduled(ring))]
            pub struct Alarm { #[primary_key] scheduled_id: u64, scheduled_at: ScheduleAt }
            #[reducer] fn ring(_: &ReducerContext, _alarm: Alarm) {}";
        let steps = "{ publish = 'v1' }, { generate = 'alarm', rows = 2 }, { publish = 'v2', break_clients = true }";
        let fix = played(steps, &[scheduled, ""]).remove(0).fixes.remove(1);
        assert_eq!((&*fix.steps[0].action.to_string(), fix.result.passed()), ("empty alarm", true));
        assert_eq!(fix.costs[0], "Deletes 2 rows of `alarm`.");
        assert!(fix.costs[2].starts_with("SQL cannot write to a scheduled table"));
    }
}
