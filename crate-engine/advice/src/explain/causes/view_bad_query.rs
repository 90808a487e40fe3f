//! A view returns a query that the server cannot run.

use super::run;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use rehearsal_host::Call;

pub fn find(case: &Case, call: &Call, query: &str, error: &str) -> Finding {
    let (subject, error, consequence) = (run::subject(call), run::sentence(case, call, error), run::consequence(case));
    let message = format!("{subject} builds a query that the server cannot run: {error}{consequence}");
    Finding::error("view-bad-query", &call.function, message)
        .at(run::definition(case, call))
        .fact("Query", case.said_by(call, query))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_query_is_shown() {
        let diagnoses = recorded("views/query-not", 3);
        check(
            &diagnoses,
            r#"
            view-bad-query (lib.rs:10): The view `retried` builds a query that the server cannot run: Unsupported
              expression: NOT ("job"."attempts" = 0). The reader gets no error, only too few rows.
            Query: SELECT * FROM "job" WHERE (NOT ("job"."attempts" = 0))"#,
        );
    }
}
