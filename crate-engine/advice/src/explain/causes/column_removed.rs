//! A column is gone. The server knows columns by name, so a renamed one counts as gone too.

use super::table_not_empty::rows_in_the_way;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use rehearsal_database::schema::{Column, TableSchema};
use rehearsal_host::program::Change;

pub fn find(case: &Case, old: &TableSchema, new: &TableSchema, column: &str) -> Option<Finding> {
    let (table, position) = (&new.name, old.column_position(column)?);
    let (gone, subject) = (old.columns.get(position)?, format!("{table}.{column}"));
    let finding = match successor(old, new, position) {
        Some(renamed) => {
            let message = format!(
                "The column `{column}` of `{table}` seems to be renamed to `{}`. The server knows columns by name, so it \
                 sees one removed, which it never does by itself.",
                renamed.name
            );
            let remedy = case.keep_accessor(&gone.accessor, &renamed.accessor);
            Finding::error("column-renamed", subject, message).at(&renamed.at).remedies(remedy)
        }
        None => {
            let message =
                format!("The column `{column}` is gone from `{table}`, and the server never removes a column.");
            let put_back = Remedy::new(format!("Put `{}` back, and leave it unused", gone.accessor));
            let remedy = case.changing(Change::RestoreColumn { table: new, published: old, position }, put_back);
            Finding::error("column-removed", subject, message).at(&new.at).remedies(remedy)
        }
    };
    Some(finding.facts(rows_in_the_way(case, table)))
}

/// The new column that has taken the place and the type of one that is gone.
pub fn successor<'a>(old: &TableSchema, new: &'a TableSchema, position: usize) -> Option<&'a Column> {
    let (before, after) = (old.columns.get(position)?, new.columns.get(position)?);
    let has = |table: &TableSchema, column: &Column| table.columns.iter().any(|it| it.name == column.name);
    (!has(new, before) && !has(old, after) && before.ty.same_shape(&after.ty)).then_some(after)
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_column_goes_back_into_the_struct_and_its_literals() {
        let diagnoses = example("column-removed", &[]);
        check(
            &diagnoses,
            "
            column-removed (lib.rs:3): The column `level` is gone from `player`, and the server never removes a
              column.
            In the way: 2 rows of `player`
            Fix: Put `level` back, and leave it unused => UpdatePerformed
            - New rows get `0` there.",
        );
        check_edit(&diagnoses, "Player { id, name, level: 0 }");
    }

    #[test]
    fn a_renamed_column_is_one_finding() {
        let diagnoses = recorded("reports/empty-table-columns-still-fixed", 3);
        assert_eq!(diagnoses.len(), 1);
        check(
            &diagnoses,
            "
            column-renamed (lib.rs:5): The column `origin` of `flight` seems to be renamed to `departs_from`. The server
              knows columns by name, so it sees one removed, which it never does by itself.
            Fix: Keep the name `origin` => NoUpdateNeeded
            - Every `departs_from` in the module's code becomes `origin`.",
        );
    }
}
