//! Reading rows out of a tree.

use super::tree::{Cursor, Entry, Tree};
use crate::value::{Row, Value, is_same_row};
use rustc_hash::FxHashSet;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::hint::black_box;
use std::rc::Rc;

/// A value for each column, to complete the rows that were stored before it was added.
#[derive(Clone, Debug, Default)]
pub(super) struct Padding(pub Row);

impl Padding {
    #[inline]
    pub fn cell<'a>(&'a self, row: &'a [Value], column: usize) -> &'a Value {
        row.get(column).or_else(|| self.0.get(column)).unwrap_or(&Value::Unit)
    }

    #[inline]
    pub fn complete(&self, row: &Row) -> Row {
        match self.0.get(row.len()..) {
            None | Some([]) => row.clone(),
            Some(added) => row.iter().chain(added).cloned().collect(),
        }
    }
}

/// Rows as they were when the scan began. It borrows nothing, so the table may change meanwhile.
#[derive(Clone, Debug)]
pub struct Rows {
    cursor: Cursor,
    /// The id of the first row past the end.
    end: Option<u64>,
    padding: Padding,
    given: usize,
}

/// A scan that has gone this far is likely to go on.
const ROWS_BEFORE_PREFETCHING: usize = 16;

impl Rows {
    pub(super) fn new(cursor: Cursor, end: Option<u64>, padding: Padding) -> Rows {
        Rows { cursor, end, padding, given: 0 }
    }

    pub(super) fn entries(self) -> impl Iterator<Item = Entry> {
        self.cursor.take_while(move |entry| Some(entry.id) != self.end)
    }
}

impl Iterator for Rows {
    type Item = Row;

    #[inline]
    fn next(&mut self) -> Option<Row> {
        let entry = self.cursor.entry().filter(|entry| Some(entry.id) != self.end)?;
        let row = self.padding.complete(&entry.row);
        self.cursor.advance();
        self.given += 1;
        if let Some(entries) = self.cursor.entered_leaf().filter(|_| self.given >= ROWS_BEFORE_PREFETCHING) {
            prefetch(entries);
        }
        Some(row)
    }
}

/// Brings rows and their strings into the cache. In an index's order they lie far apart, and a tight loop waits for
/// many at once where the interpreter would wait for each. Wasm has no instruction for it.
#[inline(never)]
fn prefetch(entries: &[Entry]) {
    let ends = |row: &Row| Rc::strong_count(row) + usize::from(matches!(row.last(), Some(Value::Unit)));
    black_box(entries.iter().map(|entry| ends(&entry.row)).sum::<usize>());
    for entry in entries {
        for cell in entry.row.iter() {
            if let Value::String(text) = cell {
                black_box(Rc::strong_count(text));
            }
        }
    }
}

/// The net difference between two states of a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub inserted: Vec<Row>,
    pub deleted: Vec<Row>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.inserted.is_empty() && self.deleted.is_empty()
    }

    /// Compares two trees in id order, without looking into the parts that they share.
    pub(super) fn between(before: &Tree, after: &Tree, padding: &Padding) -> Changes {
        let (mut before, mut after, mut changes) = (before.start(), after.start(), Changes::default());
        let complete = |entry: Entry| padding.complete(&entry.row);
        loop {
            while before.skip_shared(&mut after) {}
            let order = match (before.entry(), after.entry()) {
                (None, None) => return changes.net(),
                (Some(old), Some(new)) if Row::ptr_eq(&old.row, &new.row) => {
                    before.advance();
                    after.advance();
                    continue;
                }
                (Some(old), Some(new)) => old.id.cmp(&new.id),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            if order.is_le() {
                changes.deleted.extend(before.next().map(complete));
            }
            if order.is_ge() {
                changes.inserted.extend(after.next().map(complete));
            }
        }
    }

    /// Leaves out the rows that were deleted and inserted again.
    fn net(mut self) -> Changes {
        if !self.inserted.is_empty() && !self.deleted.is_empty() {
            let mut gone: FxHashSet<SameRow> = self.deleted.iter().cloned().map(SameRow).collect();
            self.inserted.retain(|row| !gone.remove(&SameRow(row.clone())));
            self.deleted.retain(|row| gone.contains(&SameRow(row.clone())));
        }
        self
    }
}

#[derive(Eq)]
struct SameRow(Row);

impl PartialEq for SameRow {
    fn eq(&self, other: &Self) -> bool {
        is_same_row(&self.0, &other.0)
    }
}

impl Hash for SameRow {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
