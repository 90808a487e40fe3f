//! What every command minds when it prints.

use std::io;

/// A module's text must not be able to send commands to the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}")
}

/// Prints to standard output. A reader who has gone away, as `head` does, is no failure.
pub fn print(write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> Result<(), String> {
    match write(&mut io::stdout().lock()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write: {cause}")),
        _ => Ok(()),
    }
}
