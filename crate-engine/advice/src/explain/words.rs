//! Numbers, lists and texts as a sentence has them.

use std::fmt::Display;

/// In characters.
pub const LONGEST_TEXT: usize = 4_000;

/// With a comma between thousands.
pub fn number(value: impl Display) -> String {
    let digits: Vec<char> = value.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// "1 row", or "2 rows".
pub fn count(value: impl Display, noun: &str) -> String {
    let value = number(value);
    format!("{value} {noun}{}", if value == "1" { "" } else { "s" })
}

/// "a, b and c". A long list is cut short.
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 8;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > SHOWN + 1 {
        let rest = items.split_off(SHOWN).len();
        items.push(format!("{} more", number(rest)));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
        None => "none".into(),
    }
}

/// A list with each item between backticks.
pub fn names(items: impl IntoIterator<Item = impl Display>) -> String {
    listed(items.into_iter().map(|item| format!("`{item}`")))
}

/// The first line of a user's text, and not too much of that.
pub fn brief(text: &str) -> String {
    const LONGEST: usize = 160;
    let start: String = text.chars().take_while(|&it| it != '\n').take(LONGEST).collect();
    if start.len() < text.trim_end().len() { start + "…" } else { start }
}

/// A text with all its lines, unless it is longer than anyone would read.
pub fn clipped(text: &str) -> String {
    let start: String = text.chars().take(LONGEST_TEXT).collect();
    if start.len() < text.len() { start + "…" } else { start }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_lists_read_as_english() {
        assert_eq!([count(1, "row"), count(1_234_000, "row")], ["1 row", "1,234,000 rows"]);
        assert_eq!([listed(0..0), listed(0..1), listed(0..3)], ["none", "0", "0, 1 and 2"]);
        assert_eq!(listed(0..20), "0, 1, 2, 3, 4, 5, 6, 7 and 12 more");
    }
}
