use super::*;
use rehearsal_database::data::Import;
use rehearsal_host::{Action, Verdict};
use rehearsal_session::{Scenario, Session};

const SCORES: &str = r#"
steps = [{ publish = "v1" }]
modules.v1 = '''
use spacetimedb::{Identity, ViewContext};

#[spacetimedb::table(accessor = score)]
pub struct Score { #[primary_key] #[auto_inc] id: u64, #[index(btree)] who: Identity, #[index(btree)] points: u32 }

#[spacetimedb::view(accessor = mine, public)]
fn mine(ctx: &ViewContext) -> Vec<Score> {
    ctx.db.score().who().filter(ctx.sender()).filter(|it| it.id < 5 && 100 / it.points > 1).collect()
}
'''
"#;

fn session() -> Session {
    let mut session =
        Session::with_languages(rehearsal_host::program::Languages::only(rehearsal_rust::Rust::default()));
    assert!(session.play_all(&Scenario::from_toml(SCORES).unwrap()).all(|it| it.outcome.result.passed()));
    session
}

#[test]
fn the_user_whose_row_breaks_a_view_is_found() {
    let mut session = session();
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
