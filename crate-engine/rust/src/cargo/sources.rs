//! The files that a crate is made of, found without compiling it or listing a folder.

use super::Files;
use crate::syntax::limits::{MAX_MODULE_FILES, MAX_NESTING};
use crate::syntax::{Lexeme, Lexemes, resolve_path};
use std::collections::{BTreeMap, BTreeSet};

/// `root`, and every file that it names with `mod`, `#[path]`, `include!` or `include_str!`, whatever the conditions.
pub(crate) fn reachable<'text>(root: &str, files: Files<'_, 'text>) -> BTreeMap<String, &'text str> {
    let (mut pending, mut asked, mut found) = (vec![root.to_owned()], BTreeSet::new(), BTreeMap::new());
    while let Some(path) = pending.pop().filter(|_| found.len() <= MAX_MODULE_FILES) {
        if asked.insert(path.clone())
            && let Some(text) = files(&path)
        {
            if path.ends_with(".rs") {
                pending.extend(named_files(&path, text));
            }
            found.insert(path, text);
        }
    }
    found
}

/// Each place where a file that this one names may be.
///
/// `mod b;` in `a.rs` is `a/b.rs`. But it is `b.rs` if `a.rs` is a crate's root or was named by `#[path]`, so both count.
fn named_files(path: &str, text: &str) -> Vec<String> {
    let stem = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".rs");
    let (mut named, mut recent) = (Vec::new(), [None; 3]);
    // For each bracket that is open, the inline module that it begins.
    let mut open: Vec<Option<&str>> = Vec::new();
    for (lexeme, range) in Lexemes::new(text) {
        let mut in_module = |name: &str| {
            let inline: String = open.iter().take(MAX_NESTING).flatten().map(|name| format!("{name}/")).collect();
            named.push(resolve_path(path, &format!("{inline}{name}")));
            if !matches!(stem, "lib" | "mod") {
                named.push(resolve_path(path, &format!("{stem}/{inline}{name}")));
            }
        };
        let literal = || unquoted(&text[range.clone()]);
        match (recent, lexeme) {
            ([_, Some(Lexeme::Word("mod")), Some(Lexeme::Word(name))], Lexeme::Punct { symbol: ';', .. }) => {
                let name = name.trim_start_matches("r#");
                in_module(&format!("{name}.rs"));
                in_module(&format!("{name}/mod.rs"));
            }
            ([_, Some(Lexeme::Word("path")), Some(Lexeme::Punct { symbol: '=', .. })], Lexeme::Literal) => {
                literal().filter(|name| name.ends_with(".rs")).into_iter().for_each(in_module);
            }
            ([Some(Lexeme::Word("include" | "include_str")), _, Some(Lexeme::Open(_))], Lexeme::Literal) => {
                named.extend(literal().map(|name| resolve_path(path, name)));
            }
            ([_, Some(Lexeme::Word("mod")), Some(Lexeme::Word(name))], Lexeme::Open('{')) => open.push(Some(name)),
            (_, Lexeme::Open(_)) => open.push(None),
            (_, Lexeme::Close(_)) => drop(open.pop()),
            _ => {}
        }
        recent = [recent[1], recent[2], Some(lexeme)];
    }
    named
}

/// The string literals of some code, with their escapes as they are written.
pub(crate) fn texts_in(code: &str) -> impl Iterator<Item = &str> {
    Lexemes::new(code).filter(|(lexeme, _)| *lexeme == Lexeme::Literal).filter_map(|(_, range)| unquoted(&code[range]))
}

fn unquoted(literal: &str) -> Option<&str> {
    literal.trim_start_matches('r').trim_matches('#').strip_prefix('"')?.strip_suffix('"')
}

/// The file in which a source keeps a digest of each file that a build script reads.
pub(crate) fn inputs_of(script: &str) -> String {
    format!("{script}.inputs")
}
