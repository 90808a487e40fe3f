//! Finds the way through each refused publish of some scenarios, and writes each plan as a scenario for the real host.
//!
//! `cargo run --example plans -- OUT conformance/migrate/*.toml`.

use anyhow::{Context, Result};
use rehearsal_engine::explain::{Explained, rehearsal_of};
use rehearsal_engine::host::{Action, Cause};
use rehearsal_engine::scenario::{Scenario, Session};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<()> {
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    let (out, blank, mut tally) = (paths.next().context("name a folder to write")?, Session::new(), BTreeMap::new());
    fs::create_dir_all(&out)?;
    for path in paths {
        let (scenario, mut session) = (Scenario::from_bytes(&fs::read(&path)?)?, blank.clone());
        let moments = Vec::from_iter(session.play_all(&scenario));
        for (number, moment) in (1..)
            .zip(moments)
            .filter(|(_, it)| matches!(it.evidence.cause, Some(Cause::Refused(_) | Cause::Migration(_))))
        {
            let explained = Explained::from(&*moment);
            let kind = match explained.way_through() {
                _ if moment.before.store().is_none() || !matches!(moment.step.action, Action::Publish(_)) => continue,
                None => "none",
                Some(fix) if fix.takes_back => "takes the change back",
                Some(fix) if !fix.result.passed() => "a plan that waits",
                Some(fix) if fix.plan.is_some() => "a plan",
                Some(_) => "an edit",
            };
            *tally.entry(kind).or_insert(0) += 1;
            let name = format!("{}-{number}", path.file_stem().unwrap_or_default().display());
            let plan = explained.diagnoses.iter().flat_map(|it| &it.fixes).find(|fix| fix.plan.is_some());
            let written = plan.and_then(|fix| Some((fix.result.passed(), rehearsal_of(&moment, Some(fix))?)));
            println!(
                "{name}: {kind}{}",
                if plan.is_none() {
                    ", with no plan"
                } else if written.is_none() {
                    ", with no scenario"
                } else {
                    ""
                }
            );
            if let Some((is_whole, scenario)) = written {
                fs::write(
                    out.join(format!("{name}{}.toml", if is_whole { "" } else { "-waits" })),
                    scenario.to_toml()?,
                )?;
            }
        }
    }
    tally.iter().for_each(|(kind, times)| println!("{times:>5} {kind}"));
    Ok(())
}
