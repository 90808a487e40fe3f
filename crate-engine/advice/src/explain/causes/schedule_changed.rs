//! A table gains, loses or changes its schedule.

use super::last_resorts::recreate_table;
use crate::explain::case::Case;
use crate::explain::finding::Finding;

pub fn find(case: &Case, table: &str) -> Option<Finding> {
    let (old, new) = case.table(table)?;
    let change = match (&old.schedule, &new.schedule) {
        (Some(from), Some(to)) => format!("is scheduled for `{}` instead of `{}`", to.function, from.function),
        (None, _) => "becomes a scheduled table".into(),
        (_, None) => "stops being a scheduled table".into(),
    };
    let message = format!("`{table}` {change}. The server can give a table a schedule only as it creates the table.");
    Some(Finding::error("schedule-changed", table, message).at(&new.at).remedies(recreate_table(case, table)))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn two_publishes_add_a_schedule() {
        let diagnoses = example("schedule-added", &[]);
        check(
            &diagnoses,
            "
            schedule-changed (lib.rs:3): `reminder` becomes a scheduled table. The server can give a table a
              schedule only as it creates the table.
            Fix: Split the publish in two: drop `reminder`, then create it anew =>
              UpdatePerformedWithClientDisconnect
            - Disconnects every client.
            - A row written to the table between the two publishes makes the second one fail.",
        );
        check_edit(&diagnoses, "name = \"reminder_interim\"");
    }
}
