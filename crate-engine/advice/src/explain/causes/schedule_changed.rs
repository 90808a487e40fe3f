//! A table gains, loses or changes its schedule.

use super::last_resorts::recreate_table;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use rehearsal_database::schema::{Schedule, TableSchema};

pub fn find(case: &Case, table: &str) -> Option<Finding> {
    let (old, new) = case.table(table)?;
    let change = match (&old.schedule, &new.schedule) {
        (Some(from), Some(to)) => difference((old, from), (new, to))?,
        (None, _) => "becomes a scheduled table".into(),
        (_, None) => "stops being a scheduled table".into(),
    };
    let message = format!("`{table}` {change}. The server can give a table a schedule only as it creates the table.");
    Some(Finding::error("schedule-changed", table, message).at(&new.at).remedies(recreate_table(case, table)))
}

fn difference((old, from): (&TableSchema, &Schedule), (new, to): (&TableSchema, &Schedule)) -> Option<String> {
    let kind = |schedule: &Schedule| if schedule.is_procedure { "procedure" } else { "reducer" };
    let moved = |role: &str, from: usize, to: usize| {
        let (before, after) = (&old.columns.get(from)?.name, &new.columns.get(to)?.name);
        Some(match before == after {
            true => format!("has its {role} `{after}` in column {} instead of column {}", to + 1, from + 1),
            false => format!("takes its {role} from `{after}` instead of `{before}`"),
        })
    };
    if from.function != to.function {
        Some(format!("is scheduled for `{}` instead of `{}`", to.function, from.function))
    } else if from.is_procedure != to.is_procedure {
        Some(format!("is scheduled for `{}`, which was a {} and is now a {}", to.function, kind(from), kind(to)))
    } else if from.at_column != to.at_column {
        moved("time", from.at_column, to.at_column)
    } else if from.id_column != to.id_column {
        moved("key", from.id_column, to.id_column)
    } else {
        Some("has a schedule of another name".into())
    }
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
            - Deletes every row of `reminder`, though there are none here.
            - Disconnects every client.
            - A row written to the table between the two publishes makes the second one fail.",
        );
        check_edit(&diagnoses, "name = \"reminder_interim\"");
    }

    #[test]
    fn a_reducer_that_became_a_procedure_is_named_as_such() {
        let diagnosis = recorded("reports/scheduled-reducer-becomes-a-procedure", 3).remove(0);
        let cause = "`poll` is scheduled for `run_poll`, which was a reducer and is now a procedure.";
        assert!(diagnosis.message.starts_with(cause), "{}", diagnosis.message);
        assert_eq!(single_fixes(&[diagnosis])[0].costs[0], "Deletes 1 row of `poll`.");
    }

    #[test]
    fn another_time_column_is_named() {
        let module = |column: &str| {
            format!(
                "#[table(accessor = poll, scheduled(run_poll, at = {column}))]
                pub struct Poll {{ #[primary_key] id: u64, first: ScheduleAt, retry: ScheduleAt }}
                #[reducer] fn run_poll(_: &ReducerContext, _poll: Poll) {{}}"
            )
        };
        let diagnosis =
            played("{ publish = 'v1' }, { publish = 'v2' }", &[&module("first"), &module("retry")]).remove(0);
        assert!(
            diagnosis.message.starts_with("`poll` takes its time from `retry` instead of `first`."),
            "{diagnosis:?}"
        );
    }
}
