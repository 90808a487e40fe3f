//! Compiled modules: what no recording of the server can show.

use rehearsal_engine::explain::diagnose;
use rehearsal_engine::host::{Action, Verdict};
use rehearsal_engine::program::{Artifact, Source};
use rehearsal_engine::scenario::{Scenario, Session};

const MISUSE: &str = include_str!("../../../conformance/binaries/misused-host.toml");
const LEADERBOARD: &[u8] = include_bytes!("../../../static/examples/production-size.wasm");

fn running(module: Artifact) -> Session {
    let mut session = Session::new();
    session.define("v1", module);
    assert_eq!(session.play(Action::publish("v1")).outcome.result, Verdict::Created);
    session
}

fn misuser() -> Session {
    running(Scenario::from_toml(MISUSE).unwrap().modules.remove("v1").unwrap())
}

/// A module whose one reducer, `go`, has this body, and can call `$sink` and `$log`.
fn with_reducer(items: &str, body: &str) -> Artifact {
    let text = format!(
        r#"(module
             (import "spacetime_10.0" "bytes_sink_write" (func $sink (param i32 i32 i32) (result i32)))
             (import "spacetime_10.0" "console_log" (func $log (param i32 i32 i32 i32 i32 i32 i32 i32)))
             (memory (export "memory") 1)
             (data (i32.const 8) "\1f\00\00\00\02\01\00\00\00\03\01\00\00\00\02\00\00\00go\00\00\00\00\01\02\00\00\00\00\04")
             (data (i32.const 64) "src/lib.rsno luck")
             (func (export "__describe_module__") (param i32) (drop (call $sink (local.get 0) (i32.const 12) (i32.const 8))))
             (func $entry (export "__call_reducer__") (param i32 i64 i64 i64 i64 i64 i64 i64 i32 i32) (result i32) {body} i32.const 0)
             {items})"#
    );
    Artifact::Binary(wat::parse_str(text).unwrap().into())
}

#[test]
fn a_dry_run_and_a_rewind_leave_the_instance_as_it_was() {
    let (mut session, count) = (misuser(), || Action::call("counts", "[]"));
    assert_eq!(session.play(count()).outcome.logs, ["Info: 12"]);
    for _ in 0..2 {
        assert_eq!(session.dry_run(count()).outcome.logs, ["Info: 23"]);
    }
    assert_eq!(session.dry_run(Action::call("null_row", "[]")).outcome.result, Verdict::Failed);
    assert_eq!(session.play(count()).outcome.logs, ["Info: 23"]);
    session.rewind(2);
    assert_eq!(session.play(count()).outcome.logs, ["Info: 23"]);
}

#[test]
fn a_reducer_that_is_scheduled_at_once_runs_after_its_caller() {
    let outcome = &misuser().play(Action::call("schedules", "[]")).outcome;
    assert_eq!((outcome.result, &outcome.logs[..]), (Verdict::Committed, &["Info: 12".to_owned()][..]));
}

#[test]
fn the_work_cap_does_not_stop_a_binary() {
    let mut session = misuser();
    session.play(Action::WorkCap(10));
    session.play(Action::Budget(50_000_000));
    let outcome = &session.play(Action::call("spins", "[]")).outcome;
    assert_eq!((outcome.result, outcome.fuel[0].1), (Verdict::BudgetExceeded, 50_000_000));
}

#[test]
fn a_panic_has_its_message_its_place_and_a_demangled_stack() {
    let panic = "(call $log (i32.const 101) (i32.const 0) (i32.const 0) (i32.const 64) (i32.const 10) (i32.const 7) (i32.const 74) (i32.const 7))";
    let items = format!(
        "(func $_ZN4core9panicking9panic_fmt17h35b69efa360d40d4E {panic} unreachable)
         (func $_ZN4game4roll17h35b69efa360d40d4E (call $_ZN4core9panicking9panic_fmt17h35b69efa360d40d4E))
         (func $_ZN4game4playEv (call $_ZN4game4roll17h35b69efa360d40d4E))"
    );
    let moment = running(with_reducer(&items, "(call $_ZN4game4playEv)")).play(Action::call("go", "[]"));
    let diagnosis = diagnose(&moment).remove(0);
    assert!(diagnosis.message.contains("panicked: no luck"), "{}", diagnosis.message);
    assert_eq!(diagnosis.at.as_deref(), Some("src/lib.rs:7"));
    let stack = diagnosis.evidence.iter().filter(|fact| ["In", "Called from"].contains(&&*fact.label));
    assert_eq!(Vec::from_iter(stack.map(|fact| &*fact.text)), ["`game::roll`", "`game::play()`", "`entry`"]);
}

#[test]
fn exhausted_fuel_names_the_costliest_function_and_a_budget_that_would_do() {
    let steps =
        r#"steps = [{ generate = "player", rows = 2000 }, { budget = 5_000_000 }, { sql = "SELECT * FROM podium" }]"#;
    let mut session = running(Artifact::Binary(LEADERBOARD.into()));
    let moment = session.play_all(&Scenario::from_toml(steps).unwrap()).last().unwrap();
    let diagnosis = diagnose(&moment).remove(0);
    let costliest = diagnosis.evidence.iter().find(|fact| fact.label.starts_with("Spent in")).unwrap();
    assert_eq!((&*diagnosis.code, &*costliest.label), ("over-budget", "Spent in `leaderboard::rank_among`"));
    assert!(diagnosis.fixes[0].title.starts_with("Raise the budget"));
}

#[test]
fn headroom_finds_where_a_binary_exhausts_the_real_budget() {
    use rehearsal_engine::probe::{HeadroomRequest, headroom};
    let session = running(Artifact::Binary(LEADERBOARD.into()));
    let found = headroom(&session, &HeadroomRequest { view: "podium".into(), ..HeadroomRequest::default() }).unwrap();
    assert!(
        (1.9..2.1).contains(&found.exponent) && (50_000..200_000).contains(&found.exhausted_at.unwrap()),
        "{found:?}"
    );
}

#[test]
fn a_module_cannot_make_the_host_hold_without_end() {
    let flood = "(drop (memory.grow (i32.const 1000))) (i32.store (i32.const 4) (i32.const 60000000))
                 (loop $again (drop (call $sink (local.get 9) (i32.const 8) (i32.const 4))) (br $again))";
    let outcome = &running(with_reducer("", flood)).play(Action::call("go", "[]")).outcome;
    assert_eq!(outcome.errors, ["one call can hand over at most 1 GiB here"]);
}

#[test]
fn state_that_cannot_be_copied_is_unsupported() {
    let mut session = Session::new();
    session.define("v1", with_reducer("(table 1 funcref)", "(table.set (i32.const 0) (ref.null func))"));
    assert_eq!(session.play(Action::publish("v1")).outcome.result, Verdict::Unsupported);
}

#[test]
fn a_scenario_keeps_a_binary_whole() {
    let scenario = running(Artifact::Binary(LEADERBOARD.into())).scenario();
    assert_eq!(Scenario::from_toml(&scenario.to_toml().unwrap()), Ok(scenario));
    assert!(matches!(Artifact::from(Source::from_iter([("lost.wasm", "")])), Artifact::Source(_)));
}
