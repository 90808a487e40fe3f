//! Embeds `library/`, made small to download and quick to parse. Every line keeps its number.

#[path = "src/syntax/lexeme.rs"]
mod lexeme;

use lexeme::{Lexeme, Lexemes};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=library");
    let mut files = Vec::new();
    collect(Path::new("library"), "", &mut files)?;
    files.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("library.rs"), format!("&{files:?}"))
}

fn collect(folder: &Path, prefix: &str, files: &mut Vec<(String, String)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            collect(&entry.path(), &format!("{name}/"), files)?;
        } else if name.ends_with(".rs") {
            files.push((name, defer_bodies(&squeeze(&fs::read_to_string(entry.path())?))));
        }
    }
    Ok(())
}

/// Drops comments, indentation and the spaces that separate nothing.
fn squeeze(text: &str) -> String {
    let mut squeezed = String::new();
    let (mut previous, mut end) = (Lexeme::Open('{'), 0);
    for (lexeme, range) in Lexemes::new(text) {
        let gap = &text[end..range.start];
        let is_bracket = |lexeme| matches!(lexeme, Lexeme::Open(_) | Lexeme::Close(_));
        let is_punct = |lexeme| matches!(lexeme, Lexeme::Punct { .. });
        let may_touch = is_bracket(previous) || is_bracket(lexeme) || is_punct(previous) != is_punct(lexeme);
        let is_dot = |lexeme| matches!(lexeme, Lexeme::Punct { symbol: '.' | '#', .. });
        if gap.contains('\n') {
            squeezed.extend(gap.matches('\n'));
        } else if !gap.is_empty() && (!may_touch || is_dot(previous) || is_dot(lexeme)) {
            squeezed.push(' ');
        }
        (previous, end) = (lexeme, range.end);
        squeezed.push_str(&text[range]);
    }
    squeezed
}

/// Wraps each function's body in a string, which the engine parses when the function is first reached.
///
/// Bodies inside macros stay, and so do those that declare items, which must be known before any body is checked.
fn defer_bodies(text: &str) -> String {
    let mut deferred = String::new();
    let mut copied = 0;
    let mut lexemes = Lexemes::new(text);
    let mut recent = [Lexeme::Literal; 2];
    let mut is_in_signature = false;
    while let Some((lexeme, range)) = lexemes.next() {
        match (recent, lexeme) {
            ([_, Lexeme::Word("fn")], Lexeme::Word(_)) => is_in_signature = true,
            (_, Lexeme::Punct { symbol: ';', .. }) => is_in_signature = false,
            (_, Lexeme::Open('{')) if is_in_signature => {
                is_in_signature = false;
                let body = &text[range.start..end_of_group(&mut lexemes).unwrap_or(text.len())];
                if !declares_items(body) && !body.contains("\"##") {
                    deferred += &format!("{}{{r##\"{body}\"##deferred}}", &text[copied..range.start]);
                    copied = range.start + body.len();
                }
            }
            (_, Lexeme::Open(_)) if is_in_signature || starts_macro_input(recent) => drop(end_of_group(&mut lexemes)),
            _ => {}
        }
        recent = [recent[1], lexeme];
    }
    deferred + &text[copied..]
}

fn starts_macro_input(before: [Lexeme<'_>; 2]) -> bool {
    before.iter().any(|lexeme| matches!(lexeme, Lexeme::Punct { symbol: '!', .. }))
}

/// Skips to the end of the group that was just opened.
fn end_of_group(lexemes: &mut Lexemes<'_>) -> Option<usize> {
    let mut depth = 1;
    lexemes.find_map(|(lexeme, range)| {
        match lexeme {
            Lexeme::Open(_) => depth += 1,
            Lexeme::Close(_) => depth -= 1,
            _ => {}
        }
        (depth == 0).then_some(range.end)
    })
}

fn declares_items(body: &str) -> bool {
    const STARTS: [&str; 12] = [
        "const",
        "enum",
        "fn",
        "impl",
        "macro_rules",
        "mod",
        "static",
        "struct",
        "thread_local",
        "trait",
        "type",
        "use",
    ];
    Lexemes::new(body).any(|(lexeme, _)| matches!(lexeme, Lexeme::Word(word) if STARTS.contains(&word)))
}
