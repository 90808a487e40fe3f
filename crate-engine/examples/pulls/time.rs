//! A million rows, beside the time that the host takes to answer for them. The case is conformance/pulls/crowd.toml.

use crate::front::MICROS_SENDING;
use crate::host::Case;
use crate::{Rig, locked};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub fn time(rig: &Rig, path: &Path) -> Result<()> {
    let Case { steps, modules } = Case::read(path)?;
    rig.host().play(&steps[0], &modules)?;
    println!("with no rows");
    pull_and_load(rig)?;
    std::fs::remove_dir_all(rig.snapshot())?;
    let grown = rig.host().play(&json!({ "call": "grow", "args": "[1000000]" }), &modules)?;
    ensure!(grown["result"] == "Committed", "{grown}");
    println!("with a million rows");
    pull_and_load(rig)
}

fn pull_and_load(rig: &Rig) -> Result<()> {
    let (serving, started) = (Arc::new(Mutex::new(Duration::ZERO)), Instant::now());
    let clock = serving.clone();
    let pulled = rig.pull("owner", &[], move |host, request, token| {
        let started = Instant::now();
        host.answer(request, token).inspect(|_| *locked(&clock) += started.elapsed())
    })?;
    ensure!(pulled.status.success(), "{}", String::from_utf8_lossy(&pulled.stderr));
    let (whole, making) = (started.elapsed(), *locked(&serving));
    let sending = Duration::from_micros(MICROS_SENDING.swap(0, Ordering::Relaxed));
    println!(
        "the host makes its answers in {making:.2?} and sends them in {sending:.2?}, and the whole pull takes {whole:.2?}"
    );

    let started = Instant::now();
    let loaded = rig.command(&rig.rehearse).args(["drift", "--from"]).arg(rig.snapshot()).status()?;
    ensure!(loaded.success(), "the snapshot does not load");
    println!("loading takes {:.2?}, with compiling the module", started.elapsed());
    Ok(())
}
