//! Holds the verdict on a snapshot against what the real host then does.

use crate::Rig;
use crate::host::{Case, Host};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

const WRONG: &str = "wrong";

pub fn compare(rig: &Rig, cases: &[PathBuf]) -> Result<()> {
    let mut tally = BTreeMap::<String, u32>::new();
    for path in cases {
        let Case { steps, modules } = Case::read(path)?;
        let (mut exists, mut budget) = (false, None);
        for (number, step) in (1..).zip(&steps) {
            let is_update = exists && step["delete_data"] != true;
            let binary = step["publish"].as_str().and_then(|name| modules[name].as_str()).filter(|_| is_update);
            let answer = binary.map(|binary| check(rig, step, binary, budget)).transpose()?;
            let real = rig.host().play(step, &modules)?;
            exists = real["result"] == "Created" || is_update;
            budget = step["budget"].as_u64().or(budget);
            if let Some(answer) = answer {
                let (finding, result) = (judge(&answer, &real), real["result"].as_str().unwrap_or_default());
                let detail = if finding == "agrees" { String::new() } else { summary(&answer) };
                println!("{} step {number}: {finding}: {result} {detail}", path.display());
                *tally.entry(format!("{finding}: {result}")).or_default() += 1;
            }
        }
        rig.host().delete_database()?;
    }
    tally.iter().for_each(|(finding, count)| println!("{count:>5}  {finding}"));
    ensure!(!tally.keys().any(|finding| finding.starts_with(WRONG)), "a verdict was wrong");
    Ok(())
}

fn check(rig: &Rig, step: &Value, binary: &str, budget: Option<u64>) -> Result<Value> {
    let pulled = rig.pull("owner", &[], Host::answer)?;
    if !pulled.status.success() {
        return Ok(serde_json::json!({ "error": String::from_utf8_lossy(&pulled.stderr) }));
    }
    let mut command = rig.command(&rig.rehearse);
    command.args(["check", "--json", "--show-secrets", "--to", binary, "--from"]).arg(rig.snapshot());
    command.args((step["break_clients"] == true).then_some("--break-clients"));
    command.args(budget.map(|fuel| format!("--budget={fuel}")));
    command.arg("--to-env").arg(environment_after(rig, step)?);
    serde_json::from_slice(&command.output()?.stdout).context("the check gave no answer")
}

/// Writes the environment that a publish asks for to a file.
fn environment_after(rig: &Rig, step: &Value) -> Result<PathBuf> {
    let manifest: Value = serde_json::from_slice(&fs::read(rig.snapshot().join("snapshot.json"))?)?;
    let is_unset = |key: &str| step["unset_env"].as_array().is_some_and(|keys| keys.iter().any(|it| it == key));
    let stored = manifest["database"]["environment"].as_object().into_iter().flatten();
    let kept = stored.filter(|(key, _)| step["replace_env"] != true && !is_unset(key));
    let values: BTreeMap<_, _> = kept.chain(step["env"].as_object().into_iter().flatten()).collect();
    let path = rig.folder.path().join("next.env");
    fs::write(&path, String::from_iter(values.iter().map(|(key, value)| format!("{key}={value}\n"))))?;
    Ok(path)
}

fn judge(answer: &Value, real: &Value) -> &'static str {
    let passes =
        |outcome: &Value| outcome["result"].as_str().is_some_and(|it| it.starts_with("Update") || it.starts_with("No"));
    let is_about_views =
        answer["publish"]["errors"][0].as_str().is_some_and(|it| it.to_lowercase().contains("evaluat"));
    match answer["verdict"].as_str() {
        None => "no verdict",
        Some("cannot_tell") => "cannot tell",
        Some(verdict) if answer["publish"]["result"] == real["result"] && (verdict == "will_pass") == passes(real) => {
            "agrees"
        }
        // The server does not tell who holds a view, so Rehearsal takes it that everyone does.
        Some("will_fail") if is_about_views && passes(real) => "fails for a reader who does not hold the view",
        Some(_) => WRONG,
    }
}

fn summary(answer: &Value) -> String {
    let parts = [&answer["error"], &answer["publish"]["result"], &answer["publish"]["errors"], &answer["doubts"]];
    Vec::from_iter(parts.iter().filter(|part| !part.is_null()).map(ToString::to_string)).join(" ")
}
