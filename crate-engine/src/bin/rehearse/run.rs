//! `rehearse run`: plays a scenario.

use crate::folder::Beside;
use crate::{account, terminal};
use rehearsal_engine::explain::Explained;
use rehearsal_engine::scenario::{Scenario, Session};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario, a TOML file.
    file: PathBuf,
    /// Print a JSON array, with one outcome a step.
    #[arg(long)]
    json: bool,
    /// Give each outcome `play_micros`, the time that its step took without its diagnoses.
    #[arg(long, requires = "json")]
    timings: bool,
}

#[derive(serde::Serialize)]
struct Timed {
    #[serde(flatten)]
    explained: Explained,
    #[serde(skip_serializing_if = "Option::is_none")]
    play_micros: Option<u64>,
}

/// A scenario that has been played is a success, whatever its steps say.
pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let scenario = read_scenario(&arguments.file)?;
    terminal::print(|out| {
        if arguments.json { print_json(&scenario, arguments.timings, out) } else { print_account(&scenario, out) }
    })?;
    Ok(ExitCode::SUCCESS)
}

pub fn read_scenario(path: &Path) -> Result<Scenario, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(Scenario::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| format!("{}: {error}", path.display()))?;
    Scenario::from_bytes_among(&bytes, &Beside::file(path)).map_err(|error| format!("{}: {error}", path.display()))
}

fn print_json(scenario: &Scenario, is_timed: bool, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "[")?;
    let mut start = Instant::now();
    for (position, moment) in Session::new().play_all(scenario).enumerate() {
        let play_micros = is_timed.then(|| start.elapsed().as_micros() as u64);
        writeln!(out, "{}", if position == 0 { "" } else { "," })?;
        out.write_all(&serde_json::to_vec(&Timed { explained: Explained::from(&*moment), play_micros })?)?;
        start = Instant::now();
    }
    writeln!(out, "\n]")
}

fn print_account(scenario: &Scenario, out: &mut dyn Write) -> io::Result<()> {
    if !scenario.title.is_empty() {
        writeln!(out, "{}\n", terminal::printable(&scenario.title))?;
    }
    for (number, moment) in (1..).zip(Session::new().play_all(scenario)) {
        writeln!(out, "{}", account::of(number, &moment))?;
    }
    Ok(())
}
