//! Splits a file between its top-level items, so that an edit makes only one of them be parsed again.

use super::lexeme::{Lexeme, Lexemes};

/// The file's text in pieces that each end with a line. Comments go with the item after them.
///
/// Text that does not parse is split somewhere too, but never inside a bracket.
pub(super) fn split(text: &str) -> Vec<&str> {
    let mut chunks = Vec::new();
    let (mut start, mut depth) = (0, 0usize);
    // Where the previous lexeme ends, if an item may end with it.
    let mut item_end = None;
    for (lexeme, range) in Lexemes::new(text) {
        if let Some(end) = item_end.take()
            && starts_item(lexeme)
            && let Some(length) = rest_of_line(&text[end..range.start])
        {
            chunks.push(&text[start..end + length]);
            start = end + length;
        }
        match lexeme {
            Lexeme::Open(_) => depth += 1,
            Lexeme::Close(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && matches!(lexeme, Lexeme::Close('}') | Lexeme::Punct { symbol: ';', .. }) {
            item_end = Some(range.end);
        }
    }
    chunks.push(&text[start..]);
    chunks
}

fn starts_item(lexeme: Lexeme<'_>) -> bool {
    match lexeme {
        Lexeme::Word(word) => !matches!(word, "else" | "as" | "in" | "for" | "where"),
        Lexeme::Punct { symbol, .. } => symbol == '#',
        _ => false,
    }
}

/// The length of the first line of the gap between two items, unless a comment there runs on or documents the next.
fn rest_of_line(gap: &str) -> Option<usize> {
    let (line, _) = gap.split_once('\n')?;
    (!line.contains("/*") && !line.contains("///")).then_some(line.len() + 1)
}
