//! `rehearse test`: plays scenarios, and compares each step's result with the one that it expects. A step that
//! expects nothing must pass.

use crate::run::read_scenario;
use crate::{account, terminal};
use rehearsal_engine::scenario::Session;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if every step is as expected, 1 if one is not, and 2 for a wrong call.")]
pub struct Arguments {
    /// Scenario files, or folders whose .toml files are all scenarios.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

pub fn test(arguments: &Arguments) -> Result<ExitCode, String> {
    let files = arguments.paths.iter().map(|path| scenario_files(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let scenarios = files.iter().map(|file| read_scenario(file)).collect::<Result<Vec<_>, _>>()?;
    if scenarios.iter().flat_map(|scenario| &scenario.steps).all(|step| step.expect.is_none()) {
        return Err(
            "there is nothing to test: give a step a result to expect, such as `expect = \"UpdatePerformed\"`".into()
        );
    }

    // The exit code is the result, so a reader who has gone away changes nothing.
    let say = |line: String| drop(writeln!(stdout(), "{}", terminal::printable(&line)));
    let (blank, mut failed) = (Session::new(), 0);
    for (file, scenario) in files.iter().zip(&scenarios) {
        let mut session = blank.clone();
        let surprise = (1..).zip(session.play_all(scenario)).find(|(_, moment)| !moment.is_as_expected());
        say(format!("{} {}", if surprise.is_none() { "ok    " } else { "FAILED" }, file.display()));
        if let Some((number, moment)) = surprise {
            failed += 1;
            let expected = moment.step.expect.map_or("it to pass".into(), |verdict| verdict.to_string());
            say(format!(
                "expected {expected}, got {}, in step {}\n",
                moment.outcome.result,
                account::of(number, &moment)
            ));
        }
    }
    say(format!("{} passed, {failed} failed", files.len() - failed));
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn scenario_files(path: &Path) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    // A module that a scenario names may lie beside it, and has TOML files of its own.
    let is_project = |entry: &walkdir::DirEntry| {
        entry.depth() > 0
            && (["Cargo.toml", "rehearsal.toml"].iter().any(|name| entry.file_name() == *name)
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
