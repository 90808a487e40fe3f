//! A new variant brings the first string or array into rows that had a fixed size.

use super::last_resorts::recreate_table;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use rehearsal_database::migrate::Layout;
use rehearsal_host::program::Term;

pub fn find(case: &Case, table: &str) -> Option<Finding> {
    let (_, new) = case.table(table)?;
    let column = new.columns.iter().find(|column| Layout::of(&column.ty).is_some_and(|layout| !layout.fixed))?;
    let message = format!(
        "{} brings a string or an array into the rows of `{table}`, which have had a fixed size. The plan allows the \
         new variant, but the stored rows cannot take it.",
        case.spell(Term::Type(&column.ty))
    );
    let finding = Finding::error("row-layout-changed", table, message).at(&column.at);
    Some(finding.remedies(recreate_table(case, table)))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn only_a_new_table_takes_the_variant() {
        let diagnoses = example("enum-gains-a-string", &[]);
        check(
            &diagnoses,
            "
            row-layout-changed (lib.rs:13): `Prize` brings a string or an array into the rows of `chest`, which have
              had a fixed size. The plan allows the new variant, but the stored rows cannot take it.
            Fix: Split the publish in two: drop `chest`, then create it anew => UpdatePerformedWithClientDisconnect
            - Deletes 1 row of `chest`.
            - Disconnects every client.
            - A row written to the table between the two publishes makes the second one fail.",
        );
    }
}
