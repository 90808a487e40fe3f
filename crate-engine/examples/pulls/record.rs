//! Records some pulls of conformance/pulls/shop.toml.

use crate::front::{Part, Recording, Reply, Request};
use crate::host::Case;
use crate::{Rig, locked};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::{Arc, Mutex};

pub fn record(rig: &Rig, path: &Path) -> Result<()> {
    let Case { steps, modules } = Case::read(path)?;
    let churn = steps.iter().position(|step| step["call"] == "churn").context("this is another case")?;
    let play = |step: &Value| rig.host().play(step, &modules);
    let recording = Arc::new(Mutex::new(Recording::default()));
    // `interruption` is played once the module's tables have been read, and before the catalog is.
    let pull = |name: &'static str, token: &str, options: &[&str], mut interruption: Option<Value>| {
        let (recording, modules) = (recording.clone(), modules.clone());
        rig.pull(token, options, move |host, request, token| {
            let is_due = matches!(request, Request::Socket(text) if text.contains("st_client"));
            interruption.take_if(|_| is_due).map(|step| host.play(&step, &modules)).transpose()?;
            let reply = host.answer(request, token)?;
            let Recording { pulls, parts } = &mut *locked(&recording);
            let mut number = |bytes: &Vec<u8>| {
                let known = parts.iter().position(|Part(earlier)| earlier == bytes);
                parts.extend(known.is_none().then(|| Part(bytes.clone())));
                known.unwrap_or(parts.len() - 1)
            };
            if let Reply::Parts(sent) = &reply {
                pulls.entry(name.into()).or_default().push((request.clone(), sent.iter().map(&mut number).collect()));
            }
            Ok(reply)
        })
    };

    steps[..churn].iter().try_for_each(|step| play(step).map(drop))?;
    pull("busy", "owner", &[], Some(steps[churn].clone()))?;
    pull("stranger", "ada", &[], None)?;
    pull("sampled", "owner", &["--sample", "3"], None)?;
    pull("skipped", "owner", &["--skip", "player"], None)?;
    play(&json!({ "sql": "UPDATE st_view SET view_name = 'mislaid'" }))?;
    pull("renamed", "owner", &[], None)?;
    play(&json!({ "sql": "UPDATE st_view SET view_name = 'rate'" }))?;
    pull("published", "owner", &[], Some(json!({ "publish": "passes" })))?;
    play(&json!({ "publish": "v1" }))?;
    play(&json!({ "drop_view": "rate" }))?;
    pull("dropped", "owner", &[], None)?;
    println!("{}", serde_json::to_string_pretty(&*locked(&recording))?);
    Ok(())
}
