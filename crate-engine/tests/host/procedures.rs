//! Procedures that make requests or sleep, which the recorder cannot answer or wait for.

use rehearsal_engine::host::{Outcome, Verdict};
use rehearsal_engine::scenario::{Scenario, Session};

const MODULE: &str = r#"
use spacetimedb::{ProcedureContext, ReducerContext, ScheduleAt, Table, procedure, reducer, table};
use std::time::Duration;

#[table(accessor = poll, scheduled(refresh))]
pub struct Poll { #[primary_key] #[auto_inc] id: u64, scheduled_at: ScheduleAt }

#[table(accessor = rate, public)]
pub struct Rate { text: String }

#[reducer]
pub fn start(ctx: &ReducerContext) {
    ctx.db.poll().insert(Poll { id: 0, scheduled_at: Duration::from_secs(60).into() });
}

#[procedure]
pub fn refresh(ctx: &mut ProcedureContext, _poll: Poll) {
    let text = fetch(ctx);
    ctx.with_tx(|tx| { tx.db.rate().insert(Rate { text: text.clone() }); });
}

#[procedure]
pub fn fetch(ctx: &mut ProcedureContext) -> String {
    match ctx.http.get("https://rates.example/eur?key=hunter2") {
        Ok(response) => {
            let kind = response.headers().get("content-type").map(|it| it.to_str().unwrap().to_string());
            format!("{} {} {}", response.status().as_u16(), kind.unwrap_or_default(), response.into_body().into_string_lossy())
        }
        Err(error) => error.to_string(),
    }
}

#[procedure]
pub fn nap(ctx: &mut ProcedureContext, seconds: u64) {
    ctx.sleep_until(ctx.timestamp + Duration::from_secs(seconds));
}
"#;

fn last(steps: &str) -> Outcome {
    let text = format!("steps = [{{ publish = \"v1\" }}, {steps}]\nmodules.v1 = '''{MODULE}'''");
    let scenario = Scenario::from_toml(&text).unwrap();
    assert_eq!(Scenario::from_toml(&scenario.to_toml().unwrap()).as_ref(), Ok(&scenario));
    Session::new().play_all(&scenario).last().unwrap().outcome.clone()
}

#[test]
fn a_request_gets_the_reply_that_the_scenario_supplies() {
    let reply = r#"{ reply = "https://rates.example/*", status = 201, headers = { Content-Type = "text/plain" }, body = "1.08" }"#;
    assert_eq!(last(&format!(r#"{reply}, {{ procedure = "fetch" }}"#)).rows, [[r#""201 text/plain 1.08""#]]);
}

#[test]
fn a_request_without_a_reply_is_unsupported() {
    let outcome = last(r#"{ procedure = "fetch" }"#);
    assert_eq!(outcome.result, Verdict::Unsupported);
    assert!(
        outcome.errors[0].contains(r#"{ reply = "https://rates.example/*" }"#)
            && !outcome.errors[0].contains("hunter2")
    );
}

#[test]
fn a_scheduled_procedure_gets_the_reply_that_stands_when_it_runs() {
    let steps = r#"{ call = "start" }, { reply = "*", body = "1.08" }, { advance = "90s" },
                   { reply = "*", error = "timed out" }, { advance = "60s" }, { sql = "SELECT * FROM rate" }"#;
    assert_eq!(last(steps).rows, [[r#""200  1.08""#], [r#""timed out""#]]);
}

#[test]
fn a_sleep_past_a_timer_is_unsupported_since_the_two_would_interleave() {
    let nap =
        |seconds: u32| last(&format!(r#"{{ call = "start" }}, {{ procedure = "nap", args = "[{seconds}]" }}"#)).result;
    assert_eq!([nap(59), nap(61)], [Verdict::Ok, Verdict::Unsupported]);
}
