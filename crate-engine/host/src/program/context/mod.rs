//! Everything that a running function can reach. Tables and indexes go by their position in the declarations.

mod procedure;

pub use procedure::TransactionError;

use super::{Due, EnvError, EnvRead, Environment, Lookup, Reads, Reply, Request, TableReads, Unsupported};
use procedure::Transaction;
use rehearsal_database::schema::{Schema, is_valid_key, smallest_system_row};
use rehearsal_database::store::{KeyRange, MAX_ROWS, Ranged, Store, Table, Uncommitted, UniqueViolation, UpdateError};
use rehearsal_database::value::{Location, Row, U256, Value, weight};
use std::mem::take;
use std::ops::Bound;
use std::rc::Rc;

/// The most that one transaction may write, as it would lie in memory with nothing shared.
const MAX_BYTES_WRITTEN: usize = 768 << 20;
/// The server's timer cannot look further ahead than this many microseconds.
const MAX_SCHEDULE_DELAY: i64 = ((1 << 36) - 1) * 1_000;

/// Who is calling, and when.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    /// Zero in an anonymous view.
    pub sender: U256,
    pub connection_id: Option<u128>,
    /// The claims of the connection's token, as JSON.
    pub token: Option<Rc<str>>,
    /// Microseconds since 1970.
    pub timestamp: i64,
    pub database_identity: U256,
}

/// One call's access to the database. It owns a snapshot, which the host commits or drops.
#[derive(Debug, Default)]
pub struct Context {
    pub caller: Caller,
    schema: Rc<Schema>,
    environment: Environment,
    effects: Effects,
    transaction: Transaction,
    tracks_keys: bool,
    room_for_rows: usize,
    bytes_written: usize,
    request: Option<Request>,
    replies: Rc<Vec<Reply>>,
    micros_passed: i64,
}

/// The writes of one transaction.
#[derive(Debug)]
pub struct Commit {
    pub store: Store,
    /// The positions of the tables that were written to, even if the writes were refused or cancelled out.
    pub touched: Vec<usize>,
    /// The rows written to scheduled tables, each with its table's position.
    pub scheduled: Vec<(usize, Row)>,
    /// How many lines the function had logged by then.
    pub lines_logged: usize,
}

/// What a call leaves behind.
#[derive(Debug, Default)]
pub struct Effects {
    pub store: Store,
    pub reads: Reads,
    /// Whether each table was written to, even if the writes were refused or cancelled out.
    touched: Vec<bool>,
    scheduled: Vec<(usize, Row)>,
    /// The transaction's new rows, as far as the call had to find them. Passing this on saves the next call that work.
    pub uncommitted: Uncommitted,
    /// The transactions that a procedure committed, in order.
    pub commits: Vec<Commit>,
    /// Whether a procedure ended in a transaction.
    pub left_open: bool,
    /// When a procedure last woke, if it slept.
    pub woke_at: Option<i64>,
    /// The functions that are to run as soon as they can, each with its arguments in BSATN.
    pub immediate: Vec<(String, Vec<u8>)>,
}

impl Effects {
    /// Takes the writes of the open transaction.
    pub fn take_writes(&mut self) -> Commit {
        let touched = (0..self.touched.len()).filter(|&table| self.touched[table]).collect();
        self.touched.fill(false);
        Commit { store: take(&mut self.store), touched, scheduled: take(&mut self.scheduled), lines_logged: 0 }
    }

    /// Whether the call read or wrote the table with this canonical name.
    pub fn has_used(&self, table: &str) -> bool {
        self.store.position(table).is_some_and(|position| {
            self.touched.get(position) == Some(&true)
                || self.commits.iter().any(|commit| commit.touched.contains(&position))
                || self.reads.tables.get(position).is_some_and(|it| it.is_used)
        })
    }
}

/// A scan in progress, for [`Context::next`]. Later writes do not disturb it.
#[derive(Clone, Debug)]
pub struct Scan {
    table: usize,
    rows: Option<Ranged>,
}

#[derive(Clone, Debug)]
pub enum WriteError {
    Unique(UniqueViolation),
    /// Only from `update`.
    NoSuchRow,
    /// A scheduled row is due more than two years from now.
    DelayTooLong,
    /// The server kills the instance, for this reason.
    Trap(String),
    /// One of Rehearsal's own limits.
    Unsupported(Unsupported),
}

impl Context {
    pub fn for_reducer(schema: Rc<Schema>, store: Store, environment: Environment, caller: Caller) -> Self {
        let indexes = |table: &Table| vec![Default::default(); table.schema().indexes.len()];
        let tables = store.tables().map(|table| TableReads { keys: indexes(table), ..TableReads::default() }).collect();
        let room_for_rows = MAX_ROWS.saturating_sub(store.tables().map(Table::len).sum());
        let (reads, touched) = (Reads { tables, ..Reads::default() }, vec![false; store.tables().len()]);
        let uncommitted = Uncommitted::since(store.clone());
        let effects = Effects { store, reads, touched, uncommitted, ..Effects::default() };
        Self { caller, schema, environment, effects, room_for_rows, ..Self::default() }
    }

    pub fn for_view(schema: Rc<Schema>, store: Store, environment: Environment, caller: Caller) -> Self {
        Self { tracks_keys: true, ..Self::for_reducer(schema, store, environment, caller) }
    }

    /// Places the call in a transaction that has written already, as a view that a write runs is.
    pub fn within(mut self, uncommitted: Uncommitted) -> Self {
        self.effects.uncommitted = uncommitted;
        self
    }

    /// Also keeps each prefix and range that the call asks for.
    pub fn tracing(mut self) -> Self {
        self.effects.reads.ranges = Some(Default::default());
        self
    }

    pub fn schema(&self) -> &Rc<Schema> {
        &self.schema
    }

    /// The value of a key in the environment, if it is set. `at` is the user's line that asked.
    ///
    /// # Errors
    ///
    /// If the key is no valid name, or the module does not declare it.
    pub fn env(&mut self, key: &str, at: Option<Location>) -> Result<Option<&str>, EnvError> {
        if !is_valid_key(key) {
            return Err(EnvError::InvalidKey);
        }
        let (value, reads) = (self.environment.get(key), &mut self.effects.reads.env);
        if !reads.iter().any(|read| read.key == key && read.at == at) {
            reads.push(EnvRead { key: key.into(), was_set: value.is_some(), at });
        }
        match self.schema.environment.iter().any(|declared| &*declared.name == key) {
            true => Ok(value.map(String::as_str)),
            false => Err(EnvError::Undeclared),
        }
    }

    pub fn count(&mut self, table: usize) -> u64 {
        self.read_whole(table);
        self.effects.store.table(table).map_or(0, Table::len) as u64
    }

    pub fn scan(&mut self, table: usize) -> Scan {
        self.read_whole(table);
        // A row without columns has no bytes, so the module takes it for the end.
        let stored = self.effects.store.table(table).filter(|stored| !stored.schema().columns.is_empty());
        Scan { table, rows: stored.map(|stored| stored.scan().into()) }
    }

    /// Gives the rows that this transaction has written first, as the server does.
    pub fn filter(&mut self, table: usize, index: usize, range: KeyRange<'_>) -> Scan {
        let stored = self.effects.store.table(table);
        let rows = stored.map(|stored| self.effects.uncommitted.range(table, stored, index, range));
        let width = stored.and_then(|stored| stored.schema().indexes.get(index)).map(|index| index.columns.len());
        match range {
            KeyRange { prefix, start: Bound::Unbounded, end: Bound::Unbounded } if Some(prefix.len()) == width => {
                self.read_key(table, index, prefix);
            }
            KeyRange { prefix, start: Bound::Included(first), end: Bound::Included(last) }
                if first == last && Some(prefix.len() + 1) == width =>
            {
                self.read_key(table, index, &[prefix, std::slice::from_ref(first)].concat());
            }
            _ => {
                self.read_whole(table);
                if let Some(ranges) = &mut self.effects.reads.ranges {
                    ranges.insert(Lookup::new(table, index, range));
                }
            }
        }
        Scan { table, rows }
    }

    #[inline]
    pub fn next(&mut self, scan: &mut Scan) -> Option<Row> {
        let row = scan.rows.as_mut()?.next()?;
        Some(self.hand_over(scan.table, row))
    }

    /// Says that the last rows were handed over together, so that none of them is the one that the call is working on.
    pub fn end_batch(&mut self) {
        self.effects.reads.last_row = None;
    }

    /// Runs a function of the module soon after this call, whatever becomes of its transaction.
    pub fn schedule_immediately(&mut self, function: String, args: Vec<u8>) {
        self.effects.immediate.push((function, args));
    }

    /// The row with this key in a unique index.
    pub fn find(&mut self, table: usize, index: usize, key: &[Value]) -> Option<Row> {
        self.read_key(table, index, key);
        let row = self.effects.store.table(table)?.find(index, key)?;
        Some(self.hand_over(table, row))
    }

    /// Returns the row with its `auto_inc` columns filled in.
    ///
    /// # Errors
    ///
    /// Any [`WriteError`]. `NoSuchRow` means that there is no such table, as outside a transaction.
    pub fn insert(&mut self, table: usize, row: Row) -> Result<Row, WriteError> {
        self.check_accessor(table, &row)?;
        self.weigh(&row)?;
        if self.room_for_rows == 0 {
            return Err(over_limit(format!("a database can hold at most {MAX_ROWS} rows here")));
        }
        let inserted = self.touch(table).ok_or(WriteError::NoSuchRow)?.insert(row).map_err(WriteError::Unique)?;
        self.room_for_rows -= usize::from(inserted.is_new);
        self.schedule(table, inserted.row)
    }

    /// Replaces the row that has the same key in a unique index, and returns the new one.
    ///
    /// # Errors
    ///
    /// Any [`WriteError`] but a trap.
    pub fn update(&mut self, table: usize, index: usize, row: Row) -> Result<Row, WriteError> {
        match self.touch(table).ok_or(WriteError::NoSuchRow)?.update(index, row) {
            Ok(updated) => {
                self.bytes_written = self.bytes_written.saturating_sub(weight(&updated.old));
                self.weigh(&updated.new)?;
                self.schedule(table, updated.new)
            }
            Err(UpdateError::NoSuchRow) => Err(WriteError::NoSuchRow),
            Err(UpdateError::Unique(violation)) => Err(WriteError::Unique(violation)),
        }
    }

    /// Deletes the row that equals this one, and says whether there was one.
    pub fn delete(&mut self, table: usize, row: &Row) -> bool {
        let was_there = self.touch(table).is_some_and(|table| table.delete(row));
        self.room_for_rows += usize::from(was_there);
        was_there
    }

    /// Returns how many rows it deleted.
    pub fn delete_range(&mut self, table: usize, index: usize, range: KeyRange<'_>) -> u64 {
        self.reads_of(table);
        let deleted = self.effects.store.table_mut(table).map_or(0, |table| table.delete_range(index, range).len());
        self.note_deleted(table, deleted)
    }

    /// Returns the server's count of the rows that it deleted, which includes those that this call had deleted before.
    pub fn clear(&mut self, table: usize) -> u64 {
        let states = self.effects.uncommitted.committed().table(table).zip(self.effects.store.table(table));
        let counted = states.map_or(0, |(old, new)| old.len() + new.scan().filter(|row| !old.contains(row)).count());
        let deleted = self.touch(table).map_or(0, Table::clear);
        self.note_deleted(table, deleted);
        counted as u64
    }

    /// An accessor such as `st_var` sends the row to that system table. If it is too short to be read as one of that
    /// table's, the call traps. What else may happen cannot be told, and the host finds that out after the call.
    fn check_accessor(&self, table: usize, row: &[Value]) -> Result<(), WriteError> {
        let Some(table) = self.schema.tables.get(table) else { return Ok(()) };
        let bytes = || row.iter().zip(&table.columns).map(|(cell, column)| cell.encoded_len(&column.ty)).sum::<usize>();
        match smallest_system_row(&table.accessor) {
            Some(smallest) if bytes() < smallest => Err(WriteError::Trap(format!(
                "the accessor `{}` leads to the system table of that name, which cannot take this row",
                table.accessor
            ))),
            _ => Ok(()),
        }
    }

    fn note_deleted(&mut self, table: usize, rows: usize) -> u64 {
        if rows > 0 {
            self.touch(table);
        }
        self.room_for_rows += rows;
        rows as u64
    }

    fn touch(&mut self, table: usize) -> Option<&mut Table> {
        let stored = self.effects.store.table_mut(table)?;
        *self.effects.touched.get_mut(table)? = true;
        Some(stored)
    }

    fn weigh(&mut self, row: &[Value]) -> Result<(), WriteError> {
        self.bytes_written = self.bytes_written.saturating_add(weight(row));
        match self.bytes_written > MAX_BYTES_WRITTEN {
            true => Err(over_limit(format!("one call can write at most {} MiB here", MAX_BYTES_WRITTEN >> 20))),
            false => Ok(()),
        }
    }

    fn schedule(&mut self, table: usize, row: Row) -> Result<Row, WriteError> {
        let now = self.caller.timestamp;
        if let Some(due) = self.schema.tables.get(table).and_then(|schema| Due::of(schema, &row)) {
            if due.first_after(now).saturating_sub(now) >= MAX_SCHEDULE_DELAY {
                return Err(WriteError::DelayTooLong);
            }
            self.effects.scheduled.push((table, row.clone()));
        }
        Ok(row)
    }

    #[inline]
    fn hand_over(&mut self, table: usize, row: Row) -> Row {
        if let Some(reads) = self.effects.reads.tables.get_mut(table) {
            reads.rows_scanned += 1;
        }
        self.effects.reads.last_row = Some((table, row.clone()));
        row
    }

    fn read_whole(&mut self, table: usize) {
        if let Some(reads) = self.reads_of(table) {
            reads.whole_table = true;
        }
    }

    fn reads_of(&mut self, table: usize) -> Option<&mut TableReads> {
        let reads = self.effects.reads.tables.get_mut(table)?;
        reads.is_used = true;
        Some(reads)
    }

    fn read_key(&mut self, table: usize, index: usize, key: &[Value]) {
        let tracks_keys = self.tracks_keys;
        if let Some(keys) = self.reads_of(table).and_then(|reads| reads.keys.get_mut(index))
            && tracks_keys
            && !keys.contains(key)
        {
            keys.insert(key.into());
        }
    }
}

fn over_limit(reason: String) -> WriteError {
    WriteError::Unsupported(Unsupported { reason, at: None })
}
