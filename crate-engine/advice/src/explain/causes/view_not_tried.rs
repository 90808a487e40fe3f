//! A view that neither the publish ran, nor Rehearsal to its end, so that the lack of a warning says nothing.

use super::run;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::words::number;
use rehearsal_host::program::Stop;
use rehearsal_host::{Ending, Reading};

pub fn find(case: &Case, readings: &[Reading]) -> Vec<Finding> {
    let findings = readings.iter().filter_map(|Reading { call, .. }| {
        let (why, at) = match &call.ending {
            Ending::Stopped(Stop::WorkCap { .. }) => {
                (format!("it was still running after {} fuel", number(call.fuel)), None)
            }
            Ending::Stopped(Stop::Unsupported(lack)) => (lack.reason.trim_end_matches('.').into(), lack.at.as_ref()),
            _ => return None,
        };
        let view = &call.function;
        let message = format!("The publish did not run the view `{view}`, and whether it works is not known: {why}.");
        Some(Finding::warning("view-not-tried", view, message).at(at).at(run::definition(case, call)))
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;
    use crate::explain::{Diagnosis, Explained, diagnose};
    use rehearsal_session::{Scenario, Session};

    fn codes(diagnoses: &[Diagnosis]) -> Vec<&str> {
        diagnoses.iter().map(|diagnosis| &*diagnosis.code).collect()
    }

    #[test]
    fn an_unread_view_that_outlasts_the_look_ahead_is_named() {
        let diagnoses = example(
            "view-will-fail",
            &[
                ("{ publish = \"v2\"", "{ work_cap = 100_000 },\n{ publish = \"v2\""),
                (".expect(\"no champion\")", ".unwrap_or_else(|| loop {})"),
            ],
        );
        assert_eq!(codes(&diagnoses), ["view-not-tried"]);
    }

    #[test]
    fn a_costly_view_is_tried_for_every_caller() {
        let module = |column: &str| {
            format!(
                "use spacetimedb::*; #[table(accessor = note, public)] pub struct Note {{ id: u32, {column} }}
                #[derive(SpacetimeType)] pub struct Nothing {{ id: u32 }}
                #[view(accessor = slow, public)] fn slow(ctx: &AnonymousViewContext) -> Option<Nothing> {{
                    ctx.db.note().count(); drop(vec![0u8; 3_000_000]); None }}"
            )
        };
        let steps =
            r#"steps = [{ publish = "v1" }, { sql = "SELECT * FROM slow" }, { publish = "v2", break_clients = true }]"#;
        let text =
            format!("{steps}\nmodules = {{ v1 = {:?}, v2 = {:?} }}", module(""), module("#[default(0)] stars: u8"));
        let moment = Session::with_languages(rehearsal_host::program::Languages::only(rehearsal_rust::Rust::default()))
            .play_all(&Scenario::from_toml(&text).unwrap())
            .last()
            .unwrap();
        assert!(moment.outcome.result.passed(), "{:?}", moment.outcome);
        let diagnoses = diagnose(&moment);
        assert_eq!((codes(&diagnoses), diagnoses[0].fixes.len()), (vec!["view-stale"], 1));
        assert_eq!(Explained::from(&*moment).diagnoses, diagnoses);
    }
}
