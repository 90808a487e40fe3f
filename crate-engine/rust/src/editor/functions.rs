//! Marks on functions that only the source shows, because the SDK leaves them out of the schema.

use super::Code;
use rehearsal_host::program::{Mention, Source};

/// Finds `#[reducer(update)]`, which the SDK accepts and turns into an ordinary reducer.
pub fn update_hooks(source: &Source, most: usize) -> Vec<Mention> {
    let in_file = |code: Code| {
        let is_hook = |&name: &usize| code.items(name + 1).into_iter().any(|argument| code.text(argument) == "update");
        let mention = |name: usize| {
            let function = code.find(&["fn"]).find(|&token| token > name)?;
            Some(Mention { function: code.spelling(function + 1).into(), at: code.location(name) })
        };
        code.find(&["reducer", "("]).filter(is_hook).take(most).filter_map(mention).collect::<Vec<_>>()
    };
    Code::such_that(source, has_update_argument).flat_map(in_file).take(most).collect()
}

/// Whether `update` stands as an argument, as in `(update)`. The search runs after every edit, and this spares it from
/// lexing the many files that only call `.update(..)`.
fn has_update_argument(text: &str) -> bool {
    let before = text.match_indices("update").filter_map(|(start, _)| text.get(..start));
    before.map(str::trim_end).any(|before| before.ends_with(['(', ',']))
}
