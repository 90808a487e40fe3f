//! A publish passes only because the server did not run a view that fails.

use super::run;
use crate::explain::Severity;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use rehearsal_host::Reading;

pub const CODE: &str = "view-will-fail";

/// `failure` is what the view's failure would have been called, had the server met it.
pub fn find(case: &Case, reading: &Reading, mut failure: Finding) -> Finding {
    let (why, harm) = match reading.stored.is_some() {
        true => (run::why_no_view_ran(case), "The next write to what it reads will be refused"),
        false => (
            "nobody has read the view yet",
            "Its first reader will get no error and too few rows, and writes to what it read may then be refused",
        ),
    };
    let diagnosis = &mut failure.diagnosis;
    diagnosis.message = format!("{} The publish passes only because {why}. {harm}.", diagnosis.message);
    (diagnosis.code, diagnosis.severity) = (CODE.into(), Severity::Warning);
    failure
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_view_of_the_senders_rows_is_tried_for_users_who_have_some() {
        let manual =
            include_str!("../../../../../docs/data.md").split("```").nth(1).unwrap().trim_start_matches("toml");
        let diagnoses = diagnose_step(&manual.replace("{ read_as_everyone = \"my_pace\" },", ""), usize::MAX);
        assert_eq!(diagnoses[0].code, super::CODE);
        assert!(diagnoses[0].evidence[0].text.starts_with("c200bc03"), "{diagnoses:?}");
    }

    #[test]
    fn a_publish_that_changes_nothing_is_not_said_to_disconnect() {
        let steps = r#"as = "alice" }, { budget = 5_000 }, { publish = "v1" },"#;
        let diagnoses = example("leaderboard", &[(r#"as = "alice" },"#, steps)]);
        assert!(diagnoses[0].message.contains("only because a publish that changes nothing runs no view."));
        assert!(!format!("{diagnoses:?}").to_lowercase().contains("disconnect"), "{diagnoses:?}");
    }

    #[test]
    fn a_view_that_nobody_has_read_is_tried() {
        let diagnoses = example("view-will-fail", &[]);
        check(
            &diagnoses,
            "
            view-will-fail (lib.rs:19): The view `featured` panicked: no champion. The publish passes only because
              nobody has read the view yet. Its first reader will get no error and too few rows, and writes to what
              it read may then be refused.
            In (lib.rs:19): `featured`
            Fix: Return no rows instead of panicking => UpdatePerformed
            - Readers see an empty view wherever it would have panicked.
            Fix: Keep the published `featured` => NoUpdateNeeded
            - Takes out your change to `featured`. Any other change goes ahead.",
        );
    }
}
