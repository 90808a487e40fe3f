//! Everything that a running function can reach. Tables and indexes go by their position in the declarations.

use super::{Due, EnvError, EnvRead, Environment, Reads, TableReads, Unsupported};
use rehearsal_database::schema::{Schema, is_valid_key};
use rehearsal_database::store::{KeyRange, MAX_ROWS, Rows, Store, Table, UniqueViolation, UpdateError};
use rehearsal_database::value::{Location, Row, U256, Value, weight};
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
    /// The tables as they were before the call.
    committed: Store,
    effects: Effects,
    tracks_keys: bool,
    room_for_rows: usize,
    bytes_written: usize,
}

/// What a call leaves behind.
#[derive(Debug, Default)]
pub struct Effects {
    pub store: Store,
    pub reads: Reads,
    /// Whether each table was written to, even if the writes were refused or cancelled out.
    pub touched: Vec<bool>,
    /// The rows written to scheduled tables, each with its table's position.
    pub scheduled: Vec<(usize, Row)>,
}

impl Effects {
    /// Whether the call read or wrote the table with this canonical name.
    pub fn has_used(&self, table: &str) -> bool {
        self.store.position(table).is_some_and(|position| {
            self.touched.get(position) == Some(&true) || self.reads.tables.get(position).is_some_and(|it| it.is_used)
        })
    }
}

/// A scan in progress, for [`Context::next`]. Later writes do not disturb it.
#[derive(Clone, Debug)]
pub struct Scan {
    table: usize,
    rows: Option<Rows>,
}

#[derive(Clone, Debug)]
pub enum WriteError {
    Unique(UniqueViolation),
    /// Only from `update`.
    NoSuchRow,
    /// A scheduled row is due more than two years from now.
    DelayTooLong,
    /// One of Rehearsal's own limits.
    Unsupported(Unsupported),
}

impl Context {
    pub fn for_reducer(schema: Rc<Schema>, store: Store, environment: Environment, caller: Caller) -> Self {
        let indexes = |table: &Table| vec![Default::default(); table.schema().indexes.len()];
        let tables = store.tables().map(|table| TableReads { keys: indexes(table), ..TableReads::default() }).collect();
        let room_for_rows = MAX_ROWS.saturating_sub(store.tables().map(Table::len).sum());
        let (reads, touched) = (Reads { tables, ..Reads::default() }, vec![false; store.tables().len()]);
        let effects = Effects { store: store.clone(), reads, touched, scheduled: Vec::new() };
        Self {
            caller,
            schema,
            environment,
            committed: store,
            effects,
            tracks_keys: false,
            room_for_rows,
            bytes_written: 0,
        }
    }

    pub fn for_view(schema: Rc<Schema>, store: Store, environment: Environment, caller: Caller) -> Self {
        Self { tracks_keys: true, ..Self::for_reducer(schema, store, environment, caller) }
    }

    pub fn finish(self) -> Effects {
        self.effects
    }

    pub fn schema(&self) -> &Rc<Schema> {
        &self.schema
    }

    /// `at` is the user's line that asked.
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
        Scan { table, rows: stored.map(Table::scan) }
    }

    pub fn filter(&mut self, table: usize, index: usize, range: KeyRange<'_>) -> Scan {
        let stored = self.effects.store.table(table);
        let rows = stored.map(|stored| stored.range(index, range));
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
            _ => self.read_whole(table),
        }
        Scan { table, rows }
    }

    #[inline]
    pub fn next(&mut self, scan: &mut Scan) -> Option<Row> {
        let row = scan.rows.as_mut()?.next()?;
        Some(self.hand_over(scan.table, row))
    }

    /// The row with this key in a unique index.
    pub fn find(&mut self, table: usize, index: usize, key: &[Value]) -> Option<Row> {
        self.read_key(table, index, key);
        let row = self.effects.store.table(table)?.find(index, key)?;
        Some(self.hand_over(table, row))
    }

    /// Returns the row with its `auto_inc` columns filled in.
    pub fn insert(&mut self, table: usize, row: Row) -> Result<Row, WriteError> {
        self.weigh(&row)?;
        if self.room_for_rows == 0 {
            return Err(over_limit(format!("a database can hold at most {MAX_ROWS} rows here")));
        }
        let inserted = self.touch(table).ok_or(WriteError::NoSuchRow)?.insert(row).map_err(WriteError::Unique)?;
        self.room_for_rows -= usize::from(inserted.is_new);
        self.schedule(table, inserted.row)
    }

    /// Replaces the row that has the same key in a unique index, and returns the new one.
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
        let states = self.committed.table(table).zip(self.effects.store.table(table));
        let counted = states.map_or(0, |(old, new)| old.len() + new.scan().filter(|row| !old.contains(row)).count());
        let deleted = self.touch(table).map_or(0, Table::clear);
        self.note_deleted(table, deleted);
        counted as u64
    }

    fn note_deleted(&mut self, table: usize, rows: usize) -> u64 {
        if rows > 0 {
            self.touch(table);
        }
        self.room_for_rows += rows;
        rows as u64
    }

    fn touch(&mut self, table: usize) -> Option<&mut Table> {
        *self.effects.touched.get_mut(table)? = true;
        self.effects.store.table_mut(table)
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
