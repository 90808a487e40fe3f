//! The steps and keys that the real server has no counterpart for.

use crate::contents;
use rehearsal_engine::host::{Action, PageRequest, Played, Stage, Verdict};
use rehearsal_engine::scenario::{Moment, Scenario, Session};
use std::rc::Rc;
use std::time::Duration;

const MODULE: &str = r#"
use spacetimedb::{AnonymousViewContext, ReducerContext, ScheduleAt, Table};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

#[spacetimedb::table(accessor = item, public)]
pub struct Item { #[primary_key] id: u32 }

#[spacetimedb::table(accessor = alarm, scheduled(ring))]
pub struct Alarm { #[primary_key] #[auto_inc] scheduled_id: u64, scheduled_at: ScheduleAt, name: String }

#[spacetimedb::reducer(init)]
pub fn init(ctx: &ReducerContext) {
    log::info!("built for {}", option_env!("REGION").unwrap_or("nowhere"));
    ctx.db.item().insert(Item { id: 1 });
}

#[spacetimedb::reducer]
pub fn set(ctx: &ReducerContext, name: String, seconds: u64, repeats: bool) {
    let delay = Duration::from_secs(seconds);
    let scheduled_at: ScheduleAt = if repeats { delay.into() } else { (ctx.timestamp + delay).into() };
    ctx.db.alarm().insert(Alarm { scheduled_id: 0, scheduled_at, name });
}

#[spacetimedb::reducer]
pub fn ring(ctx: &ReducerContext, alarm: Alarm) -> Result<(), String> {
    assert!(ctx.sender() == ctx.database_identity());
    log::info!("{}", alarm.name);
    if alarm.name == "broken" { Err("stuck".to_string()) } else { Ok(()) }
}

static CALLS: AtomicU32 = AtomicU32::new(0);

#[spacetimedb::reducer]
pub fn count(_ctx: &ReducerContext) {
    log::info!("{}", CALLS.fetch_add(1, Ordering::Relaxed));
}

#[spacetimedb::view(accessor = first, public)]
fn first(ctx: &AnonymousViewContext) -> Option<Item> {
    ctx.db.item().id().find(1)
}
"#;

/// Publishes the module as `v1`, and gives the moments of the further steps. The view of `panics` and `spins` fails.
fn play(steps: &str) -> (Session, Vec<Rc<Moment>>) {
    let body = |new: &str| MODULE.replace("ctx.db.item().id().find(1)", new);
    let (panics, spins) = (body("panic!()"), body("while ctx.db.item().count() > 0 {}\nNone"));
    let modules = format!("[modules]\nv1 = '''{MODULE}'''\npanics = '''{panics}'''\nspins = '''{spins}'''");
    let scenario = Scenario::from_toml(&format!("steps = [{{ publish = 'v1' }}, {steps}]\n{modules}")).unwrap();
    let mut session = Session::new();
    let moments: Vec<_> = session.play_all(&scenario).collect();
    assert_eq!(moments[0].outcome.result, Verdict::Created, "{:?}", moments[0].outcome);
    (session, moments[1..].to_vec())
}

const READ: &str = "{ sql = 'SELECT * FROM first' }";

#[test]
fn a_step_that_would_give_too_many_bytes_has_no_verdict() {
    let fill = r#"#[spacetimedb::table(accessor = page, public)] pub struct Page { id: u8, text: String }
        #[spacetimedb::reducer] fn fill(ctx: &ReducerContext) {
            let text = "x".repeat(70 << 20);
            for id in 0..2 { ctx.db.page().insert(Page { id, text: text.clone() }); }
        }"#;
    let mut session = Session::new();
    session.define("v1", format!("{MODULE}{fill}").as_str().into());
    session.play(Action::publish("v1"));
    assert_eq!(session.play(Action::call("fill", "[]")).outcome.result, Verdict::Committed);
    assert!(session.play(Action::sql("SELECT * FROM page")).outcome.errors[0].contains("at most 128 MiB"));
    assert_eq!(session.play(Action::sql("SELECT id FROM page")).outcome.rows.len(), 2);
}

#[test]
fn what_a_refused_publish_leaves_half_migrated_has_no_verdict() {
    let mut session = Session::new();
    session.define("v1", MODULE.into());
    session.define("v2", MODULE.replace("name: String }", "#[index(btree)] name: String }").as_str().into());
    let mut results =
        |actions: Vec<Action>| Vec::from_iter(actions.into_iter().map(|it| session.play(it).outcome.result));
    let refused = results(vec![Action::publish("v1"), Action::DropView("first".into()), Action::publish("v2")]);
    assert_eq!(refused[2], Verdict::Rejected);
    let set = Action::call("set", r#"["tea", 1, false]"#);
    let harmed = vec![Action::sql("SELECT * FROM alarm"), set.clone(), Action::publish("v2")];
    assert_eq!(results(harmed), [Verdict::Unsupported; 3]);
    let spared = vec![Action::sql("SELECT * FROM item"), Action::call("count", "[]"), Action::Reconcile, set];
    assert!(results(spared).into_iter().all(Verdict::passed));
}

#[test]
fn the_javascript_runner_reports_the_outcome_of_a_view() {
    let (_, moments) = play(&format!(
        "{READ}, {{ runner = 'javascript' }}, {{ budget = 100000 }}, {{ publish = 'spins' }}, {{ publish = 'panics' }}"
    ));
    let start = "Views evaluation did not complete successfully during database update";
    assert_eq!(moments[3].outcome.errors, [format!("{start}: BudgetExceeded")]);
    assert_eq!(moments[4].outcome.errors, [format!("{start}: Failed(\"The instance encountered a fatal error.\")")]);
    assert_eq!(moments[4].report.stages.last(), Some(&Stage::Views));
}

#[test]
fn the_work_cap_gives_no_verdict_and_changes_nothing() {
    let (_, moments) = play(&format!("{READ}, {{ work_cap = 100000 }}, {{ publish = 'spins' }}"));
    let capped = &moments[2];
    assert_eq!(capped.outcome.result, Verdict::Unsupported);
    assert!(capped.outcome.errors[0].contains("within the budget"));
    assert_eq!(contents(&capped.after), contents(&capped.before));
}

#[test]
fn short_calls_that_are_slow_to_interpret_reach_the_work_cap_together() {
    let ticks = |body: &str| {
        let mut session = Session::new();
        session.define("v1", MODULE.replace(r#"log::info!("{}", alarm.name);"#, body).as_str().into());
        session.play(Action::publish("v1"));
        session.play(Action::call("set", r#"["tick", 1, true]"#));
        let play_with = |work_cap| {
            let mut server = session.server().clone();
            server.set_work_cap(work_cap);
            server.play(&Action::Advance(Duration::from_secs(100)))
        };
        let Played { outcome, report, .. } = play_with(u64::MAX);
        assert_eq!((outcome.result, report.calls.len()), (Verdict::Ok, 100));
        let fuel: u64 = report.calls.iter().map(|call| call.fuel).sum();
        play_with(fuel + fuel / 4).outcome.result
    };
    assert_eq!(ticks("let mut x = 1u32; for i in 0..999 { x = (x * 31 + i) % 9973; }"), Verdict::Ok);
    assert_eq!(ticks("(0..99).flat_map(|i| [i]).skip(1).peekable().last();"), Verdict::Unsupported);
}

#[test]
fn scheduled_reducers_fire_in_the_order_of_their_times() {
    let (_, moments) = play(
        r#"{ call = 'set', args = '["tick", 4, true]' }, { call = 'set', args = '["late", 9, false]' },
           { call = 'set', args = '["broken", 2, false]' }, { advance = '10s' }, { sql = 'SELECT name FROM alarm' },
           { sql = 'DELETE FROM alarm' }, { edit = 'alarm', delete = ['[1, {"Interval": [4000000]}, "tick"]'] },
           { advance = '1h' }"#,
    );
    assert_eq!(moments[3].outcome.result, Verdict::Ok);
    assert_eq!(moments[3].outcome.logs, ["Info: broken", "Info: tick", "Info: tick", "Info: late"]);
    assert_eq!(moments[4].outcome.rows, [["\"tick\""]]);
    assert_eq!(moments[5].outcome.errors, ["SQL writes to scheduled tables are not supported"]);
    assert!(moments[7].report.calls.is_empty());
}

#[test]
fn a_view_that_nobody_reads_for_ten_minutes_no_longer_fails_a_publish() {
    let last_result = |steps: &str| play(&format!("{steps}, {{ publish = 'panics' }}")).1.pop().unwrap().outcome.result;
    let subscribe = "{ subscribe = 'SELECT * FROM first' }, { advance = '1h' }";
    for (steps, result) in [
        (format!("{READ}, {{ advance = '9m' }}"), Verdict::ErrorExecutingMigration),
        (format!("{READ}, {{ advance = '10m' }}"), Verdict::UpdatePerformed),
        (format!("{READ}, {{ advance = '9m' }}, {READ}, {{ advance = '9m' }}"), Verdict::ErrorExecutingMigration),
        (subscribe.into(), Verdict::ErrorExecutingMigration),
        (format!("{subscribe}, {{ disconnect = 'owner' }}, {{ advance = '9m' }}"), Verdict::ErrorExecutingMigration),
        (format!("{subscribe}, {{ disconnect = 'owner' }}, {{ advance = '10m' }}"), Verdict::UpdatePerformed),
    ] {
        assert_eq!(last_result(&steps), result, "{steps}");
    }
}

#[test]
fn reconcile_repairs_each_kind_of_drift() {
    let renamed = r#"{ sql = "UPDATE st_view SET view_name = 'other'" }"#;
    for fault in ["{ drop_view = 'first' }", "{ sql = 'DELETE FROM st_view' }", renamed] {
        let (_, moments) = play(&format!("{READ}, {fault}, {{ reconcile = true }}, {READ}"));
        assert_eq!(moments[1].after.drift().lost, ["first"]);
        assert!(moments[2].after.drift().is_empty());
        assert_eq!(moments[3].outcome.rows, [["1"]]);
    }
}

#[test]
fn build_env_and_skip_init_shape_a_new_database() {
    let (_, moments) = play(
        "{ publish = 'v1', build_env = { UNREAD = '1' } },
         { publish = 'v1', delete_data = true, build_env = { REGION = 'north' } },
         { publish = 'v1', delete_data = true, skip_init = true }, { sql = 'SELECT * FROM item' }",
    );
    assert_eq!(moments[0].outcome.result, Verdict::NoUpdateNeeded);
    assert_eq!(moments[1].outcome.logs, ["Info: built for north"]);
    assert!(moments[2].report.calls.is_empty() && moments[3].outcome.rows.is_empty());
}

#[test]
fn an_edit_is_one_transaction_and_reaches_subscribers() {
    let (session, moments) = play(
        "{ subscribe = 'SELECT * FROM first' }, { edit = 'item', delete = ['[1]'], insert = ['[2]', '[true]'] },
         { edit = 'item', delete = ['[1]'], insert = ['[2]', '{\"id\": 3}'] }",
    );
    assert_eq!(moments[1].outcome.result, Verdict::Rejected);
    assert_eq!(moments[2].outcome.sent["owner"]["first"].delete, [["1"]]);
    let request =
        PageRequest { table: "item".into(), sort_by: Some(0), descending: true, limit: 1, ..Default::default() };
    let page = session.server().page(&request).unwrap();
    assert_eq!((page.rows, page.total), (vec![vec!["3".to_owned()]], 2));
}

#[test]
fn dry_runs_and_rewinding_leave_statics_as_they_were() {
    let (mut session, _) = play("{ call = 'count' }");
    let count = || Action::call("count", "[]");
    assert_eq!(session.dry_run(count()).outcome.logs, ["Info: 1"]);
    assert_eq!(session.play(count()).outcome.logs, ["Info: 1"]);
    session.rewind(1);
    assert_eq!(session.play(count()).outcome.logs, ["Info: 0"]);
}

#[test]
fn a_timeline_replays_from_its_scenario() {
    let (mut session, _) = play(READ);
    session.define("v1", MODULE.replace("find(1)", "find(2)").as_str().into());
    session.play(Action::publish("v1"));
    let scenario = Scenario::from_toml(&session.scenario().to_toml().unwrap()).unwrap();
    assert_eq!(scenario.modules.keys().collect::<Vec<_>>(), ["v1", "v1_2"]);
    let outcome = |moment: &Rc<Moment>| moment.outcome.clone();
    let replayed: Vec<_> = Session::new().play_all(&scenario).map(|moment| outcome(&moment)).collect();
    assert_eq!(replayed, session.timeline().map(outcome).collect::<Vec<_>>());
}

#[test]
fn the_example_in_the_manual_does_what_it_expects() {
    let manual = include_str!("../../../docs/scenarios.md");
    let example = manual.split("```").find_map(|block| block.strip_prefix("toml\n")).unwrap();
    let last = Session::new().play_all(&Scenario::from_toml(example).unwrap()).last().unwrap();
    assert_eq!(Some(last.outcome.result), last.step.expect);
    assert_eq!(last.outcome.logs, ["Panic: attempt to divide by zero"]);
}

#[test]
fn a_function_that_would_run_as_the_module_loads_has_no_verdict() {
    let publish = |function: &str| {
        let mut session = Session::new();
        session.define("v1", format!("{MODULE}{function}").as_str().into());
        session.play(Action::publish("v1")).outcome.result
    };
    assert_eq!(publish(r#"#[unsafe(no_mangle)] extern "C" fn __setup__(_: u32) -> i32 { 1 }"#), Verdict::Unsupported);
    assert_eq!(publish(r#"#[unsafe(export_name = "__preinit__1")] extern "C" fn early() {}"#), Verdict::Unsupported);
    assert_eq!(publish(r#"#[unsafe(no_mangle)] extern "C" fn helper() {}"#), Verdict::Created);
}
