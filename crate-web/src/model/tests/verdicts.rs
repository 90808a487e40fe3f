//! What is shown is what is true now, whatever becomes of the worker.

use super::*;

#[test]
fn every_example_opens_on_its_message() {
    for example in examples::all().iter() {
        let bench = Bench::open(&example.name);
        let (entry, account) = bench.model.last_step().unwrap();
        let outcome = &account.outcome;
        assert!(entry.step.expect.map_or(outcome.result.passed(), |result| result == outcome.result), "{outcome:?}");
        if let Some(message) = &example.message {
            assert!(outcome.errors.iter().any(|error| error.contains(message)), "{}: {outcome:?}", example.name);
        }
    }
}

#[test]
fn an_outdated_dry_run_is_never_shown() {
    let mut bench = Bench::open("leaderboard");
    assert_eq!(bench.forecast(), Some(Verdict::NoUpdateNeeded));
    bench.retype("p.wins * 100,", "p.wins * 10,").retype("p.wins * 10,", "p.wins / p.games,");
    assert_eq!(bench.answer().forecast(), None);
    assert_eq!(bench.answer().forecast(), Some(Verdict::ErrorExecutingMigration));
}

#[test]
fn a_long_outdated_dry_run_is_cancelled() {
    let mut bench = Bench::open("leaderboard");
    bench.retype("p.wins * 100,", "loop {},").wait(5000.0);
    assert_eq!(bench.starts, 1);
    bench.retype("loop {},", "1,").wait(1.0).settle();
    assert_eq!((bench.starts, bench.forecast()), (2, Some(Verdict::UpdatePerformed)));
}

#[test]
fn stop_keeps_the_text_and_the_database() {
    let mut bench = Bench::open("leaderboard");
    bench.retype("p.wins * 100,", "p.wins,").settle();
    let draft = bench.model.workspace.draft.source.clone();
    bench.send(Message::Publish).wait(1000.0).send(Message::Stop).settle();
    assert_eq!((bench.model.screen.subject, bench.model.workspace.cursor), (Subject::StoppedStep, 5));
    assert_eq!((bench.steps(), bench.players()), (6, 3));
    assert_eq!(bench.model.workspace.draft.source, draft);
    assert_eq!(bench.model.answers.forecast.state, Freshness::Abandoned);
}

#[test]
fn a_step_is_tried_again_after_one_lost_worker() {
    let mut bench = Bench::open("leaderboard");
    bench.send(Message::Play(Action::call("add_player", r#"["Di", 1, 1]"#)));
    bench.send(Message::WorkerLost("ended".into())).settle();
    assert_eq!(bench.players(), 4);
    assert!(bench.model.engine.incident.is_some());
}

#[test]
fn a_step_that_ends_two_workers_is_given_up() {
    let mut bench = Bench::open("leaderboard");
    bench.send(Message::Play(Action::sql("DELETE FROM player"))).send(Message::WorkerLost("ended".into()));
    while !matches!(bench.pending, Some(Request { after: 5, question: Question::Play(_), .. })) {
        bench.answer();
    }
    bench.send(Message::WorkerLost("ended".into())).settle();
    assert_eq!((bench.model.workspace.cursor, bench.players()), (5, 3));
}

#[test]
fn what_is_opened_twice_gets_its_verdict() {
    let mut bench = Bench::open("leaderboard");
    assert_eq!(
        bench.send(Message::Open(example("leaderboard").into())).settle().forecast(),
        Some(Verdict::NoUpdateNeeded)
    );
}

#[test]
fn a_second_click_on_publish_keeps_the_report() {
    for (old, new) in [("p.wins * 100,", "p.wins,"), ("p.wins * 100,", "p.wins / p.games,")] {
        let mut bench = Bench::open("leaderboard");
        bench.retype(old, new).settle().send(Message::Publish).send(Message::Publish).settle().send(Message::Publish);
        assert_eq!((bench.steps(), bench.model.screen.subject), (6, Subject::LastStep));
    }
}

#[test]
fn work_with_a_draft_opens_on_the_draft() {
    let mut workspace = example("view-panics");
    let mut bench = Bench::open("leaderboard");
    assert_eq!(bench.send(Message::Open(workspace.clone().into())).model.screen.subject, Subject::LastStep);
    workspace.draft.source = "// newer".into();
    assert_eq!(bench.send(Message::Open(workspace.into())).model.screen.subject, Subject::Forecast);
}
