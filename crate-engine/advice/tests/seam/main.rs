//! Drives `advice`, `session` and `host` with a language of the test's own, to show that they need no other.

#![cfg(test)]

mod tally;

use rehearsal_advice::check::{Deployment, Forecast, check};
use rehearsal_advice::explain::diagnose;
use rehearsal_host::program::Languages;
use rehearsal_host::{Action, Verdict};
use rehearsal_session::Session;

/// A database with the scores 4 and 0. Each module is named by its text.
fn deployed() -> Session {
    let mut session = Session::with_languages(Languages::only(tally::Tally));
    for text in ["", "careless", "wide", "careful"] {
        session.define(text, text.into());
    }
    for action in [Action::publish(""), Action::call("add", "[4]"), Action::call("add", "[0]")] {
        assert!(session.play(action).outcome.result.passed());
    }
    session
}

fn shares(session: &mut Session) -> Vec<Vec<String>> {
    session.play(Action::sql("SELECT * FROM shares")).outcome.rows.clone()
}

#[test]
fn a_write_runs_the_view_again_and_can_be_rewound() {
    let mut session = deployed();
    assert_eq!(shares(&mut session), [["25"]]);
    session.play(Action::call("add", "[50]"));
    assert_eq!(shares(&mut session), [["25"], ["2"]]);
    session.rewind(4);
    assert_eq!(shares(&mut session), [["25"]]);
}

#[test]
fn a_view_that_panics_fails_the_publish_and_is_explained() {
    let mut session = deployed();
    shares(&mut session);
    let checked = check(&Deployment::new(session), Action::publish("careless"));
    assert_eq!(checked.conclusion.forecast, Forecast::WillFail);
    assert_eq!(checked.moment.outcome.errors, ["Trapped while evaluating views during database update"]);
    let diagnosis = diagnose(&checked.moment).remove(0);
    assert_eq!(diagnosis.code, "view-panicked");
    assert!(diagnosis.message.contains("a score of 0 has no share"), "{}", diagnosis.message);
}

#[test]
fn a_publish_that_passes_only_because_nobody_reads_the_view_is_no_pass() {
    let checked = check(&Deployment::new(deployed()), Action::publish("careless"));
    assert_eq!(checked.moment.outcome.result, Verdict::UpdatePerformed);
    assert_eq!(checked.conclusion.forecast, Forecast::CannotTell);
}

#[test]
fn a_language_without_an_editor_gets_only_fixes_that_edit_nothing() {
    let mut session = deployed();
    let diagnosis = diagnose(&session.dry_run(Action::publish("wide"))).remove(0);
    assert_eq!(diagnosis.code, "column-needs-default");
    assert!(diagnosis.fixes.iter().all(|fix| fix.modules.is_empty()));
    let results: Vec<_> =
        diagnosis.fixes[0].steps.iter().map(|step| session.play(step.clone()).outcome.result).collect();
    assert_eq!(results, [Verdict::Created]);
}

#[test]
fn a_compile_error_is_in_the_words_of_the_language() {
    let moment = deployed().play(Action::publish("careful"));
    assert_eq!(moment.outcome.result, Verdict::CompileError);
    assert_eq!(moment.outcome.errors, ["unknown word `careful`"]);
}
