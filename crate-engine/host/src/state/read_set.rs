//! What a view has read, and whether a transaction's writes reach it.

use crate::program::Reads;
use rehearsal_database::store::{Store, Table};
use rehearsal_database::value::{Row, Value};
use rustc_hash::FxHashSet;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

/// Tables go by the server's numbers. A table that gains a column gets a new one, and so is no longer followed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ReadSet {
    pub whole_tables: BTreeSet<u32>,
    /// The keys that were looked up, by the table and the columns of the index.
    keys: BTreeMap<(u32, Vec<usize>), Keys>,
    pub environment: bool,
}

type Keys = FxHashSet<Box<[Value]>>;

/// The tables that a transaction has written to, even if the writes cancel out.
#[derive(Default)]
pub(crate) struct Writes {
    tables: BTreeMap<u32, Written>,
    pub environment: bool,
}

struct Written {
    before: Table,
    after: Table,
    /// The rows that came or went. Few transactions meet a view that needs them.
    rows: OnceCell<Vec<Row>>,
    /// Their keys, by the columns of an index. Each instance of a view asks, and there may be as many as there are rows.
    keys: RefCell<BTreeMap<Vec<usize>, Keys>>,
}

impl ReadSet {
    pub fn of(reads: Reads, store: &Store) -> Self {
        let mut set = Self { environment: !reads.env.is_empty(), ..Self::default() };
        for (read, table) in reads.tables.into_iter().zip(store.tables()) {
            set.whole_tables.extend(read.whole_table.then_some(table.id));
            let used = read.keys.into_iter().zip(&table.schema().indexes).filter(|(keys, _)| !keys.is_empty());
            used.for_each(|(keys, index)| set.keys.entry((table.id, index.columns.clone())).or_default().extend(keys));
        }
        set
    }

    pub fn absorb(&mut self, other: &Self) {
        self.environment |= other.environment;
        self.whole_tables.extend(&other.whole_tables);
        for (index, keys) in &other.keys {
            self.keys.entry(index.clone()).or_default().extend(keys.iter().cloned());
        }
    }

    pub fn follows(&self, table: u32) -> bool {
        self.whole_tables.contains(&table) || self.keys.keys().any(|(followed, _)| *followed == table)
    }

    pub fn is_reached_by(&self, writes: &Writes) -> bool {
        let is_hit = |((table, columns), keys): (&(u32, Vec<usize>), &Keys)| {
            writes.tables.get(table).is_some_and(|written| written.touches(columns, keys))
        };
        (self.environment && writes.environment)
            || self.whole_tables.iter().any(|table| writes.tables.contains_key(table))
            || self.keys.iter().any(is_hit)
    }
}

impl Writes {
    /// The writes between two states of a store, to the tables at these positions in the later one.
    pub fn between(before: &Store, after: &Store, positions: impl IntoIterator<Item = usize>) -> Self {
        let written = |after: &Table| {
            let before = before.tables().find(|before| before.id == after.id)?.clone();
            Some((after.id, Written { before, after: after.clone(), rows: OnceCell::new(), keys: RefCell::default() }))
        };
        let tables = positions.into_iter().filter_map(|position| written(after.table(position)?)).collect();
        Self { tables, environment: false }
    }
}

impl Written {
    /// Whether a row that came or went has one of these keys in these columns.
    fn touches(&self, columns: &[usize], read: &Keys) -> bool {
        let key_of = |row: &Row| columns.iter().filter_map(|&column| row.get(column).cloned()).collect();
        let mut keys = self.keys.borrow_mut();
        !keys.entry(columns.to_vec()).or_insert_with(|| self.rows().iter().map(key_of).collect()).is_disjoint(read)
    }

    fn rows(&self) -> &[Row] {
        self.rows.get_or_init(|| {
            let changes = self.after.changes_since(&self.before);
            [changes.inserted, changes.deleted].concat()
        })
    }
}
