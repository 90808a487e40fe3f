//! Fuel is an estimate, so it is judged over all the recordings at once.

use super::Case;
use libtest_mimic::Failed;
use rehearsal_engine::scenario::{Scenario, Session};
use serde_json::Value;
use std::collections::BTreeMap;

/// Below this, a call's fuel is mostly the bindings' overhead.
const LEAST_FUEL: f64 = 10_000.0;
const SUCCESSES: &[&str] =
    &["Created", "NoUpdateNeeded", "UpdatePerformed", "UpdatePerformedWithClientDisconnect", "Committed", "Ok"];

/// Each function's fuel in one step.
fn totals(calls: &Value) -> BTreeMap<&str, f64> {
    let mut totals = BTreeMap::new();
    for call in calls.as_array().into_iter().flatten() {
        *totals.entry(call[0].as_str().unwrap()).or_default() += call[1].as_f64().unwrap();
    }
    totals
}

fn judged(recorded: &Value) -> BTreeMap<&str, f64> {
    let mut real = totals(&recorded["info"]["fuel"]);
    real.retain(|_, fuel| *fuel >= LEAST_FUEL && SUCCESSES.iter().any(|success| recorded["result"] == *success));
    real
}

pub fn check(cases: &[Case]) -> Result<(), Failed> {
    let (mut count, mut misses) = (0, Vec::new());
    for case in cases {
        let recording: Vec<Value> = serde_json::from_str(&case.recording)?;
        if recording.iter().all(|recorded| judged(recorded).is_empty()) {
            continue;
        }
        let scenario = Scenario::from_toml(&case.scenario)?;
        for (moment, recorded) in Session::new().play_all(&scenario).zip(&recording) {
            let ours = serde_json::to_value(&moment.outcome.fuel)?;
            for (function, real) in judged(recorded) {
                let ratio = totals(&ours).get(function).map_or(0.0, |fuel| fuel / real);
                count += 1;
                if !(0.5..=2.0).contains(&ratio) {
                    misses.push(format!("{} {function}: {ratio:.2}", case.name));
                }
            }
        }
    }
    println!("fuel is within 2x on {} of {count} calls; not on {misses:#?}", count - misses.len());
    assert!(count > 0 && misses.len() * 10 <= count);
    Ok(())
}
