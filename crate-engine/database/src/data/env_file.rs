//! `.env` files. A `$` stays as it is written, so that a value never depends on the machine that reads it.

use super::DataError;
use crate::schema::is_valid_key;
use std::collections::BTreeMap;

/// Reads lines of `KEY=value`. The last value of a key counts.
///
/// It fails at a line of another form. The error never quotes the file, which holds secrets.
pub fn read_env_file(text: &str) -> Result<BTreeMap<String, String>, DataError> {
    let file = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let (mut values, mut rest) = (BTreeMap::new(), file.trim_start());
    while !rest.is_empty() {
        let after = match rest.starts_with('#') {
            true => first_line(rest).1,
            false => {
                let (key, value, after) = entry(rest).map_err(|cause| DataError::new(cause).at(&file, rest))?;
                values.insert(key.into(), value);
                after
            }
        };
        rest = after.trim_start();
    }
    Ok(values)
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// The key and value that begin the text, and what follows them.
fn entry(text: &str) -> Result<(&str, String, &str), &'static str> {
    let (key, rest) = text.split_once('=').filter(|(key, _)| !key.contains('\n')).ok_or("expected KEY=value")?;
    let key = key.strip_prefix("export ").unwrap_or(key).trim();
    if !is_valid_key(key) {
        return Err("a key has up to 256 letters, digits and underscores, and does not begin with a digit");
    }
    let value = rest.trim_start_matches([' ', '\t']);
    if !value.starts_with(['"', '\'']) {
        let (line, after) = first_line(rest);
        let value = [" #", "\t#"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line));
        return Ok((key, value.trim().into(), after));
    }
    let (value, after) = quoted(value).ok_or("a quote is opened and never closed")?;
    match first_line(after) {
        (tail, after) if tail.trim().is_empty() || tail.trim().starts_with('#') => Ok((key, value, after)),
        _ => Err("there is more after the closing quote"),
    }
}

/// The value in quotes that begins the text, and what follows it. Only double quotes have escapes.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut value, mut characters) = (String::new(), text.chars());
    let quote = characters.next()?;
    loop {
        match characters.next()? {
            closing if closing == quote => return Some((value, characters.as_str())),
            '\\' if quote == '"' => match characters.next()? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                't' => value.push('\t'),
                itself @ ('"' | '\\' | '$') => value.push(itself),
                other => value.extend(['\\', other]),
            },
            plain => value.push(plain),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_they_are_written() {
        let file =
            "\u{feff}# keys\r\nexport A = 1 # one\r\n\r\nB=\"x\\n\\\"y\\\" # z\"\nC='$HOME\\n\ntwo'\nD=\nE=a#b=c\nA=2";
        let wanted = [("A", "2"), ("B", "x\n\"y\" # z"), ("C", "$HOME\\n\ntwo"), ("D", ""), ("E", "a#b=c")];
        assert_eq!(read_env_file(file), Ok(wanted.map(|(key, value)| (key.into(), value.into())).into()));
    }

    #[test]
    fn an_error_gives_the_line_and_keeps_the_secret() {
        let error = |file| read_env_file(file).unwrap_err().to_string();
        assert_eq!(error("A=1\n\nhunter2\nB=2"), "line 3: expected KEY=value");
        assert_eq!(error("A=1\nB=\"hunter2\nC=3"), "line 2: a quote is opened and never closed");
        assert_eq!(error("B='hunter'2"), "line 1: there is more after the closing quote");
        assert!(error("my-key=1").starts_with("line 1: a key has"));
    }
}
