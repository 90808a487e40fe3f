//! Giving a table another name in the text of a query.

/// The text with `to` wherever `is_old` accepts a word that may name a table. A column after a dot, and anything inside
/// a string, stay as they are.
pub fn rename_table(sql: &str, is_old: impl Fn(&str) -> bool, to: &str) -> String {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    let (mut renamed, mut is_in_string) = (String::new(), false);
    for piece in sql.split_inclusive(|it| !is_letter(it)) {
        let word = piece.trim_end_matches(|it| !is_letter(it));
        let is_column = renamed.trim_end_matches(['"', '\\']).ends_with(['.', ':']);
        renamed += if !is_in_string && !is_column && is_old(word) { to } else { word };
        renamed += &piece[word.len()..];
        is_in_string ^= piece.ends_with('\'');
    }
    renamed
}

#[cfg(test)]
mod tests {
    #[test]
    fn columns_and_strings_keep_their_words() {
        let sql = "SELECT team.* FROM team JOIN seat ON seat.team = team.id WHERE team.name = 'team'";
        let renamed = "SELECT t2.* FROM t2 JOIN seat ON seat.team = t2.id WHERE t2.name = 'team'";
        assert_eq!(super::rename_table(sql, |word| word == "team", "t2"), renamed);
    }
}
