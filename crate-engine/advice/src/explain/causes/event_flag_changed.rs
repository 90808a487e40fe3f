//! A table becomes an event table, or stops being one.

use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use rehearsal_database::schema::TableSchema;
use rehearsal_host::program::Change;

pub fn find(case: &Case, table: &TableSchema) -> Finding {
    let change = if table.is_event { "becomes" } else { "stops being" };
    let message = format!("`{}` {change} an event table. That is settled when a table is created.", table.name);
    Finding::error("event-flag-changed", &table.name, message).at(&table.at).remedies(undo(case, table))
}

fn undo(case: &Case, table: &TableSchema) -> Vec<Remedy> {
    let title = if table.is_event { "Take `event` away again" } else { "Put `event` back" };
    case.changing(Change::SetEvent { table, is_event: !table.is_event }, Remedy::new(title))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_flag_is_put_back() {
        let diagnoses = recorded("migrate/event-flag-removed", 4);
        check(
            &diagnoses,
            "
            event-flag-changed (lib.rs:3): `chime` stops being an event table. That is settled when a table is
              created.
            Fix: Split the publish in two: drop `chime`, then create it anew => UpdatePerformedWithClientDisconnect
            - Disconnects every client.
            - A row written to the table between the two publishes makes the second one fail.
            Fix: Put `event` back => NoUpdateNeeded",
        );
    }
}
