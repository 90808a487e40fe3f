//! Nothing is ever cut.

use super::*;

#[test]
fn going_on_from_an_earlier_step_leaves_a_branch() {
    let mut bench = Bench::open("leaderboard");
    assert_eq!(bench.send(Message::Visit(2)).settle().players(), 1);
    assert_eq!(bench.send(Message::Play(Action::sql("DELETE FROM player"))).settle().players(), 0);
    bench.retype("p.wins * 100,", "p.wins,");
    assert_eq!((bench.return_to_newest_branch().steps(), bench.players()), (5, 3));
    assert_eq!((bench.return_to_newest_branch().steps(), bench.players()), (3, 0));
    assert!(bench.source().contains("p.wins,"));
}

#[test]
fn typing_a_budget_makes_one_step_and_one_branch() {
    let mut bench = Bench::open("leaderboard");
    bench.send(Message::Visit(3));
    let before = bench.model.workspace.clone();
    for fuel in [5, 5_000_000] {
        bench.wait(5000.0).send(Message::Adjust(Some(Action::Budget(fuel))));
    }
    assert_eq!((bench.steps(), bench.model.workspace.branches.len()), (4, 1));
    assert_eq!(bench.send(Message::Undo).model.workspace, before);
}

#[test]
fn a_refused_budget_sets_nothing_and_leaves_an_earlier_one() {
    let mut bench = Bench::open("leaderboard");
    bench.send(Message::Adjust(Some(Action::Budget(7_000_000)))).send(Message::LeaveField);
    bench.send(Message::Adjust(Some(Action::Budget(1)))).send(Message::Adjust(None)).send(Message::Adjust(None));
    assert_eq!(bench.settle().model.server().unwrap().budget, 7_000_000);
}

#[test]
fn stopping_a_replay_keeps_the_later_steps() {
    let mut bench = Bench::open("leaderboard");
    bench.send(Message::Open(example("view-drift").into())).send(Message::Open(example("leaderboard").into()));
    while !matches!(bench.pending, Some(Request { after: 2, question: Question::Play(_), .. })) {
        bench.answer();
    }
    bench.wait(1000.0).send(Message::Stop).settle();
    assert_eq!((bench.steps(), bench.model.workspace.cursor, bench.players()), (5, 2, 1));
    assert_eq!((bench.send(Message::Skip(2)).settle().steps(), bench.players()), (4, 2));

    // A new worker plays known steps again, and that can be stopped too.
    bench.send(Message::WorkerLost("ended".into())).answer().wait(1000.0).send(Message::Stop).settle();
    assert_eq!((bench.steps(), bench.model.workspace.cursor), (4, 1));
}

#[test]
fn a_fix_for_an_earlier_publish_leaves_newer_work_on_a_branch() {
    let mut bench = Bench::open("column-needs-default");
    let failed = bench.steps();
    bench.send(Message::Play(Action::Reconcile)).retype("use ", "// newer\nuse ");
    bench.send(Message::Visit(failed)).settle().fix("default").send(Message::Publish).settle();
    assert!(!bench.source().contains("// newer"));
    assert_eq!(bench.model.workspace.branches.len(), 1);
    assert!(bench.return_to_newest_branch().source().contains("// newer"));
    assert_eq!(bench.model.workspace.timeline[failed].step.action, Action::Reconcile);
}

#[test]
fn only_unpublished_text_is_set_aside_for_the_next_version() {
    let next = |text: &str| Message::Replace(Draft { source: text.into(), ..Draft::default() }, String::new());
    let mut bench = Bench::open("leaderboard");
    assert_eq!(bench.send(next("// one")).model.workspace.branches.len(), 0);
    assert_eq!(bench.send(next("// two")).return_to_newest_branch().source(), "// one");
}

#[test]
fn consent_to_disconnect_lasts_until_a_publish_passes() {
    let mut bench = Bench::open("view-drift");
    assert!(bench.model.workspace.draft.publish.break_clients);
    bench.send(Message::Play(Action::Reconcile)).send(Message::Publish).settle();
    assert!(!bench.model.workspace.draft.publish.break_clients);
}

#[test]
fn consent_to_delete_data_lasts_for_one_attempt() {
    let mut bench = Bench::open("leaderboard");
    bench.retype("p.wins * 100,", "nowhere,").revise(|draft| draft.publish.delete_data = true).send(Message::Publish);
    assert!(!bench.settle().model.workspace.draft.publish.delete_data);
}

#[test]
fn other_work_has_its_own_undo_and_a_way_back() {
    let mut bench = Bench::open("leaderboard");
    assert!(bench.revise(|draft| draft.publish.break_clients = true).model.is_own());
    let earlier = bench.model.work();
    let (_, go_back) =
        bench.send(Message::Open(example("view-drift").into())).model.notice.clone().unwrap().offer.unwrap();
    assert!(bench.model.changes.is_empty());
    assert_eq!(bench.send(go_back).model.work(), earlier);
}

#[test]
fn a_keystroke_saves_one_file_and_drops_its_last_text() {
    let (mut bench, mut ledger) = (Bench::open("leaderboard"), saved::Ledger::default());
    bench.revise(|draft| drop(draft.source.files.insert("large.txt".into(), "x".repeat(100_000).into())));
    for text in ["// a", "// ab", "// abc"] {
        bench.send(Message::Type { file: Source::ROOT.into(), text: text.into() }).settle();
        let saved::Update { head, new, gone } = ledger.update(&bench.model.work());
        assert!(text == "// a" || (new.len(), gone.len(), head.len() < 1000) == (1, 1, true), "{new:?} {gone:?}");
    }
}

#[test]
fn a_damaged_or_newer_backup_says_so() {
    let backup = saved::backup(&example("leaderboard").into());
    let cause = |text: &str| saved::read_backup(text).unwrap_err().to_string();
    assert!(cause(&backup.replace(r#""format":2"#, r#""format":3"#)).contains("needs a newer Rehearsal"));
    assert!(cause(backup.trim_end().rsplit_once('\n').unwrap().0).contains("is missing"));
    assert_eq!(saved::read_backup(&backup.replace('\n', "\r\n")).unwrap(), example("leaderboard").into());
}

#[test]
fn no_engine_starts_for_work_that_other_work_may_replace() {
    let mut model = Model::expecting_other_work(example("leaderboard"));
    assert!(model.next_command(0.0).is_none());
    model.update(Message::Open(example("typescript-view-throws").into()), 0.0);
    model.update(Message::Settle, 0.0);
    assert!(matches!(model.next_command(0.0), Some(Command::Start)));
    assert_eq!(model.first_work(), Source::SCRIPT_ROOT);
}

#[test]
fn typing_starts_the_engine_though_the_shelf_never_answers() {
    let mut model = Model::expecting_other_work(example("leaderboard"));
    model.update(Message::Type { file: Source::ROOT.into(), text: MEMBERS.into() }, 0.0);
    assert!(matches!(model.next_command(0.0), Some(Command::Start)));
}
