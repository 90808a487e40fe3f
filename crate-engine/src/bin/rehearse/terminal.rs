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

/// A migration's steps, with those that only run a view again as one line. The server has one for each view that stays.
pub fn folded(steps: &[String]) -> Vec<String> {
    let views: Vec<&str> = steps.iter().filter_map(|step| step.strip_prefix("UpdateView ")).collect();
    let mut lines = steps.to_vec();
    lines.dedup_by(|a, b| a.starts_with("UpdateView ") && b.starts_with("UpdateView "));
    if let (Some(line), [first, second, rest @ ..]) =
        (lines.iter_mut().find(|it| it.starts_with("UpdateView ")), &*views)
    {
        *line = format!(
            "UpdateView {first}, {second}{}",
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) }
        );
    }
    lines
}

/// Each row as a line, with its cells in columns.
pub fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
    let cell = |(column, cell): (usize, &String)| format!("{cell:0$}", width(column).min(usize::from(u8::MAX)));
    rows.iter().map(|row| Vec::from_iter(row.iter().enumerate().map(cell)).join(" | ").trim_end().into()).collect()
}

/// The text made [printable], and in colour if standard output takes that.
pub fn painted(text: &str) -> String {
    const COLOURS: [(&[&str], u8); 4] = [
        (&["will fail", "error", "FAILED", "    -", "- "], 31),
        (&["will pass", "fix:", "ok ", "    +", "+ "], 32),
        (&["cannot tell", "warning"], 33),
        (&["note:", "plan:", "log:", "reason:"], 36),
    ];
    let paint = |line: &str| match COLOURS.iter().find(|(openings, _)| openings.iter().any(|it| line.starts_with(it))) {
        Some((_, colour)) => {
            let (label, rest) =
                line.split_at(line.find(": ").filter(|_| line.starts_with(char::is_alphabetic)).unwrap_or(line.len()));
            format!("\x1b[1;{colour}m{label}\x1b[0m{rest}")
        }
        None => line.into(),
    };
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => printable(text),
        _ => Vec::from_iter(printable(text).split('\n').map(paint)).join("\n"),
    }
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
