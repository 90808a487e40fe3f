//! The command line.

mod account;
mod check;
mod folder;
mod inspect;
mod run;
mod terminal;
mod test;

use clap::Parser;
use std::process::ExitCode;

/// Rehearse a SpacetimeDB publish without a server.
#[derive(Parser)]
#[command(name = "rehearse", version)]
enum Command {
    /// Play a scenario, and print what the server says to each step.
    Run(run::Arguments),
    /// Tell whether a module can be published over the deployed one.
    Check(Box<check::Arguments>),
    /// Play scenarios, and fail if a step's result is not the one that it expects.
    Test(test::Arguments),
    /// List what a module declares, and which of its functions Rehearsal can run.
    Inspect(inspect::Arguments),
}

/// The exit code when the input cannot be used. It is also clap's, for bad arguments.
const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Run(arguments) => run::run(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Test(arguments) => test::test(&arguments),
        Command::Inspect(arguments) => inspect::inspect(&arguments),
    };
    result.unwrap_or_else(|message| {
        eprintln!("{}", complaint(&message));
        ExitCode::from(BAD_INPUT)
    })
}

fn complaint(message: &str) -> String {
    format!("rehearse: {}", terminal::printable(message))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_modules_text_in_an_error_cannot_command_the_terminal() {
        assert_eq!(super::complaint("init: \x1b[2J\r\nnext"), "rehearse: init: \u{fffd}[2J\u{fffd}\nnext");
    }
}
