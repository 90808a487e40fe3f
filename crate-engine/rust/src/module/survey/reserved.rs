//! The word `gen`, which the edition 2024 reserves and the parser lets through.
//!
//! It comes up when a crate that calls `rng.gen()` moves to that edition.

use super::{Code, Survey};
use crate::cargo::digest;
use crate::problem::Built;
use crate::syntax::Lexeme;
use rehearsal_host::program::{BuildFailure, BuildMessage};

impl Survey<'_> {
    /// Source without a manifest may have been pasted from a crate of either edition, so it is let be.
    pub(super) fn check_reserved_words(&mut self) -> Built<()> {
        if !self.source.files.values().any(|text| spells_gen(text)) {
            return Ok(());
        }
        let units = self.plan.units.iter().enumerate();
        let units = units.filter(|(_, unit)| unit.config.has_manifest && unit.config.edition >= 2024);
        let (files, mut errors) = (Vec::from_iter(units.flat_map(|(unit, _)| self.code_of(unit))), Vec::new());
        for code in files {
            for (at, _) in code.words().filter(|(_, word)| *word == "gen") {
                if is_in_a_macro(&code, at) {
                    let state = digest((at.saturating_sub(2)..at + 2).map(|at| code.spelling(at)));
                    self.cannot_see(
                        "this `gen` in a macro".into(),
                        state,
                        "may be refused as a reserved word",
                        code.place(at),
                    );
                } else {
                    let error = BuildMessage::new("expected identifier, found reserved keyword `gen`", code.place(at));
                    errors.push(error.with_help("write `r#gen`"));
                }
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(BuildFailure::Errors(errors).into()) }
    }
}

fn spells_gen(text: &str) -> bool {
    let is_in_a_word = |it: char| it.is_alphanumeric() || it == '_';
    text.match_indices("gen")
        .any(|(at, word)| !text[..at].ends_with(is_in_a_word) && !text[at + word.len()..].starts_with(is_in_a_word))
}

/// A macro or an attribute takes any word, and only what it expands to has to parse.
fn is_in_a_macro(code: &Code, position: usize) -> bool {
    let mut open = Vec::new();
    for (at, lexeme) in code.lexemes[..position].iter().enumerate() {
        let before = |distance| code.spelling(at.wrapping_sub(distance));
        match lexeme {
            Lexeme::Open(_) => open.push(matches!(before(1), "!" | "#") || before(3) == "macro_rules"),
            Lexeme::Close(_) => drop(open.pop()),
            _ => {}
        }
    }
    open.contains(&true)
}
