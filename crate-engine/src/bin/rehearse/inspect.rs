//! `rehearse inspect`: lists what a module declares, and what of it runs.

use crate::{folder, terminal};
use rehearsal_engine::host::{FunctionKind, FunctionStatus, Inspection};
use rehearsal_engine::program::BuildOptions;
use rehearsal_engine::scenario::Session;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The module's folder, which holds Cargo.toml and src/.
    folder: PathBuf,
    #[command(flatten)]
    choice: folder::Choice,
    /// Cargo features to build it with, besides those from spacetime.json.
    #[arg(long, value_name = "FEATURES")]
    features: Vec<String>,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

/// A module that loads is a success, however many of its functions can run.
pub fn inspect(arguments: &Arguments) -> Result<ExitCode, String> {
    let module = folder::read_folder(&arguments.folder, &arguments.choice)?;
    let options = BuildOptions { features: module.features_with(&arguments.features), ..BuildOptions::default() };
    let inspection = Session::new().server().inspect(&module.source.into(), &options);
    let print = if arguments.json { print_json } else { print_lists };
    terminal::print(|out| print(&inspection, out))?;
    Ok(if inspection.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print_json(inspection: &Inspection, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(inspection)?)
}

fn print_lists(inspection: &Inspection, out: &mut dyn Write) -> io::Result<()> {
    let mut list = |heading: String, lines: &[String]| {
        if !lines.is_empty() {
            writeln!(out, "{heading}")?;
        }
        lines.iter().try_for_each(|line| writeln!(out, "  {}", terminal::printable(line)))
    };
    list("Errors".into(), &inspection.errors)?;
    list("Warnings".into(), &inspection.warnings)?;
    list("Tables".into(), &inspection.tables)?;
    list("Environment keys".into(), &inspection.environment)?;
    for kind in [FunctionKind::View, FunctionKind::Reducer, FunctionKind::Procedure] {
        let functions = inspection.functions.iter().filter(|function| function.kind == kind);
        let runnable = functions.clone().filter(|function| function.runnable).count();
        let lines: Vec<String> = functions.map(describe).collect();
        list(format!("{kind:?}s: {runnable} of {} can run", lines.len()), &lines)?;
    }
    Ok(())
}

fn describe(FunctionStatus { name, reason, at, .. }: &FunctionStatus) -> String {
    match (reason, at) {
        (Some(reason), Some(at)) => format!("{name}: unsupported at {at}: {reason}"),
        (Some(reason), None) => format!("{name}: unsupported: {reason}"),
        (None, _) => name.clone(),
    }
}
