//! `rehearse test`: plays scenarios, and compares what each step gives with what it expects. A step that expects
//! nothing must pass.

mod bless;
mod junit;

use crate::run::read_scenario;
use crate::{account, rewrite, terminal};
use rehearsal_engine::host::Verdict;
use rehearsal_engine::scenario::{Scenario, Session};
use std::fs;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if every step is as expected, 1 if one is not, and 2 for a wrong call.")]
pub struct Arguments {
    /// Scenario files, or folders whose .toml files are all scenarios.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Play only the scenarios whose path or title holds this.
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Write what each step gave in the place of what it wrongly expects.
    #[arg(long)]
    bless: bool,
    /// Also write the results to this file, as JUnit's XML.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// A scenario that has been played.
struct Case {
    file: PathBuf,
    title: String,
    seconds: f64,
    failure: Option<String>,
}

pub fn test(arguments: &Arguments) -> Result<ExitCode, String> {
    let (blank, mut cases) = (Session::new(), Vec::new());
    // The exit code is the result, so a reader who has gone away changes nothing.
    let say = |line: String| drop(writeln!(stdout(), "{}", terminal::painted(&line)));
    for (file, scenario) in chosen(arguments)? {
        let (start, in_file) = (Instant::now(), |cause: std::io::Error| format!("{}: {cause}", file.display()));
        let text = fs::read_to_string(&file).map_err(in_file)?;
        let played = play(&file, &text, &scenario, blank.clone(), arguments.bless);
        let blessed = played.as_ref().ok().filter(|blessed| **blessed != text);
        blessed.map_or(Ok(()), |blessed| rewrite::replace(&file, blessed)).map_err(in_file)?;
        let note = if blessed.is_some() { " (blessed)" } else { "" };
        say(format!("{} {}{note}", if played.is_ok() { "ok    " } else { "FAILED" }, file.display()));
        played.as_ref().err().into_iter().for_each(|failure| say(format!("{failure}\n")));
        cases.push(Case { file, title: scenario.title, seconds: start.elapsed().as_secs_f64(), failure: played.err() });
    }
    let failed = cases.iter().filter(|case| case.failure.is_some()).count();
    say(format!("{} passed, {failed} failed", cases.len() - failed));
    if let Some(file) = &arguments.junit {
        fs::write(file, junit::report(&cases)).map_err(|cause| format!("{}: {cause}", file.display()))?;
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn chosen(arguments: &Arguments) -> Result<Vec<(PathBuf, Scenario)>, String> {
    let files = arguments.paths.iter().map(|path| scenario_files(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let mut chosen =
        files.into_iter().map(|file| read_scenario(&file).map(|it| (file, it))).collect::<Result<Vec<_>, _>>()?;
    if let Some(filter) = &arguments.filter {
        chosen.retain(|(file, it)| {
            format!("{} {}", file.display(), it.title).to_lowercase().contains(&filter.to_lowercase())
        });
        chosen.first().ok_or_else(|| format!("no scenario has `{filter}` in its path or its title"))?;
    } else if !chosen.iter().flat_map(|(_, it)| &it.steps).any(|step| step.expects_something()) {
        return Err(
            "there is nothing to test: give a step a result to expect, such as `expect = \"UpdatePerformed\"`".into()
        );
    }
    Ok(chosen)
}

/// Gives the file's text, blessed if that is asked for, or else the account of the first step that is not as expected.
fn play(file: &Path, text: &str, scenario: &Scenario, mut session: Session, blesses: bool) -> Result<String, String> {
    let mut blessed = text.to_owned();
    for (position, moment) in session.play_all(scenario).enumerate().filter(|(_, moment)| !moment.is_as_expected()) {
        let mut lines = Vec::from_iter(moment.mismatches().into_iter().map(|it| it.text));
        // What Rehearsal cannot run is no result to keep.
        match (blesses && moment.outcome.result != Verdict::Unsupported)
            .then(|| bless::bless(&blessed, position, &moment))
        {
            Some(Ok(text)) => blessed = text,
            refusal => {
                lines.extend(refusal.and_then(Result::err));
                let place = format!("{}:{}", file.display(), bless::line_of(text, position).unwrap_or(1));
                let (mismatches, gap) = (lines.join("\n"), if lines.concat().contains('\n') { "\n" } else { ", " });
                return Err(format!("{place}: {mismatches}{gap}in step {}", account::of(position + 1, &moment)));
            }
        }
    }
    Ok(blessed)
}

fn scenario_files(path: &Path) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    // A module that a scenario names may lie beside it, and has TOML files of its own.
    let is_project = |entry: &walkdir::DirEntry| {
        entry.depth() > 0
            && (["Cargo.toml", "rehearsal.toml"].iter().any(|name| entry.file_name() == *name)
                || entry.file_name() == "node_modules"
                || entry.path().join("Cargo.toml").exists())
    };
    for entry in walkdir::WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|it| !is_project(it))
    {
        let entry = entry.map_err(|cause| cause.to_string())?;
        let is_scenario = entry.depth() == 0 || entry.path().extension().is_some_and(|extension| extension == "toml");
        if is_scenario && !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() { Err(format!("{} has no .toml file", path.display())) } else { Ok(files) }
}
