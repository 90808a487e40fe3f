//! A view returns two rows with one primary key.

use super::run;
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::brief;
use rehearsal_database::schema::ViewSchema;
use rehearsal_host::program::Change;
use rehearsal_host::{Call, Cells};

pub fn find(case: &Case, call: &Call, column: &str, key: &str, rows: [&Cells; 2]) -> Finding {
    let (subject, key, consequence) = (run::subject(call), brief(&case.said_by(call, key)), run::consequence(case));
    let message = format!("{subject} returned two rows whose primary key `{column}` is `{key}`.{consequence}");
    let view = case.schema().and_then(|schema| schema.view(&call.function));
    let columns = || view.into_iter().flat_map(|view| &view.columns).map(|column| &column.name);
    let rows = ["First row", "Second row"].into_iter().zip(rows);
    Finding::error("view-duplicate-key", &call.function, message)
        .at(run::definition(case, call))
        .facts(run::caller(case, call))
        .facts(rows.map(|(label, cells)| Fact::new(label, case.row_from(call, columns(), cells))))
        .remedies(view.into_iter().flat_map(|view| drop_key(case, view)))
}

fn drop_key(case: &Case, view: &ViewSchema) -> Vec<Remedy> {
    let remedy = Remedy::new(format!("Take the primary key off `{}`", view.name))
        .costing("Clients see a changed row as a delete and an insert, and not as an update.");
    case.changing(Change::DropViewKey { view }, remedy)
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn both_rows_are_shown() {
        let diagnoses = example("view-duplicate-key", &[]);
        check(
            &diagnoses,
            r#"
            view-duplicate-key (lib.rs:23): The view `featured` returned two rows whose primary key `number` is `1`.
              A publish runs every view that has been read, so it is rolled back.
            First row: number = 1, name = "Ada"
            Second row: number = 1, name = "Bo"
            Fix: Take the primary key off `featured` => UpdatePerformedWithClientDisconnect
            - Disconnects alice.
            - Clients see a changed row as a delete and an insert, and not as an update.
            Fix: Keep the published `featured` => NoUpdateNeeded
            - Takes out your change to `featured`. Any other change goes ahead."#,
        );
    }
}
