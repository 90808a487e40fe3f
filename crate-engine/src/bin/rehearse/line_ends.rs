//! An edit to a user's file keeps the form in which that was saved.

/// The text, with the line ends and the byte order mark that `stored` has.
pub fn as_in(stored: &str, text: &str) -> String {
    let mark = if stored.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let text = if stored.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.into() };
    format!("{mark}{text}")
}
