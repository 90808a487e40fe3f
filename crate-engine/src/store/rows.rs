//! Reading rows out of a tree.

use super::tree::{Cursor, Entry, Tree};
use crate::value::{Row, Value, is_same_row};
use rustc_hash::FxHashSet;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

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
    pub(super) cursor: Cursor,
    /// The id of the first row past the end.
    pub(super) end: Option<u64>,
    pub(super) padding: Padding,
}

impl Rows {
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
        Some(row)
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
