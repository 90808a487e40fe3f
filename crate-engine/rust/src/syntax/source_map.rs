//! From spans to places in files.

use super::ast::{ChunkId, Span};
use rehearsal_database::value::Location;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Where each chunk is, as of one compile.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// Each chunk's file, the number of lines before it, and its crate.
    chunks: FxHashMap<ChunkId, (Rc<str>, u32, usize)>,
    /// The crate that is being loaded.
    pub(super) unit: usize,
    /// In the order in which they were read.
    files: Vec<Rc<str>>,
    pub(super) hidden_by_features: Vec<Span>,
}

impl SourceMap {
    /// `None` for a span in the library.
    pub fn locate(&self, span: Span) -> Option<Location> {
        let (file, lines_before, _) = self.chunks.get(&span.chunk)?;
        Some(Location {
            file: file.clone(),
            line: lines_before + span.line + 1,
            column: span.column.into(),
            end_line: lines_before + span.end_line + 1,
            end_column: span.end_column.into(),
        })
    }

    pub fn file_of(&self, span: Span) -> Option<Rc<str>> {
        Some(self.chunks.get(&span.chunk)?.0.clone())
    }

    /// Orders spans as rustc does. It reads all of a file before the modules that the file declares.
    pub fn reading_order(&self, span: Span) -> Option<(usize, u32)> {
        let Location { file, line, .. } = self.locate(span)?;
        Some((self.files.iter().position(|read| *read == file)?, line))
    }

    /// The crate in which a span is written. The library counts as part of the module's own.
    pub fn unit_of(&self, span: Span) -> usize {
        self.chunks.get(&span.chunk).map_or(0, |(.., unit)| *unit)
    }

    /// The files that a crate has loaded.
    pub fn files_of(&self, unit: usize) -> BTreeSet<&str> {
        self.chunks.values().filter(|(.., owner)| *owner == unit).map(|(file, ..)| &**file).collect()
    }

    /// The conditions on features that left out a module, table, view or reducer.
    pub fn hidden_by_features(&self) -> &[Span] {
        &self.hidden_by_features
    }

    pub(super) fn place(&mut self, chunk: ChunkId, file: Rc<str>, lines_before: u32) {
        if self.files.last() != Some(&file) {
            self.files.push(file.clone());
        }
        self.chunks.insert(chunk, (file, lines_before, self.unit));
    }

    pub(super) fn has(&self, chunk: ChunkId) -> bool {
        self.chunks.contains_key(&chunk)
    }

    /// The start of a line, for an error about text that is not parsed.
    pub fn span_at(&mut self, file: &str, line: u32) -> Span {
        let chunk = fresh_chunk();
        self.place(chunk, file.into(), line.saturating_sub(1));
        Span { chunk, ..Span::default() }
    }
}

/// An id that no other chunk in this thread has, the library's included.
pub(super) fn fresh_chunk() -> ChunkId {
    thread_local!(static LAST: Cell<u32> = const { Cell::new(0) });
    LAST.set(LAST.get().wrapping_add(1));
    ChunkId(LAST.get())
}
