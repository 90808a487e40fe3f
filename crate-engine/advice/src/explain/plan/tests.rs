//! Plans for single changes. `tests/plans` has the random ones, with writes between their steps.

use crate::explain::testing::session;
use crate::explain::{Fix, diagnose, rehearsal_of};
use rehearsal_host::program::Source;
use rehearsal_host::{Action, Verdict};
use rehearsal_session::{Moment, Session};
use std::rc::Rc;

struct Refusal {
    session: Session,
    moment: Rc<Moment>,
}

fn module(text: &str) -> Source {
    format!("use spacetimedb::*;\n{text}\n").as_str().into()
}

fn player(columns: &str) -> Source {
    module(&format!(
        "#[table(accessor = player, public)]\npub struct Player {{ #[primary_key] #[auto_inc] id: u64, {columns} }}"
    ))
}

impl Refusal {
    fn of(old: Source, statements: &[&str], new: Source) -> Self {
        let mut session = session();
        session.define("old", old.into());
        session.define("new", new.into());
        let step = |text: &&str| if text.contains(' ') { Action::sql(text) } else { Action::call(text, "[]") };
        for action in [Action::publish("old")].into_iter().chain(statements.iter().map(step)) {
            let outcome = &session.play(action).outcome;
            assert!(outcome.result.passed(), "{outcome:?}");
        }
        Self { moment: session.dry_run(Action::publish("new")), session }
    }

    fn plans(&self) -> Vec<Fix> {
        diagnose(&self.moment).remove(0).fixes.into_iter().filter(|fix| fix.plan.is_some()).collect()
    }

    /// Plays the first plan, with `meanwhile` after its first publish, and then gives the rows of a query.
    fn rows_after(mut self, meanwhile: &[Action], query: &str) -> Vec<String> {
        let fix = self.plans().remove(0);
        fix.modules.iter().for_each(|(name, source)| self.session.define(name, source.clone().into()));
        let mut actions: Vec<Action> = fix.steps.into_iter().map(|step| step.action).collect();
        actions.splice(1..1, meanwhile.iter().cloned());
        for action in actions {
            let outcome = &self.session.play(action).outcome;
            assert!(outcome.result.passed(), "{outcome:?}");
        }
        assert_eq!(self.session.play(Action::publish("new")).outcome.result, Verdict::NoUpdateNeeded);
        self.session.play(Action::sql(query)).outcome.rows.iter().map(|row| row.join(" ")).collect()
    }
}

const LEVELS: [&str; 2] =
    ["INSERT INTO player (id, level) VALUES (0, 7)", "INSERT INTO player (id, level) VALUES (0, 300)"];

#[test]
fn a_wider_column_gets_two_plans_before_the_fix_that_takes_it_back() {
    let refusal = Refusal::of(player("level: u16"), &LEVELS, player("level: u32"));
    let titles: Vec<_> =
        diagnose(&refusal.moment).remove(0).fixes.into_iter().map(|fix| (fix.title, fix.keeps_rows)).collect();
    let expected = [
        ("Rebuild `player` with the rows kept", true),
        ("Rebuild `player` with the rows kept, as `player_v2`", true),
        ("Keep `level` as `u16`", true),
        ("Split the publish in two: drop `player`, then create it anew", false),
        ("Delete all data and start afresh", false),
    ];
    assert_eq!(titles, expected.map(|(title, keeps_rows)| (title.to_owned(), keeps_rows)));
    let proof = refusal.plans().remove(0).plan.unwrap().proof.remove(0).to_string();
    assert_eq!(
        proof,
        "2 rows of `player` before, and 2 of `player` after. Each has the value that it had in `id` and `level`."
    );
    assert_eq!(refusal.rows_after(&[], "SELECT * FROM player"), ["1 7", "2 300"]);
}

#[test]
fn only_the_owner_can_move_rows() {
    let mut refusal = Refusal::of(player("level: u16"), &LEVELS, player("level: u32"));
    let mut fix = refusal.plans().remove(0);
    fix.steps.truncate(2);
    let Action::Call { client, .. } = &mut fix.steps[1].action else { panic!() };
    *client = "mallory".into();
    assert_eq!(fix.play_on(&mut refusal.session)[1].outcome.errors, ["no such reducer"]);
}

#[test]
fn a_row_that_does_not_fit_is_named_and_the_users_conversion_is_tried() {
    let gap_with = |conversion: Option<String>| {
        let mut new = player("level: u8");
        new.files.extend(conversion.map(|text| ("convert_player.rs".into(), text.into())));
        Refusal::of(player("level: u16"), &LEVELS, new).plans().remove(0).plan.unwrap()
    };
    let gap = gap_with(None).gaps.remove(0);
    assert_eq!(gap.reason, "Only you know what becomes of 1 row of `player`.");
    assert_eq!((&*gap.misfits[0].label, &*gap.misfits[0].text), ("`level` does not fit", "id = 2, level = 300"));

    let filled = gap_with(Some(gap.text.replace("from(old.level)", "from(old.level.min(255))")));
    assert_eq!((filled.gaps.len(), &*filled.proof[0].changed), (0, &["level".to_owned()][..]));
    let broken = gap_with(Some(gap.text.replace("old.level", "old.levle"))).gaps.remove(0);
    assert!(broken.reason.starts_with("The conversion does not compile: no field `levle`"), "{}", broken.reason);
}

#[test]
fn no_value_is_invented() {
    let fix = Refusal::of(player("level: u16"), &LEVELS, player("level: String, kind: Option<u8>")).plans().remove(0);
    let gap = &fix.plan.as_ref().unwrap().gaps[0];
    assert_eq!((fix.result, &*gap.reason), (Verdict::Failed, "Only you know what goes into `level`."));
    assert!(gap.text.contains("level: fill_in(") && gap.text.contains("kind: None"), "{}", gap.text);
}

#[test]
fn rows_that_would_become_one_are_not_merged() {
    let log = |columns: &str| module(&format!("#[table(accessor = entry)] pub struct Entry {{ {columns} }}"));
    let rows = ["INSERT INTO entry (a, b) VALUES (1, 1)", "INSERT INTO entry (a, b) VALUES (1, 2)"];
    let gap = Refusal::of(log("a: u8, b: u8"), &rows, log("a: u8")).plans().remove(0).plan.unwrap().gaps.remove(0);
    assert_eq!(gap.misfits[0].label, "Becomes the same as another");
}

#[test]
fn a_write_in_between_finds_its_row_and_no_number_is_given_twice() {
    let with_reducer = |ty: &str| {
        let reducer = "#[reducer] fn play(ctx: &ReducerContext) {
            let first = ctx.db.player().id().find(1).unwrap();
            ctx.db.player().id().update(Player { level: first.level + 1, ..first });
            ctx.db.player().insert(Player { id: 0, level: 1 }); }";
        Source::from(&*format!("{}{reducer}", player(&format!("level: {ty}")).files[Source::ROOT]))
    };
    let statements = [LEVELS[0], LEVELS[1], "DELETE FROM player WHERE id = 2"];
    let refusal = Refusal::of(with_reducer("u16"), &statements, with_reducer("u32"));
    assert_eq!(refusal.rows_after(&[Action::call("play", "[]")], "SELECT * FROM player"), ["1 8", "3 1"]);
}

#[test]
fn a_sequence_that_is_far_ahead_of_its_rows_is_followed() {
    let ticket =
        |id: &str| module(&format!("#[table(accessor = ticket)] pub struct Ticket {{ #[primary_key] {id} id: u32 }}"));
    let mut refusal = Refusal::of(ticket(""), &["INSERT INTO ticket (id) VALUES (30000)"], ticket("#[auto_inc]"));
    refusal.session.play(Action::Budget(200_000_000));
    refusal.moment = refusal.session.dry_run(Action::publish("new"));
    let fix = refusal.plans().remove(0);
    assert!(fix.steps.len() > 10 && fix.play_on(&mut refusal.session).iter().all(|it| it.outcome.result.passed()));
    let rows =
        ["INSERT INTO ticket (id) VALUES (0)", "SELECT * FROM ticket"].map(|it| refusal.session.play(Action::sql(it)));
    assert!(rows[1].outcome.rows[0] == ["30000"] && rows[1].outcome.rows[1][0].parse::<u32>().unwrap() > 30_000);
}

#[test]
fn a_scheduled_row_runs_once_wherever_it_is_when_it_falls_due() {
    for (kind, context, write) in [
        ("reducer", "&ReducerContext", "ctx.db.run().insert(Run { id: 0, what: job.what.into() });"),
        (
            "procedure",
            "&mut ProcedureContext",
            "ctx.with_tx(|tx| { tx.db.run().insert(Run { id: 0, what: job.what.into() }); });",
        ),
    ] {
        let jobs = |ty: &str| {
            module(&format!(
                "#[table(accessor = job, scheduled(work))]
                pub struct Job {{ #[primary_key] #[auto_inc] scheduled_id: u64, scheduled_at: ScheduleAt, what: {ty} }}
                #[table(accessor = run)] pub struct Run {{ #[primary_key] #[auto_inc] id: u64, what: u64 }}
                #[{kind}] fn work(ctx: {context}, job: Job) {{ {write} }}
                #[reducer] fn plan(ctx: &ReducerContext) {{ for what in [1, 2] {{
                    let at = ctx.timestamp + TimeDuration::from_micros(10_000_000 * what as i64);
                    ctx.db.job().insert(Job {{ scheduled_id: 0, scheduled_at: at.into(), what }}); }} }}"
            ))
        };
        let minute = Action::Advance(std::time::Duration::from_secs(60));
        assert_eq!(
            Refusal::of(jobs("u8"), &["plan"], jobs("u32")).rows_after(&[minute], "SELECT * FROM run"),
            ["1 1", "2 2"]
        );
    }
}

#[test]
fn a_filter_follows_its_table() {
    let guarded = |ty: &str| {
        let filter =
            "#[client_visibility_filter] const LOW: Filter = Filter::Sql(\"SELECT * FROM player WHERE level < 10\");";
        Source::from(&*format!("{}{filter}", player(&format!("level: {ty}")).files[Source::ROOT]))
    };
    let mut refusal = Refusal::of(guarded("u16"), &LEVELS, guarded("u32"));
    let mut fix = refusal.plans().remove(0);
    fix.steps.truncate(2);
    fix.play_on(&mut refusal.session);
    let seen = refusal.session.play(Action::Sql { statement: "SELECT * FROM player_v2".into(), client: "eve".into() });
    assert_eq!(seen.outcome.rows, [["1", "7"]]);
}

#[test]
fn a_table_is_split_and_renamed_at_once() {
    let new = module(
        "#[table(accessor = hero)] pub struct Player { #[primary_key] #[auto_inc] id: u64 }
        mod ranks { #[spacetimedb::table(accessor = rank)] pub struct Rank { #[primary_key] pub player_id: u64, pub level: u32 } }",
    );
    let refusal = Refusal::of(player("level: u16"), &LEVELS, new);
    assert_eq!(refusal.plans()[0].title, "Move the rows of `player` to `hero` and `rank`");
    assert_eq!(refusal.rows_after(&[], "SELECT * FROM rank"), ["1 7", "2 300"]);
}

#[test]
fn a_plan_is_handed_over_on_made_up_rows() {
    let nested = |ty: &str, kinds: &str| {
        let types = format!(
            "#[derive(SpacetimeType)] pub struct Gear {{ kind: Kind, weights: Vec<Option<{ty}>> }}
            #[derive(SpacetimeType)] pub enum Kind {{ {kinds} }}"
        );
        Source::from(&*format!("{}{types}", player("gear: Gear, who: Identity").files[Source::ROOT]))
    };
    let refusal = Refusal::of(nested("u8", "Axe(u8), Bow"), &[], nested("f32", "Bow, Club, Axe(u16)"));
    let scenario = rehearsal_of(&refusal.moment, refusal.plans().first()).unwrap();
    let played: Vec<_> = session().play_all(&scenario).collect();
    assert!(played.iter().all(|moment| moment.step.expect.is_some() && moment.is_as_expected()));
    assert_eq!([&played[2], &played[played.len() - 1]].map(|it| it.outcome.rows.len()), [3, 3]);
}
