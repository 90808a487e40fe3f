//! What is shown is what is true now, whatever becomes of the worker.

use super::*;

#[test]
fn every_example_opens_on_its_message() {
    // Only a browser can fetch an example's binary.
    for example in examples::all().iter().filter(|example| example.binaries().is_empty()) {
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

#[test]
fn a_pass_says_what_rows_it_rests_on_and_how_many_it_deletes() {
    let mut bench = Bench::open("leaderboard");
    let (summary, line) = bench.retype("p.wins * 100,", "p.wins,").summary();
    assert_eq!((summary.light, &*summary.title), (Light::Green, "Will pass"));
    assert!(line.starts_with("Tried on 3 rows of `player`."), "{line}");

    let (summary, _) = bench
        .revise(|draft| draft.publish.delete_data = true)
        .revise(|draft| draft.set_key("SEASON", Some("Fall"), None))
        .summary();
    assert_eq!((summary.light, &*summary.title), (Light::Warning, "Will delete 3 rows"));
}

#[test]
fn a_reader_who_has_not_read_the_view_here_is_a_doubt_that_one_step_settles() {
    let mut bench = Bench::members();
    bench.send(Message::Play(import_members(1))).retype("it.level < 100", "100 / it.level > 1");
    assert_eq!(bench.summary().0.title, "Cannot tell");
    let read = bench.model.forecast().unwrap().conclusion.as_ref().unwrap().doubts[0].action().unwrap();
    assert_eq!(bench.send(Message::Play(read)).summary().0.title, "Will roll back");
}

#[test]
fn what_is_no_migration_gets_no_green_light() {
    let title = |files: &[(&str, &str)]| {
        let source = Source::from_iter(files.iter().copied());
        Bench::with(Workspace::deployed(String::new(), "does not compile".into()))
            .revise(|draft| draft.source = source)
            .summary()
            .0
            .title
    };
    let table = "#[spacetimedb::table(accessor = t)] pub struct T { n: u32 }";
    assert_eq!(title(&[("lib.rs", table)]), "Nothing to compare with");
    assert_eq!(title(&[("lib.rs", "")]), "The module is empty");
    assert_eq!(title(&[("lib.rs", "use spacetimedb::Table;")]), "The module is empty");
    assert_eq!(title(&[("lib.rs", table), ("views.rs", "fn lost() {}")]), "A file is not in the module");
}

#[test]
fn a_client_who_has_a_name_goes_by_it() {
    let model = Bench::open("leaderboard").model;
    let [alice, stranger] =
        ["alice", "stranger"].map(|name| format!("{:064x}", rehearsal_engine::host::identity_of(name)));
    assert_eq!(
        model.named(&format!("0x{alice}, {stranger}")),
        format!("alice ({}…{}), {stranger}", &alice[..10], &alice[60..])
    );
}

#[test]
fn a_visitor_with_no_rows_is_tried() {
    let mut bench = Bench::members();
    bench
        .send(Message::Play(import_members(1)))
        .retype("find(ctx.sender())", "find(ctx.sender()).or_else(|| panic!())");
    assert_eq!(bench.summary().0.title, "Cannot tell");
    let read = bench.model.forecast().unwrap().conclusion.as_ref().unwrap().doubts[0].action().unwrap();
    assert_eq!(bench.send(Message::Play(read)).summary().0.title, "Will roll back");
}

#[test]
fn a_dropped_table_is_in_doubt_until_it_is_stated_to_be_empty() {
    let table = |name| format!("#[spacetimedb::table(accessor = {name})] pub struct Item {{ id: u32 }}");
    let mut bench = Bench::with(Workspace::deployed(String::new(), table("item").as_str().into()));
    let (summary, line) = bench.retype("= item", "= thing").revise(|it| it.publish.break_clients = true).summary();
    assert_eq!(summary.light, Light::Unknown, "{line}");
    let (summary, line) = bench.send(Message::Play(Action::Empty("item".into()))).summary();
    assert!(summary.title.starts_with("Will") && line.starts_with("Tried on an empty `item`."), "{summary:?} {line}");
}

#[test]
fn the_work_cap_names_its_line() {
    let mut bench = Bench::open("leaderboard");
    bench.send(Message::Play(Action::WorkCap(5_000_000))).retype("score: p.wins * 100,", "score: loop {},");
    assert_eq!(bench.summary().0.title, "Cannot tell");
    assert_eq!(bench.model.forecast().unwrap().diagnoses[0].place.as_ref().unwrap().line, 35);
}

#[test]
fn a_low_budget_is_explained_without_a_disconnect() {
    let mut bench = Bench::open("leaderboard");
    bench.send(Message::Play(Action::Budget(5000)));
    for edit in ["p.wins * 100,", "p.wins,"] {
        let account = bench.retype("p.wins * 100,", edit).settle().model.forecast().unwrap();
        assert!(account.diagnoses.iter().all(|it| !it.message.contains("disconnect")), "{:#?}", account.diagnoses);
    }
}

#[test]
fn each_featured_example_will_roll_back_until_its_first_fix() {
    let titles = |example: &examples::Example| {
        let mut bench = Bench::open(&example.name);
        [bench.summary(), bench.fix("").summary()]
    };
    for [before, after] in examples::all().iter().filter(|example| example.featured).map(titles) {
        assert_eq!(before.0.title, "Will roll back", "{before:?}");
        assert!(["Will pass", "Will disconnect"].iter().any(|start| after.0.title.starts_with(start)), "{after:?}");
    }
}
