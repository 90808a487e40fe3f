//! A column gains `auto_inc` while it holds numbers that the new sequence would give again.

use super::last_resorts::{clear, sql_name};
use super::table_not_empty::in_the_way;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::count;
use rehearsal_database::schema::Column;
use rehearsal_database::value::Row;
use rehearsal_host::Action;
use rehearsal_host::program::{Change, Term};

pub fn find(case: &Case, table: &str, position: usize, rows: &[Row]) -> Option<Finding> {
    let (old, new) = case.table(table)?;
    let column = new.columns.get(position)?;
    let message = format!(
        "`{}` cannot gain {} in `{table}`. A new sequence starts at 1, and the column is 1 or more in {}.",
        column.name,
        case.spell(Term::AutoInc),
        count(rows.len(), "row"),
    );
    let statement = format!("DELETE FROM {} WHERE {} > 0", sql_name(table), sql_name(&column.name));
    let delete = match old.schedule {
        Some(_) => clear(format!("Delete the rows of `{table}` first"), old),
        None => Remedy::first("Delete the rows in the way first", Action::sql(&statement)),
    };
    let finding = Finding::error("sequence-in-use", format_args!("{table}.{}", column.name), message).at(&column.at);
    Some(
        finding
            .facts(in_the_way(case, old, rows.iter().cloned()))
            .remedies(do_without(case, column))
            .remedies([delete]),
    )
}

fn do_without(case: &Case, column: &Column) -> Vec<Remedy> {
    let remedy = Remedy::new(format!("Do without {}", case.spell(Term::AutoInc)))
        .costing(format!("An insert must choose `{}` itself: 0 stays 0.", column.accessor));
    case.changing(Change::DropSequence { column }, remedy)
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_numbers_that_are_taken_are_shown() {
        let diagnoses = example("auto-inc-added", &[]);
        check(
            &diagnoses,
            r#"
            sequence-in-use (lib.rs:7): `id` cannot gain `#[auto_inc]` in `player`. A new sequence starts at 1, and
              the column is 1 or more in 2 rows.
            In the way: id = 1, name = "Ada", level = 1
            In the way: id = 2, name = "Bo", level = 1
            Fix: Do without `#[auto_inc]` => NoUpdateNeeded
            - An insert must choose `id` itself: 0 stays 0.
            Fix: Delete the rows in the way first => UpdatePerformed
            - Deletes 2 rows of `player`."#,
        );
    }
}
