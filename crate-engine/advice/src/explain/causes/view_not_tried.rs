//! A view that neither the publish ran, nor Rehearsal to its end, so that the lack of a warning says nothing.

use super::view_stale;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::preview::{self, Preview};
use crate::explain::words::number;
use rehearsal_database::schema::ViewSchema;
use rehearsal_host::Ending;
use rehearsal_host::program::Stop;

const CODE: &str = "view-not-tried";

pub fn find(case: &Case, previews: &[Preview]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for view in case.schema().iter().flat_map(|schema| &schema.views).filter(|view| !preview::has_run(case, view)) {
        let mut calls = previews.iter().map(|preview| &preview.call).filter(|call| *call.function == *view.name);
        if let Some(fuel) = preview::too_costly(case, view) {
            findings.extend(view_stale::find_untried(case, view));
            let why = format!("its last run took {} fuel. The page and `rehearse check` try it", number(fuel));
            findings.push(warning(view, &why));
        } else if let Some(call) = calls.find(|call| matches!(call.ending, Ending::Stopped(Stop::WorkCap { .. }))) {
            findings.push(warning(view, &format!("it was still running after {} fuel", number(call.fuel))));
        }
    }
    findings
}

fn warning(view: &ViewSchema, why: &str) -> Finding {
    let message =
        format!("The publish did not run the view `{}`, and whether it works is not known: {why}.", view.name);
    Finding::warning(CODE, &view.name, message).at(&view.at)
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
    fn a_costly_view_is_tried_only_where_no_outcome_waits() {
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
        assert_eq!(codes(&Explained::from(&*moment).diagnoses), ["view-stale", "view-not-tried"]);
        let thorough = diagnose(&moment);
        assert_eq!((&*thorough[0].code, thorough[0].fixes.len()), ("view-stale", 1));
        assert!(!codes(&thorough).contains(&"view-not-tried"));
    }
}
