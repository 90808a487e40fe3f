//! What a call read.

use rehearsal_database::store::KeyRange;
use rehearsal_database::value::{Location, Row, Value};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Bound;

#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// By the table's position.
    pub tables: Vec<TableReads>,
    /// Each key once for each place that read it.
    pub env: Vec<EnvRead>,
    /// The last row that the call was given, and its table's position.
    pub last_row: Option<(usize, Row)>,
    /// The prefixes and ranges that it asked for. They are kept only by [`Context::tracing`](super::Context::tracing).
    pub ranges: Option<BTreeSet<Lookup>>,
}

/// A search of an index: its first columns equal `prefix`, and the next one is between the bounds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lookup {
    pub table: usize,
    pub index: usize,
    pub prefix: Vec<Value>,
    /// Each bound has its value, and whether that is included.
    pub start: Option<(Value, bool)>,
    pub end: Option<(Value, bool)>,
}

impl Lookup {
    pub fn new(table: usize, index: usize, range: KeyRange<'_>) -> Self {
        let [start, end] = [range.start, range.end].map(|bound| match bound {
            Bound::Included(value) => Some((value.clone(), true)),
            Bound::Excluded(value) => Some((value.clone(), false)),
            Bound::Unbounded => None,
        });
        Lookup { table, index, prefix: range.prefix.to_vec(), start, end }
    }

    pub fn range(&self) -> KeyRange<'_> {
        let [start, end] = [&self.start, &self.end].map(|bound| match bound {
            Some((value, true)) => Bound::Included(value),
            Some((value, false)) => Bound::Excluded(value),
            None => Bound::Unbounded,
        });
        KeyRange { prefix: &self.prefix, start, end }
    }
}

#[derive(Clone, Debug, Default)]
pub struct TableReads {
    /// Also by a lookup that found nothing.
    pub is_used: bool,
    pub rows_scanned: u64,
    /// Set by a scan, a count, a range or a prefix: any write to the table could change what the call saw.
    pub whole_table: bool,
    /// The whole keys that a view looked up, found or not, by the index's position.
    pub keys: Vec<FxHashSet<Box<[Value]>>>,
}

impl TableReads {
    pub fn key_count(&self) -> usize {
        self.keys.iter().map(FxHashSet::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        !self.whole_table && self.rows_scanned == 0 && self.key_count() == 0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnvRead {
    pub key: String,
    pub was_set: bool,
    pub at: Option<Location>,
}
