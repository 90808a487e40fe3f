//! A file of subscription queries, as people keep one.

/// The queries in a JSON array of strings, or in SQL. There, each ends at a `;` or where a line starts another `SELECT`,
/// and lines that start with `--`, `#` or `//` are comments.
///
/// # Errors
///
/// The text has no query, or starts as JSON and is no array of strings.
pub fn read_queries(text: &str) -> Result<Vec<String>, String> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let queries: Vec<String> = match text.starts_with('[') {
        true => serde_json::from_str(text).map_err(|cause| format!("it is no JSON array of queries: {cause}"))?,
        false => statements(text),
    };
    if queries.is_empty() { Err("it has no query".into()) } else { Ok(queries) }
}

fn statements(text: &str) -> Vec<String> {
    let (mut statements, mut current, mut is_in_string) = (Vec::new(), String::new(), false);
    for line in text.lines().map(str::trim) {
        if !is_in_string && line.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("select")) {
            statements.push(std::mem::take(&mut current));
        }
        for (at, letter) in line.char_indices() {
            is_in_string ^= letter == '\'';
            match letter {
                _ if is_in_string => current.push(letter),
                _ if ["--", "#", "//"].iter().any(|opening| line[at..].starts_with(opening)) => break,
                ';' => statements.push(std::mem::take(&mut current)),
                _ => current.push(letter),
            }
        }
        current.push(' ');
    }
    statements.iter().chain([&current]).map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_way_of_keeping_them_gives_the_same_queries() {
        for text in [
            "SELECT * FROM a\nselect * FROM b WHERE x = ';--'\n",
            "\u{feff}-- Lobby\r\nSELECT * FROM a; select * FROM b\r\n  WHERE x = ';--'; # done\r\n\r\n",
            r#"["SELECT * FROM a", "select * FROM b WHERE x = ';--'"]"#,
        ] {
            assert_eq!(super::read_queries(text).unwrap(), ["SELECT * FROM a", "select * FROM b WHERE x = ';--'"]);
        }
    }
}
