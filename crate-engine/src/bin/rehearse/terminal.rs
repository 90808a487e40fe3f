//! What every command minds when it prints.

use std::io::{self, Write};

/// A module's text must not be able to send commands to the terminal, or to a CI runner that reads the output.
///
/// A runner obeys a line that starts with `::`, such as a cell that holds `::stop-commands::x`, and `##[` anywhere.
pub fn printable(text: &str) -> String {
    let defused = |line: &str| {
        let text = line.trim_start();
        let is_command = text.strip_prefix("::").is_some_and(|rest| !rest.starts_with(": "));
        if is_command { format!("{}\\{text}", &line[..line.len() - text.len()]) } else { line.into() }
    };
    let text = without_controls(text).replace("##[", "## [").replace("##vso[", "## vso[");
    text.split_inclusive('\n').map(defused).collect()
}

pub fn without_controls(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}")
}

/// The first so many lines, and one that counts the rest.
pub fn abridged(mut lines: impl Iterator<Item = String>, most: usize) -> Vec<String> {
    let mut shown: Vec<String> = lines.by_ref().take(most).collect();
    match lines.count() {
        0 => {}
        rest => shown.push(format!("... and {rest} more")),
    }
    shown
}

/// Prints to standard output. A reader who has gone away, as `head` does, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    match write(&mut io::stdout().lock()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write: {cause}")),
        _ => Ok(()),
    }
}

/// Prints to standard error. Unlike `eprint!`, it does not panic if that is closed, which would lose the exit code.
pub fn remark(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn a_modules_text_cannot_command_the_terminal() {
        assert_eq!(printable("init: \x1b[2J\r\nnext"), "init: \u{fffd}[2J\u{fffd}\nnext");
    }

    #[test]
    fn a_cell_cannot_command_a_runner() {
        assert_eq!(printable("a\n  ::error::x\nb ##[group]c"), "a\n  \\::error::x\nb ## [group]c");
        assert_eq!(printable(" ::: views.rs:3:1\nuse ::std::fmt;"), " ::: views.rs:3:1\nuse ::std::fmt;");
    }
}
