use super::*;
use rehearsal_database::data::{Generate, Import};
use rehearsal_host::{Action, OWNER, Verdict};
use rehearsal_session::{Scenario, Session};

const SCORES: &str = r#"
steps = [{ publish = "v1" }]
modules.v1 = '''
use spacetimedb::{AnonymousViewContext, Identity, ViewContext};

#[spacetimedb::table(accessor = score)]
pub struct Score { #[primary_key] #[auto_inc] id: u64, #[index(btree)] who: Identity, #[index(btree)] points: u32 }

#[spacetimedb::view(accessor = first, public)]
fn first(ctx: &AnonymousViewContext) -> Option<Score> {
    ctx.db.score().id().find(1)
}

#[spacetimedb::view(accessor = best, public)]
fn best(ctx: &AnonymousViewContext) -> Option<Score> {
    ctx.db.score().points().filter(0u32..).max_by_key(|it| it.points)
}

#[spacetimedb::view(accessor = most_tied, public)]
fn most_tied(ctx: &AnonymousViewContext) -> Option<Score> {
    let all = || ctx.db.score().points().filter(0u32..);
    all().max_by_key(|it| all().filter(|other| other.points == it.points).count())
}

#[spacetimedb::view(accessor = mine, public)]
fn mine(ctx: &ViewContext) -> Vec<Score> {
    ctx.db.score().who().filter(ctx.sender()).filter(|it| it.id < 5 && 100 / it.points > 1).collect()
}
'''
"#;

fn session(budget: u64) -> Session {
    let mut session =
        Session::with_languages(rehearsal_host::program::Languages::only(rehearsal_rust::Rust::default()));
    assert!(session.play_all(&Scenario::from_toml(SCORES).unwrap()).all(|it| it.outcome.result.passed()));
    session.play(Action::Budget(budget));
    session
}

fn estimate(session: &Session, view: &str) -> Headroom {
    headroom(session, &HeadroomRequest { view: view.into(), table: "score".into(), ..Default::default() }).unwrap()
}

fn ending_with(session: &Session, view: &str, rows: u64) -> Ending {
    let mut session = session.clone();
    session.play(Action::Generate(Generate { table: "score".into(), rows, seed: 7 }));
    session.server().try_view(view, OWNER, &[]).unwrap().0.ending
}

#[test]
fn a_view_fails_within_a_twentieth_of_its_estimate() {
    // A work cap below the budget ends the runs early, so that the estimate has to reach beyond them.
    let cases = [("best", 1.0, 300_000, 4_000_000), ("most_tied", 2.0, 6_000_000, 10_000_000)];
    for (view, exponent, work_cap, budget) in cases.into_iter().chain([("best", 1.0, u64::MAX, 200_000)]) {
        let session = session(budget);
        let mut capped = session.clone();
        capped.play(Action::WorkCap(work_cap));
        let headroom = estimate(&capped, view);
        let rows = headroom.exhausted_at.unwrap();
        assert!((headroom.exponent - exponent).abs() < 0.2, "{headroom:?}");
        assert_eq!(ending_with(&session, view, rows * 95 / 100), Ending::Returned, "{headroom:?}");
        let ending = ending_with(&session, view, rows * 105 / 100);
        assert!(matches!(ending, Ending::Stopped(Stop::BudgetExceeded { .. })), "{headroom:?}");
    }
}

#[test]
fn a_look_up_never_exhausts_the_budget() {
    assert_eq!(estimate(&session(1_000_000), "first").exhausted_at, None);
}

#[test]
fn the_user_whose_row_breaks_a_view_is_found() {
    let mut session = session(1_000_000);
    let text = format!("who,points\n{:064x},5\n{:064x},0\n{:064x},9", 1, 2, 3);
    session.play(Action::Import(Import { table: "score".into(), text, ..Import::default() }));
    let survey = senders(&session, "mine", "").unwrap();
    let failures: Vec<_> = survey.failures.into_iter().map(|failure| failure.sender).collect();
    assert_eq!((survey.tried, survey.untried, failures), (3, 0, vec![format!("{:064x}", 2)]));
    assert!(session.server().instances_of("mine").is_empty());

    assert_eq!(session.play(Action::ReadAsEveryone("mine".into())).outcome.result, Verdict::Ok);
    assert_eq!(session.server().instances_of("mine").len(), 2);
}

#[test]
fn the_manuals_example_fails_for_the_imported_player() {
    let text = include_str!("../../../../docs/data.md").split("```").nth(1).unwrap().trim_start_matches("toml");
    let scenario = Scenario::from_toml(text).unwrap();
    assert_eq!(Scenario::from_toml(&scenario.to_toml().unwrap()).as_ref(), Ok(&scenario));
    let publish = Session::with_languages(rehearsal_host::program::Languages::only(rehearsal_rust::Rust::default()))
        .play_all(&scenario)
        .last()
        .unwrap();
    assert_eq!(publish.outcome.result, Verdict::ErrorExecutingMigration);
    assert!(publish.report.calls.last().unwrap().sender.as_ref().unwrap().starts_with("c200bc03"));
}
