//! Fuel is an estimate, so it is judged over all the recordings at once: it must be close on most calls, and within the
//! program's stated band on every one.

use super::Case;
use libtest_mimic::Failed;
use rehearsal_engine::scenario::{Scenario, Session};
use serde_json::Value;
use std::collections::BTreeMap;

/// Below this, a call's fuel is mostly the bindings' overhead.
const LEAST_FUEL: f64 = 10_000.0;
/// How many calls are printed from each end of the band.
const SHOWN: usize = 20;

/// What one function spent in one step.
struct Sample {
    place: String,
    real: f64,
    estimate: f64,
}

impl Sample {
    fn ratio(&self) -> f64 {
        self.real / self.estimate
    }
}

impl std::fmt::Debug for Sample {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.2}: {} spent {} for an estimate of {}", self.ratio(), self.place, self.real, self.estimate)
    }
}

/// Each function's fuel in one step.
fn totals(calls: &Value) -> BTreeMap<&str, f64> {
    let mut totals = BTreeMap::new();
    for call in calls.as_array().into_iter().flatten() {
        *totals.entry(call[0].as_str().unwrap()).or_default() += call[1].as_f64().unwrap();
    }
    totals
}

/// A step that fails may stop anywhere, and one that runs out spends exactly the budget, so only those that pass count.
fn samples(case: &Case) -> Result<Vec<Sample>, Failed> {
    let recording: Vec<Value> = serde_json::from_str(&case.recording)?;
    if recording.iter().all(|recorded| totals(&recorded["info"]["fuel"]).is_empty()) {
        return Ok(Vec::new());
    }
    let (scenario, mut session, mut samples) = (Scenario::from_toml(&case.scenario)?, Session::new(), Vec::new());
    for (number, (moment, recorded)) in (1..).zip(session.play_all(&scenario).zip(&recording)) {
        if moment.outcome.result.to_string() != recorded["result"] {
            break;
        }
        let estimates = serde_json::to_value(&moment.outcome.fuel)?;
        let estimates = totals(&estimates);
        for (function, real) in totals(&recorded["info"]["fuel"]).into_iter().filter(|_| moment.outcome.result.passed())
        {
            let place = format!("{} step {number} `{function}`", case.name);
            samples.push(Sample { place, real, estimate: estimates.get(function).copied().unwrap_or(0.0) });
        }
    }
    Ok(samples)
}

pub fn check(cases: &[Case]) -> Result<(), Failed> {
    let mut all = Vec::new();
    for case in cases {
        all.extend(samples(case)?);
    }
    all.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    println!("real fuel over the estimate, in {} calls", all.len());
    println!("lowest: {:#?}\nhighest: {:#?}", &all[..SHOWN], &all[all.len() - SHOWN..]);

    let large: Vec<_> = all.iter().filter(|sample| sample.real >= LEAST_FUEL).collect();
    let close = large.iter().filter(|sample| (0.5..=2.0).contains(&sample.ratio())).count();
    println!("fuel is within 2x on {close} of the {} calls that spent {LEAST_FUEL} or more", large.len());
    assert!(close * 10 >= large.len() * 9);

    let build = rehearsal_engine::languages().build(&"use spacetimedb::*;".into(), &Default::default());
    let band = build.program.map_err(|failure| format!("{failure:?}"))?.fuel_band();
    // The cases in `builds/` include work that the optimizer removes, of which any estimate is too high.
    let is_too_high = |sample: &Sample| sample.ratio() < band.least && !sample.place.starts_with("builds/");
    all.retain(|sample| sample.ratio() > band.most || is_too_high(sample));
    if all.is_empty() { Ok(()) } else { Err(format!("outside {band:?}: {all:#?}").into()) }
}
