//! One table: a set of rows, and the rules that writes must keep.

mod alter;
mod load;

use super::index::{IndexTree, KeyRange, partition};
use super::rows::{Changes, Padding, Rows};
use super::tree::{Entry, Tree};
use crate::schema::TableSchema;
use crate::value::{Name, Row, Type, Value, is_same_row};
use std::fmt;
use std::rc::Rc;

/// Indexes are named by their position in the table's schema.
#[derive(Clone)]
pub struct Table {
    /// The server's number for it.
    pub id: u32,
    schema: Rc<TableSchema>,
    /// In the order of insertion.
    rows: Tree,
    len: usize,
    next_row_id: u64,
    padding: Padding,
    indexes: Vec<IndexTree>,
    /// An index over all columns, to find equal rows when no unique index can.
    whole_rows: Option<IndexTree>,
    /// The next value of each of the schema's sequences.
    sequences: Vec<i128>,
    /// The indexes that the server made as arrays. See [`Table::is_array`].
    arrays: Vec<Name>,
}

/// Leaves out the rows, of which there may be millions.
impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, schema, len, sequences, arrays, .. } = self;
        let mut table = f.debug_struct("Table");
        table.field("id", id).field("schema", schema).field("len", len);
        table.field("sequences", sequences).field("arrays", arrays).finish_non_exhaustive()
    }
}

#[derive(Clone, Debug)]
pub struct Inserted {
    /// With its `auto_inc` columns filled in.
    pub row: Row,
    /// False if the table had this very row already, which is no error.
    pub is_new: bool,
}

#[derive(Clone, Debug)]
pub struct Updated {
    pub old: Row,
    /// With its `auto_inc` columns filled in.
    pub new: Row,
}

/// A row's key in a unique index is taken. `Display` gives the server's message.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", self.message())]
pub struct UniqueViolation {
    pub table: Rc<TableSchema>,
    pub index: usize,
    /// The row that was refused.
    pub row: Row,
}

impl UniqueViolation {
    fn message(&self) -> String {
        let Some(index) = self.table.indexes.get(self.index) else { return String::new() };
        let columns = || self.table.project(&index.columns);
        let values = index.columns.iter().filter_map(|&column| self.row.get(column));
        format!(
            "Unique constraint violation '{}' in table '{}': column(s): '{:?}' value: {}",
            index.name,
            self.table.name,
            columns().map(|column| &column.name).collect::<Vec<_>>(),
            values.zip(columns()).map(|(value, column)| value.satn(&column.ty)).collect::<String>(),
        )
    }
}

#[derive(Clone, Debug)]
pub enum UpdateError {
    NoSuchRow,
    Unique(UniqueViolation),
}

impl Table {
    pub fn new(schema: Rc<TableSchema>) -> Table {
        let mut table = Table {
            id: 0,
            rows: Tree::default(),
            len: 0,
            next_row_id: 0,
            padding: Padding::default(),
            indexes: Vec::new(),
            whole_rows: None,
            sequences: Vec::new(),
            arrays: Vec::new(),
            schema: Rc::default(),
        };
        table.build_arrays(&schema);
        table.adopt(schema);
        table
    }

    pub fn schema(&self) -> &Rc<TableSchema> {
        &self.schema
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Every row, the oldest first.
    pub fn scan(&self) -> Rows {
        Rows::new(self.rows.start(), None, self.padding.clone())
    }

    /// The rows in a range of an index, in its order.
    pub fn range(&self, index: usize, range: KeyRange<'_>) -> Rows {
        match self.indexes.get(index) {
            Some(index) => index.range(range),
            None => Rows::new(Tree::default().start(), None, Padding::default()),
        }
    }

    /// The first row with this key in an index.
    pub fn find(&self, index: usize, key: &[Value]) -> Option<Row> {
        Some(self.padding.complete(&self.indexes.get(index)?.find(key)?.row))
    }

    pub fn contains(&self, row: &Row) -> bool {
        self.id_of(row).is_some()
    }

    /// Whether one is a snapshot of the other, and neither has been written to since.
    pub(super) fn shares_rows_with(&self, other: &Table) -> bool {
        self.rows.is_shared_with(&other.rows)
    }

    /// What was inserted and deleted since `earlier`, in time that grows with the difference and not with the table.
    pub fn changes_since(&self, earlier: &Table) -> Changes {
        if self.shares_rows_with(earlier) {
            return Changes::default();
        }
        Changes::between(&earlier.rows, &self.rows, &self.padding)
    }

    /// Inserts a row, after replacing each zero in an `auto_inc` column. A refused row still uses up its numbers.
    ///
    /// # Errors
    ///
    /// If another row has one of its unique values.
    pub fn insert(&mut self, row: Row) -> Result<Inserted, UniqueViolation> {
        let row = self.generate(row);
        self.insert_verbatim(row)
    }

    /// Inserts a row from another database, and moves each sequence past the number that it brings.
    ///
    /// # Errors
    ///
    /// If another row has one of its unique values.
    pub fn restore(&mut self, row: Row) -> Result<Inserted, UniqueViolation> {
        for (sequence, next) in self.schema.sequences.iter().zip(&mut self.sequences) {
            let brought = row.get(sequence.column).and_then(Value::as_i128).unwrap_or(0);
            *next = brought.saturating_add(1).max(*next);
        }
        self.insert(row)
    }

    /// Makes the sequence of a column, if it has one, go on after this number.
    pub fn number_after(&mut self, column: usize, number: i128) {
        if let Some(next) = self.sequence_of(column) {
            *next = number.saturating_add(1).max(*next);
        }
    }

    /// Takes the next number of an `auto_inc` column. `None` for any other column.
    pub fn next_number(&mut self, column: usize) -> Option<Value> {
        let Type::Int(int) = self.schema.columns.get(column)?.ty else { return None };
        let next = self.sequence_of(column)?;
        Some(int.wrapping(std::mem::replace(next, next.wrapping_add(1))))
    }

    fn sequence_of(&mut self, column: usize) -> Option<&mut i128> {
        self.sequences.get_mut(self.schema.sequences.iter().position(|sequence| sequence.column == column)?)
    }

    /// Puts a row in the place of another, leaving zeros as they are. If the table has the new row already, the old
    /// one only goes.
    ///
    /// # Errors
    ///
    /// If the old row is not there, or another row has one of the new one's unique values.
    pub fn replace(&mut self, old: &Row, new: Row) -> Result<(), UpdateError> {
        let id = self.id_of(old).ok_or(UpdateError::NoSuchRow)?;
        match self.conflict(&new, Some(id)) {
            Some(_) if self.contains(&new) => self.remove(id, old),
            Some((index, _)) => {
                return Err(UpdateError::Unique(UniqueViolation { table: self.schema.clone(), index, row: new }));
            }
            None => {
                self.rows.replace(Some(Entry { rank: 0, id, row: new.clone() }), &by_id(id));
                self.all_indexes().for_each(|index| index.update(id, old, &new));
            }
        }
        Ok(())
    }

    /// Inserts a row, leaving zeros as they are.
    ///
    /// # Errors
    ///
    /// If another row has one of its unique values.
    pub fn insert_verbatim(&mut self, row: Row) -> Result<Inserted, UniqueViolation> {
        if let Some((index, holder)) = self.conflict(&row, None) {
            return match is_same_row(&self.padding.complete(&holder.row), &row) {
                true => Ok(Inserted { row, is_new: false }),
                false => Err(UniqueViolation { table: self.schema.clone(), index, row }),
            };
        }
        let id = self.next_row_id;
        self.next_row_id += 1;
        self.len += 1;
        self.rows.push(Entry { rank: 0, id, row: row.clone() });
        self.all_indexes().for_each(|index| index.add(id, &row));
        Ok(Inserted { row, is_new: true })
    }

    /// Replaces the row that has the same key in a unique index.
    ///
    /// # Errors
    ///
    /// If no row has that key, or another row has one of the new one's unique values.
    pub fn update(&mut self, index: usize, row: Row) -> Result<Updated, UpdateError> {
        let new = self.generate(row);
        let old = self.indexes.get(index).and_then(|index| index.holder(&new)).cloned();
        // The server looks at the other unique columns before it misses the row.
        if let Some((index, _)) = self.conflict(&new, old.as_ref().map(|old| old.id)) {
            return Err(UpdateError::Unique(UniqueViolation { table: self.schema.clone(), index, row: new }));
        }
        let Entry { id, row: old, .. } = old.ok_or(UpdateError::NoSuchRow)?;
        self.rows.replace(Some(Entry { rank: 0, id, row: new.clone() }), &by_id(id));
        self.all_indexes().for_each(|index| index.update(id, &old, &new));
        Ok(Updated { old: self.padding.complete(&old), new })
    }

    /// Deletes the row that equals this one, and says whether there was one.
    pub fn delete(&mut self, row: &Row) -> bool {
        self.id_of(row).map(|id| self.remove(id, row)).is_some()
    }

    /// Deletes the rows in a range of an index, and returns them.
    pub fn delete_range(&mut self, index: usize, range: KeyRange<'_>) -> Vec<Row> {
        let doomed: Vec<Entry> = self.range(index, range).entries().collect();
        doomed.iter().for_each(|entry| self.remove(entry.id, &entry.row));
        doomed.iter().map(|entry| self.padding.complete(&entry.row)).collect()
    }

    /// Deletes every row, and returns how many there were. Sequences go on from where they are.
    pub fn clear(&mut self) -> usize {
        self.rows = Tree::default();
        self.all_indexes().for_each(|index| index.tree = Tree::default());
        std::mem::take(&mut self.len)
    }

    fn all_indexes(&mut self) -> impl Iterator<Item = &mut IndexTree> {
        self.indexes.iter_mut().chain(&mut self.whole_rows)
    }

    fn remove(&mut self, id: u64, row: &Row) {
        self.len -= 1;
        self.rows.replace(None, &by_id(id));
        self.all_indexes().for_each(|index| index.remove(id, row));
    }

    /// The first unique index in which another row has this row's key, and that row.
    fn conflict(&self, row: &Row, except: Option<u64>) -> Option<(usize, &Entry)> {
        let unique = self.indexes.iter().chain(&self.whole_rows).enumerate().filter(|(_, index)| index.is_unique);
        unique
            .filter_map(|(position, index)| Some((position, index.holder(row)?)))
            .find(|(_, it)| Some(it.id) != except)
    }

    fn id_of(&self, row: &Row) -> Option<u64> {
        let (_, holder) = self.conflict(row, None)?;
        is_same_row(&self.padding.complete(&holder.row), row).then_some(holder.id)
    }

    fn generate(&mut self, mut row: Row) -> Row {
        for (sequence, next) in self.schema.sequences.iter().zip(&mut self.sequences) {
            let is_zero = row.get(sequence.column).and_then(Value::as_i128) == Some(0);
            if is_zero
                && let Some(Type::Int(int)) = self.schema.columns.get(sequence.column).map(|column| &column.ty)
                && let Some(cell) = Rc::make_mut(&mut row).get_mut(sequence.column)
            {
                *cell = int.wrapping(*next);
                *next = next.wrapping_add(1);
            }
        }
        row
    }
}

fn by_id(id: u64) -> impl Fn(&[Entry]) -> usize {
    move |entries| partition(entries, |entry| entry.id < id)
}
