//! What the real build and `spacetime publish` would make of a module's code, beyond its types and its tables.
//!
//! The [`Plan`] has what the manifests put in doubt. A survey adds what the code does: a condition that a build script
//! may turn on, a macro that may declare tables, a call that may need an import. Each is [`Unseen`] with a state, so a
//! publish doubts only those that differ from the running module's.

mod conditions;
mod imports;
mod includes;
mod linking;
mod macros;
mod opaque;
mod printing;
mod reserved;
mod startup;

use super::program::Module;
use crate::cargo::{Plan, place};
use crate::problem::Built;
use crate::syntax::{Lexeme, Lexemes, SourceMap};
use rehearsal_database::value::Location;
use rehearsal_host::program::{Build, BuildMessage, Program, Source, Unseen};
use std::collections::BTreeSet;
use std::rc::Rc;

pub(super) struct Survey<'a> {
    plan: &'a Plan,
    source: &'a Source,
    map: &'a SourceMap,
    linked: BTreeSet<usize>,
    opaque_types_are_unseen: bool,
    has_unread_files: bool,
    unseen: Vec<Unseen>,
    assumptions: Vec<BuildMessage>,
}

impl<'a> Survey<'a> {
    pub fn new(plan: &'a Plan, source: &'a Source, map: &'a SourceMap) -> Self {
        Survey {
            plan,
            source,
            map,
            linked: BTreeSet::new(),
            opaque_types_are_unseen: false,
            has_unread_files: false,
            unseen: plan.unseen.clone(),
            assumptions: plan.assumptions.clone(),
        }
    }

    /// Fails if the server could not load the binary, or if it cannot be told whether that is a module at all.
    pub fn check_binary(&mut self, module: &Module) -> Built<()> {
        self.check_reserved_words()?;
        self.check_sdk_is_linked(&module.krate)?;
        self.check_foreign_items(module)?;
        self.note_raw_attributes();
        self.note_unread_files();
        self.check_startup_functions()?;
        self.note_calls_that_may_import(&module.krate);
        self.note_unexpanded_macros(&module.krate);
        self.note_what_the_sdk_may_lack(module.declarations());
        self.opaque_types_are_unseen = self.note_opaque_columns(module.declarations());
        Ok(())
    }

    pub fn into_build(self, program: Built<Rc<dyn Program>>) -> Build {
        let Survey { plan, source, unseen, assumptions, opaque_types_are_unseen, has_unread_files, .. } = self;
        let refusals = printing::refusals(source, &plan.lint_dir).chain(plan.refusals.clone()).collect();
        Build {
            assumptions,
            unseen,
            opaque_types_are_unseen,
            has_unread_files,
            refusals,
            ..Build::of(program.map_err(|failure| *failure))
        }
    }

    /// The files that one crate has loaded.
    fn code_of(&self, unit: usize) -> impl Iterator<Item = Code<'a>> + use<'a> {
        let source = self.source;
        self.map.files_of(unit).into_iter().filter_map(|path| Some(Code::new(path, source.file(path)?)))
    }

    fn all_code(&self) -> Vec<Code<'a>> {
        (0..self.plan.units.len()).flat_map(|unit| self.code_of(unit)).collect()
    }

    fn cannot_see(&mut self, subject: String, state: String, risk: &'static str, at: Option<Location>) {
        self.unseen.push(Unseen { subject, state, risk, may_declare: false, at });
    }

    fn assume(&mut self, message: String, at: Option<Location>, help: &str) {
        self.assumptions.push(BuildMessage::new(message, at).with_help(help));
    }
}

/// A file as its lexemes. Much of what a survey looks for is in code that Rehearsal could not check.
struct Code<'a> {
    path: &'a str,
    text: &'a str,
    lexemes: Vec<Lexeme<'a>>,
    ranges: Vec<std::ops::Range<usize>>,
}

impl<'a> Code<'a> {
    fn new(path: &'a str, text: &'a str) -> Self {
        let (lexemes, ranges) = Lexemes::new(text).unzip();
        Code { path, text, lexemes, ranges }
    }

    /// Each word, after its position among the lexemes.
    fn words(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.lexemes
            .iter()
            .enumerate()
            .filter_map(|(at, it)| if let Lexeme::Word(word) = it { Some((at, *word)) } else { None })
    }

    /// The text of a lexeme, which is empty past the end.
    fn spelling(&self, at: usize) -> &'a str {
        self.ranges.get(at).map_or("", |range| &self.text[range.clone()])
    }

    fn place(&self, at: usize) -> Option<Location> {
        Some(place(self.path, self.text[..self.ranges.get(at)?.start].matches('\n').count() as u32 + 1))
    }

    /// The position after the item that goes on at `start`: after its `;`, or after its braces.
    fn end_of_item(&self, start: usize) -> usize {
        self.end_where(start, |lexeme| matches!(lexeme, Lexeme::Close('}') | Lexeme::Punct { symbol: ';', .. }))
    }

    /// The position after the first lexeme from `start` on that `is_last`, outside any bracket that opens on the way.
    fn end_where(&self, start: usize, is_last: impl Fn(Lexeme) -> bool) -> usize {
        let mut depth = 0usize;
        let length = self.lexemes[start..].iter().position(|&lexeme| {
            match lexeme {
                Lexeme::Open(_) => depth += 1,
                Lexeme::Close(_) => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 && is_last(lexeme)
        });
        length.map_or(self.lexemes.len(), |length| start + length + 1)
    }
}
