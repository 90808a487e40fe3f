//! What is promised of diagnoses, checked at every step of a case. Each fix is applied as a user would apply it.

use rehearsal_engine::explain::{Diagnosis, Fix, Severity, diagnose};
use rehearsal_engine::host::{Action, Cause, Verdict};
use rehearsal_engine::scenario::{Moment, Scenario, Session};
use serde_json::Value;

const MANUAL: &str = include_str!("../../../docs/errors.md");
/// No plan gets past these faults. The server takes no module with the last three, and an event table holds no rows.
const WITHOUT_A_WAY_THROUGH: [&str; 4] = ["event-flag-changed", "name-taken", "recursive-type", "server-crash"];

pub fn check(scenario: &str, recording: &str) -> Result<(), String> {
    let scenario = Scenario::from_toml(scenario).map_err(|error| error.to_string())?;
    let recording: Vec<Value> = serde_json::from_str(recording).map_err(|error| error.to_string())?;
    let mut session = Session::new();
    scenario.modules.iter().for_each(|(name, source)| session.define(name, source.clone()));
    for (number, (step, recorded)) in (1..).zip(scenario.steps.iter().zip(&recording)) {
        let before = session.clone();
        let moment = session.play(step.clone());
        check_step(&before, &moment, recorded).map_err(|fault| format!("step {number}: {fault}"))?;
    }
    Ok(())
}

fn check_step(before: &Session, moment: &Moment, recorded: &Value) -> Result<(), String> {
    let diagnoses = diagnose(moment);
    if matches!(moment.step.action, Action::Publish(_)) && !moment.outcome.result.passed() {
        let cause = diagnoses.first().filter(|first| first.severity == Severity::Error && first.code != "refused");
        let cause = cause.ok_or("the failed publish is not explained")?;
        let has_panicked = moment.outcome.logs.last().is_some_and(|line| line.starts_with("Panic"));
        let logged = recorded["info"]["log_places"].as_array().and_then(|places| places.last()?.as_str());
        // The recording has no place for a panic inside std or the SDK, such as that of `Timestamp::now()`.
        if has_panicked
            && logged.is_some()
            && moment.outcome.result == Verdict::ErrorExecutingMigration
            && cause.at.as_deref() != logged
        {
            return Err(format!("the panic is placed at {:?}, and the server logged {logged:?}", cause.at));
        }
    }
    let is_about_tables = matches!(moment.evidence.cause, Some(Cause::Refused(_) | Cause::Migration(_)));
    let keeps_rows = |fix: &Fix| fix.keeps_rows && fix.is_way_through();
    if let Some(cause) = diagnoses.first().filter(|cause| is_about_tables && !cause.fixes.iter().any(keeps_rows))
        && diagnoses.iter().all(|it| !WITHOUT_A_WAY_THROUGH.contains(&&*it.code))
    {
        return Err(format!("no fix of {} keeps the rows", cause.code));
    }
    for diagnosis in &diagnoses {
        if !MANUAL.lines().any(|line| line.strip_prefix("### ") == Some(&diagnosis.code)) {
            return Err(format!("docs/errors.md has no entry for {}", diagnosis.code));
        }
        for fix in &diagnosis.fixes {
            let twins = diagnoses.iter().filter(|other| other.message == diagnosis.message).count();
            apply(before.clone(), diagnosis, twins, fix).map_err(|fault| format!("\"{}\" {fault}", fix.title))?;
        }
    }
    Ok(())
}

/// `twins` is how many of the step's diagnoses have this one's message.
fn apply(mut session: Session, diagnosis: &Diagnosis, twins: usize, fix: &Fix) -> Result<(), String> {
    let mut played = fix.play_on(&mut session);
    if fix.plan.as_ref().is_some_and(|plan| !plan.gaps.is_empty()) {
        return played[0].outcome.result.passed().then_some(()).ok_or("does not get as far as its conversion".into());
    }
    let retried = played.pop().ok_or("has no steps")?;
    if !played.iter().all(|moment| moment.outcome.result.passed()) {
        return Err("fails before its last step".into());
    }
    let left = diagnose(&retried);
    let admits_failure = fix.costs.iter().any(|cost| cost.starts_with("Another failure remains"));
    if retried.outcome.result != fix.result {
        Err(format!("promises {} and gives {}", fix.result, retried.outcome.result))
    } else if left.iter().filter(|other| other.message == diagnosis.message).count() >= twins {
        Err("leaves its diagnosis standing".into())
    } else if !fix.result.passed() && !admits_failure {
        Err("does not say that the step still fails".into())
    } else {
        Ok(())
    }
}
