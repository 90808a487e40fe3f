//! The command line.

mod account;
mod run;

use clap::Parser;
use std::process::ExitCode;

/// Rehearse a SpacetimeDB publish without a server.
#[derive(Parser)]
#[command(name = "rehearse", version)]
enum Command {
    /// Play a scenario, and print what the server says to each step.
    Run(run::Arguments),
}

/// The exit code when the input cannot be used. It is also clap's, for bad arguments.
const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Run(arguments) => run::run(&arguments),
    };
    result.unwrap_or_else(|message| {
        eprintln!("rehearse: {message}");
        ExitCode::from(BAD_INPUT)
    })
}
