//! Edits that the compiler cannot see.

use super::lexeme::Lexemes;
use std::iter::once;

/// The text with each plain comment blanked. Every token keeps its line and column, since a panic's message holds its
/// place. A doc comment stays, since it is an attribute and can be misplaced.
pub fn without_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    let mut end = 0;
    for range in Lexemes::new(text).map(|(_, range)| range).chain(once(text.len()..text.len())) {
        let gap = text.get(end..range.start).unwrap_or_default();
        // A block comment may be left open, so it stays too.
        if gap.contains('/') && ["///", "//!", "/*"].iter().any(|opening| gap.contains(opening)) {
            code += gap;
        } else if !range.is_empty() {
            code.extend(gap.chars().filter(|&c| c == '\n'));
            code.extend(gap.chars().rev().take_while(|&c| c != '\n').map(|_| ' '));
        }
        end = range.end;
        code += text.get(range).unwrap_or_default();
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_comment_that_moves_nothing_is_invisible() {
        let original = "fn f() { // one\n    g(\"//\")\n}";
        for alike in ["fn f() {\n    g(\"//\")   // two\n}\n\n// three", "fn f() {\r\n    g(\"//\")\r\n}\r\n"] {
            assert_eq!(without_comments(original), without_comments(alike));
        }
        let edits = [("fn", "\nfn"), ("g(", " g("), ("\"//", "\"// "), ("// one", "/// one"), ("}", "} /* open")];
        for (old, new) in edits {
            assert_ne!(without_comments(original), without_comments(&original.replace(old, new)));
        }
    }
}
