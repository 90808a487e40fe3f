//! A reducer panics or returns an error. If it is `init`, no database is created.

use super::run;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use rehearsal_host::{Call, Ending};

pub fn find(case: &Case, call: &Call) -> Option<Finding> {
    let what = match &call.ending {
        Ending::Error(error) => format!("returned an error: {}", run::sentence(error)),
        _ => run::crash(call)?,
    };
    let consequence = match case.publish() {
        Some(_) if !case.outcome.result.passed() => "The publish fails with it",
        _ => "Its writes are rolled back",
    };
    let finding =
        Finding::error("reducer-failed", &call.function, format!("{} {what} {consequence}.", run::subject(call)));
    let finding = finding.at(run::stopped_at(call)).at(run::definition(case, call));
    Some(finding.facts(run::caller(call)).facts(run::last_row(call)).facts(run::call_stack(call)))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_panic_in_init_is_placed() {
        let diagnoses = recorded("migrate/init-panics", 1);
        check(
            &diagnoses,
            "
            reducer-failed (lib.rs:15): The reducer `init` panicked: START is not set. The publish fails with it.
            Sender: owner
            In (lib.rs:15): `init`",
        );
    }
}
