//! The parser's answers. An edit changes one file, and a search of a project reads each many times, so they are kept.

use rehearsal_database::value::Location;
use rehearsal_syntax::{Depth, Read, Refusal, Request};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

type Parse = fn(&Request) -> Result<Read, Refusal>;
type Answer = Result<Rc<Read>, Refusal>;

/// A file's text, how deeply it was read, and what came of that.
type Version = (Rc<str>, Depth, Answer);

/// The deployed text, the edited one, and those that fixes try.
const VERSIONS_KEPT: usize = 6;

thread_local! {
    /// An editor is a constant, and so has no other way to the shell's parser.
    static PARSER: Cell<Option<Parse>> = const { Cell::new(None) };
    static KEPT: RefCell<BTreeMap<String, Vec<Version>>> = const { RefCell::new(BTreeMap::new()) };
}

pub(crate) fn use_parser(parse: Parse) {
    PARSER.set(Some(parse));
}

pub(crate) fn read(path: &str, text: &Rc<str>, depth: Depth) -> Answer {
    KEPT.with_borrow_mut(|kept| {
        let versions = kept.entry(path.into()).or_default();
        let known = versions.iter().position(|(known, deep, _)| *deep >= depth && known == text);
        let (text, depth, answer) = known.map(|at| versions.remove(at)).unwrap_or_else(|| {
            let parse = PARSER.get().expect("only a `TypeScript` leads here, and it has set the parser");
            (text.clone(), depth, parse(&Request { path: path.into(), text: text.to_string(), depth }).map(Rc::new))
        });
        // A parser that could not be fetched may be there next time.
        if !matches!(answer, Err(Refusal::Unsupported(_))) {
            versions.insert(0, (text, depth, answer.clone()));
            versions.truncate(VERSIONS_KEPT);
        }
        answer
    })
}

/// Turns the offsets in a text into lines and columns, and back.
pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    pub fn location(&self, file: &str, bytes: &Range<usize>) -> Location {
        let [(line, column), (end_line, end_column)] = [bytes.start, bytes.end].map(|offset| {
            let line = self.starts.partition_point(|start| *start <= offset);
            (
                line as u32,
                self.text.get(self.starts[line - 1]..offset).map_or(0, |before| before.chars().count()) as u32,
            )
        });
        Location { file: file.into(), line, column, end_line, end_column }
    }

    /// Lines count from 1. A column past the end of its line is that end.
    pub fn offset(&self, line: u32, column: u32) -> Option<usize> {
        let start = *self.starts.get((line as usize).checked_sub(1)?)?;
        let text = self.text[start..].lines().next().unwrap_or_default();
        Some(start + text.char_indices().nth(column as usize).map_or(text.len(), |(at, _)| at))
    }
}
