//! Advice on what the build refused. It goes by the error's [`Mistake`] and by the tokens on its line.

mod habits;
mod names;

use super::{Code, Patch, patch};
use rehearsal_host::program::{BuildAdvice, BuildMessage, Mistake, Source};
use std::ops::Range;

/// The line of an error.
struct Line<'a> {
    source: &'a Source,
    code: Code<'a>,
    tokens: Range<usize>,
    /// The tokens that the error points at.
    culprit: Range<usize>,
    mistake: Option<&'a Mistake>,
}

impl Line<'_> {
    fn find(&self, spellings: &[&str]) -> Option<usize> {
        self.tokens.clone().find(|&token| self.code.reads(token, spellings))
    }

    fn edit(&self, title: impl Into<String>, patches: impl IntoIterator<Item = Patch>) -> Option<(String, Source)> {
        Some((title.into(), patch::apply(self.source, patches)?))
    }
}

fn advice(help: impl Into<String>, rewrites: impl IntoIterator<Item = (String, Source)>) -> Option<BuildAdvice> {
    Some(BuildAdvice { help: help.into(), rewrites: rewrites.into_iter().collect() })
}

/// The help is that of the first adviser who recognises the error, and the rewrites are those of all who do.
pub fn advise(message: &BuildMessage, source: &Source) -> Option<BuildAdvice> {
    let at = message.at.as_ref()?;
    let (code, culprit) = Code::at(source, at)?;
    let line = Line { source, tokens: code.line(at.line), code, culprit, mistake: message.mistake.as_ref() };
    let advisers: [fn(&Line) -> Option<BuildAdvice>; _] = [
        habits::env_get,
        habits::first_version,
        habits::absent_method,
        habits::private_view,
        habits::missing_mut,
        names::missing_field,
        names::missing_import,
        names::near_miss,
        habits::undeclared_key,
        habits::printing,
    ];
    advisers.into_iter().filter_map(|adviser| adviser(&line)).reduce(|mut first, next| {
        first.rewrites.extend(next.rewrites);
        first
    })
}
