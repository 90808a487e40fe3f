//! Edits that the compiler cannot see.

use super::lexeme::Lexemes;

/// Whether every token keeps its text, line and column, for a panic's message holds its place. A doc comment is an
/// attribute, which can be misplaced, and so it counts.
pub fn differ_only_in_comments(first: &str, second: &str) -> bool {
    placed_tokens(first).eq(placed_tokens(second))
}

/// Each token, after the lines and columns that lie between it and the one before.
fn placed_tokens(text: &str) -> impl Iterator<Item = ((usize, usize), &str)> {
    let ranges = Lexemes::new(text).map(|(_, range)| range).chain(std::iter::once(text.len()..text.len()));
    ranges.scan(0, move |end, range| {
        let (start, gap) = (*end, text.get(*end..range.start)?);
        *end = range.end;
        // A block comment may be left open.
        let is_visible = ["///", "//!", "/*"].iter().any(|opening| gap.contains(opening));
        let distance = (gap.matches('\n').count(), gap.chars().rev().take_while(|&c| c != '\n').count());
        Some(match (is_visible, range.is_empty()) {
            (true, _) => (distance, text.get(start..range.end)?),
            (false, true) => ((0, 0), ""),
            (false, false) => (distance, text.get(range)?),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_comment_that_moves_nothing_is_invisible() {
        let original = "fn f() { // one\n    g(\"//\")\n}";
        for alike in ["fn f() {\n    g(\"//\")   // two\n}\n\n// three", "fn f() {\r\n    g(\"//\")\r\n}\r\n"] {
            assert!(differ_only_in_comments(original, alike), "{alike}");
        }
        let edits = [("fn", "\nfn"), ("g(", " g("), ("\"//", "\"// "), ("// one", "/// one"), ("}", "} /* open")];
        for (old, new) in edits {
            assert!(!differ_only_in_comments(original, &original.replace(old, new)), "{new}");
        }
    }
}
