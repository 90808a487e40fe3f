//! A view failed at its first read. The server has noted the tables that it read but has stored no instance, so each
//! write to one of them looks for that instance, and fails.

use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use rehearsal_host::Action;

pub fn find(case: &Case, view: &str) -> Finding {
    let message = format!(
        "The view `{view}` failed when it was first read. Until a read of it succeeds, the server refuses every write \
         to what it had read by then, even if a repaired module has been published."
    );
    let at = case.schema().and_then(|schema| schema.view(view)?.at.as_ref());
    let read = Action::sql(&format!("SELECT * FROM {}", super::last_resorts::sql_name(view)));
    Finding::error("view-blocks-writes", view, message)
        .at(at)
        .remedies([Remedy::first(format!("Read `{view}` once"), read)])
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn one_read_of_the_repaired_view_frees_the_table() {
        let diagnoses = recorded("views/trap-on-first-read-blocks-writes", 7);
        check(
            &diagnoses,
            "
            view-blocks-writes (lib.rs:15): The view `motto` failed when it was first read. Until a read of it
              succeeds, the server refuses every write to what it had read by then, even if a repaired module has
              been published.
            Fix: Read `motto` once => Committed",
        );
    }
}
