//! The command line.

mod account;
mod build;
mod check;
mod drift;
mod folder;
mod inspect;
mod progress;
mod pull;
mod rewrite;
mod run;
mod terminal;
mod test;

use clap::{CommandFactory, Parser};
use std::env;
use std::process::ExitCode;

/// Rehearse a SpacetimeDB publish without a server.
#[derive(Parser)]
#[command(name = "rehearse", version)]
enum Command {
    /// Play a scenario, and print what the server says to each step.
    Run(run::Arguments),
    /// Tell whether a module can be published over the deployed one.
    Check(Box<check::Arguments>),
    /// Read a running database into a snapshot. It never writes to the database.
    Pull(pull::Arguments),
    /// Show what differs between a database's catalog, its deployed module and the source.
    Drift(drift::Arguments),
    /// Play scenarios, and fail if a step's result is not the one that it expects.
    Test(test::Arguments),
    /// List what a module declares, and which of its functions Rehearsal can run.
    Inspect(inspect::Arguments),
    /// Print a script that completes these commands in a shell.
    Completions { shell: clap_complete::Shell },
}

/// The exit code when the input cannot be used. It is also clap's, for bad arguments.
const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    let result =
        check::with_team_options(env::args_os().collect()).and_then(|line| match Command::try_parse_from(line) {
            Ok(Command::Run(arguments)) => run::run(&arguments),
            Ok(Command::Check(arguments)) => check::check(&arguments),
            Ok(Command::Pull(arguments)) => pull::pull(&arguments),
            Ok(Command::Drift(arguments)) => drift::drift(&arguments),
            Ok(Command::Test(arguments)) => test::test(&arguments),
            Ok(Command::Inspect(arguments)) => inspect::inspect(&arguments),
            Ok(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Command::command(), "rehearse", &mut script);
                terminal::print(|out| out.write_all(&script)).map(|()| ExitCode::SUCCESS)
            }
            Err(error) => {
                if error.use_stderr() {
                    answer_in_format(error.render().to_string().split("\n\n").next().unwrap_or_default());
                }
                error.exit()
            }
        });
    result.unwrap_or_else(|message| {
        answer_in_format(&message);
        terminal::remark(&format!("rehearse: {}\n", terminal::printable(&message)));
        ExitCode::from(BAD_INPUT)
    })
}

/// A script that asks for JSON or annotations gets them for a wrong call too.
fn answer_in_format(message: &str) {
    let arguments: Vec<String> = env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()).collect();
    if let Some(answer) = check::Format::asked_for(&arguments).of_a_wrong_call(message) {
        // The exit code says it all if this cannot be written.
        let _ = terminal::print(|out| writeln!(out, "{answer}"));
    }
}
