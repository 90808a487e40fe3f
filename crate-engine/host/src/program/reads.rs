//! What a call read.

use rehearsal_database::value::{Location, Row, Value};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// By the table's position.
    pub tables: Vec<TableReads>,
    /// Each key once for each place that read it.
    pub env: Vec<EnvRead>,
    /// The last row that the call was given, and its table's position.
    pub last_row: Option<(usize, Row)>,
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
