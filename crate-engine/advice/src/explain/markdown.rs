//! Sentences as Markdown. Whatever a module or a row has put into one stays text: it makes no link, tag or mention.

/// One line, in which what stands between backticks is code.
pub fn prose(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let parts: Vec<&str> = text.split('`').collect();
    let part = |(position, part): (usize, &&str)| match position % 2 == 1 {
        // A bar would end a table's cell, even in code.
        true if position + 1 < parts.len() && !part.trim().is_empty() && !part.contains('|') => format!("`{part}`"),
        true => escaped(&format!("`{part}{}", if position + 1 < parts.len() { "`" } else { "" })),
        false if part.is_empty() && position > 0 && position + 1 < parts.len() => " ".into(),
        false => escaped(part),
    };
    parts.iter().enumerate().map(part).collect()
}

fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        // GitHub looks for these after it has undone the escapes, so a character of no width follows them.
        '@' | '#' => format!("\\{letter}\u{200b}"),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' | '!' => format!("\\{letter}"),
        _ => letter.into(),
    };
    text.chars().map(letter).collect::<String>().replace("://", ":\u{200b}//").replace("www.", "www\u{200b}.")
}

/// The fence is longer than any run of backticks in the lines, so that none of them can close it.
pub fn code_block(lines: impl IntoIterator<Item = String>) -> String {
    let text = Vec::from_iter(lines).join("\n");
    let fence = "`".repeat(3.max(1 + text.split(|it| it != '`').map(str::len).max().unwrap_or(0)));
    format!("{fence}\n{text}\n{fence}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rows_text_is_neither_markup_nor_a_mention() {
        assert_eq!(super::prose("`a_b` has <img src=x> [x](y)\n`|` `"), r"`a_b` has \<img src=x\> \[x\](y) \`\|\` \`");
        assert_eq!(super::prose("@team http://x"), "\\@\u{200b}team http:\u{200b}//x");
    }
}
