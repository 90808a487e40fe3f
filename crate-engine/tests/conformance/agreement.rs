//! Whether the engine agrees with a recording, by the rules of `conformance/check`. It runs on any target.

use rehearsal_engine::host::Verdict;
use rehearsal_engine::scenario::{Scenario, Session};
use serde_json::Value;

const EXACT: [&str; 5] = ["result", "steps", "breaks_clients", "columns", "logs"];
const UNORDERED: [&str; 2] = ["rows", "disconnected"];
/// The cases in this folder turn on what only the real build shows, so a step of theirs may be `Unsupported`.
const BEYOND_SOURCE: &str = "builds";
/// The modules in this folder are the very binaries that were recorded, so their fuel and messages are exact.
const BINARIES: &str = "binaries";

/// Plays a scenario of the given folder, and describes the first step that differs from its recording.
///
/// If none does, it gives the messages that are Rehearsal's own: those that need not be the recorded ones, and are not.
pub fn check(folder: &str, scenario: &str, recording: &str) -> Result<String, String> {
    let scenario = Scenario::from_toml(scenario).map_err(|error| error.to_string())?;
    let recording: Vec<Value> = serde_json::from_str(recording).map_err(|error| error.to_string())?;
    if recording.len() != scenario.steps.len() {
        return Err(format!("{} outcomes are recorded for {} steps", recording.len(), scenario.steps.len()));
    }
    let (mut session, mut own_words) = (Session::new(), String::new());
    for (number, (want, moment)) in (1..).zip(recording.iter().zip(session.play_all(&scenario))) {
        if folder == BEYOND_SOURCE && moment.outcome.result == Verdict::Unsupported {
            // The two databases may differ from here on, so the later steps show nothing.
            println!("step {number} is unsupported, as {folder}/ allows: {}", moment.outcome.errors.join(" "));
            return Ok(own_words);
        }
        if let Some(text) =
            want["info"]["plan_text"].as_str().filter(|text| Some(*text) != moment.report.plan_text.as_deref())
        {
            let got = moment.report.plan_text.as_deref().unwrap_or_default();
            return Err(format!("step {number}: the plan's text\nwant\n{text}\ngot\n{got}"));
        }
        let got = serde_json::to_value(&moment.outcome).map_err(|error| error.to_string())?;
        if folder == BINARIES
            && (want["info"]["fuel"] != got["fuel"] || (want["errors"].is_array() && want["errors"] != got["errors"]))
        {
            return Err(format!("step {number} is not exact\nwant {want}\n got {got}"));
        }
        if let Some(key) = difference(want, &got) {
            let (action, errors) = (&moment.step.action, &got["errors"]);
            return Err(format!(
                "step {number}, {action:?}: {key}\nwant {}\n got {}\nerrors {errors}",
                want[key], got[key]
            ));
        }
        if want["info"]["errors"].is_array() && messages(&want["info"]) != messages(&got) {
            own_words.extend(moment.outcome.errors.iter().map(|error| format!("step {number}: {error}\n")));
        }
    }
    Ok(own_words)
}

/// The first key on which two outcomes differ.
fn difference(want: &Value, got: &Value) -> Option<&'static str> {
    let info = &want["info"];
    let checked = |key: &str| !items(&info["unchecked"]).contains(&key.into());
    let same_set = |key: &str| sorted(items(&want[key])) == sorted(items(&got[key]));
    // Where the server's message shows its internals, any message will do.
    let errors_agree = match info["errors"] {
        Value::Null => messages(want) == messages(got),
        _ => !items(&got["errors"]).is_empty(),
    };
    let place_agrees = want["at"].is_null() || items(&want["at"]).contains(&got["at"][0]);

    (EXACT.into_iter().find(|key| checked(key) && want[key] != got[key]))
        .or(UNORDERED.into_iter().find(|key| !same_set(key)))
        .or((!errors_agree).then_some("errors"))
        .or((!place_agrees).then_some("at"))
        .or((rows_sent(&want["sent"]) != rows_sent(&got["sent"])).then_some("sent"))
}

/// An outcome's errors, without what belongs to one run or one binary: the number of a task, and a backtrace.
fn messages(outcome: &Value) -> Vec<&str> {
    fn lasting(error: &str) -> &str {
        let error = error.find("panicked with message").map_or(error, |start| &error[start..]);
        error.split_once(" at wasm backtrace:").map_or(error, |(opening, _)| opening)
    }
    let mut messages: Vec<_> = items(&outcome["errors"]).iter().filter_map(Value::as_str).map(lasting).collect();
    messages.sort_unstable();
    messages
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn sorted(items: &[Value]) -> Vec<String> {
    let mut texts: Vec<_> = items.iter().map(Value::to_string).collect();
    texts.sort();
    texts
}

/// Every row that was sent, with its client, table and side.
fn rows_sent(sent: &Value) -> Vec<String> {
    fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
        object.as_object().into_iter().flatten()
    }
    let mut all = Vec::new();
    for (client, tables) in entries(sent) {
        for (table, sides) in entries(tables) {
            for (side, rows) in entries(sides) {
                all.extend(items(rows).iter().map(|row| format!("{client} {table} {side} {row}")));
            }
        }
    }
    all.sort();
    all
}
