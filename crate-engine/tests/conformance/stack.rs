//! The size of a frame is an estimate, so Rehearsal must give up before any call that overflowed the server's stack.

use libtest_mimic::Failed;
use rehearsal_engine::host::{Action, Verdict};
use rehearsal_engine::scenario::{Scenario, Session};
use serde_json::Value;
use std::collections::BTreeMap;

const SCENARIO: &str = include_str!("../../../conformance/builds/stack-by-depth.toml");
const RECORDING: &str = include_str!("../../../conformance/builds/stack-by-depth.expected.json");
/// Each reducer is called ever deeper, by a quarter at a time. Four such steps are a factor of 2.4.
const LEAST_STEPS_OF_MARGIN: usize = 4;

/// How many of one reducer's calls passed.
#[derive(Debug, Default)]
struct Passes {
    here: usize,
    on_the_server: usize,
}

pub fn check() -> Result<(), Failed> {
    let (scenario, recording) = (Scenario::from_toml(SCENARIO)?, serde_json::from_str::<Vec<Value>>(RECORDING)?);
    let mut reducers = BTreeMap::<String, Passes>::new();
    for (moment, recorded) in Session::new().play_all(&scenario).zip(&recording) {
        let Action::Call { reducer, .. } = &moment.step.action else { continue };
        let passes = reducers.entry(reducer.to_string()).or_default();
        passes.here += usize::from(moment.outcome.result != Verdict::Unsupported);
        passes.on_the_server += usize::from(recorded["result"] == "Committed");
    }
    println!("{reducers:#?}");
    assert!(!reducers.is_empty());
    reducers.retain(|_, passes| passes.here + LEAST_STEPS_OF_MARGIN > passes.on_the_server);
    if reducers.is_empty() { Ok(()) } else { Err(format!("too near the server's limit: {reducers:#?}").into()) }
}
