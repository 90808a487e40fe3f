//! An edit to a user's file keeps the form in which that was saved, and is never half made.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// The text, with the line ends and the byte order mark that `stored` has.
pub fn as_in(stored: &str, text: &str) -> String {
    let mark = if stored.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let text = if stored.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.into() };
    format!("{mark}{text}")
}

/// The file has either text, whenever the program is stopped.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().ok_or(io::ErrorKind::InvalidInput)?)?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    Ok(file.persist(path).map(drop)?)
}
