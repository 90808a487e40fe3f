//! The order in which an index gives rows inside a transaction.
//!
//! The server keeps a transaction's new rows in a table of their own, and reads that table first. So with 10 and 20
//! committed, a reducer that inserts 30 and then reads the index is given 30, 10, 20. An updated row counts as new,
//! unless it ends up equal to a committed one.

use super::{KeyRange, Rows, Store, Table};
use crate::value::Row;
use rustc_hash::FxHashMap;

/// A range of up to this many rows is sorted on the spot, which is quicker than following the table's writes.
const FEW_ROWS: usize = if cfg!(test) { 2 } else { 16 };

/// Tells a transaction's new rows from the committed ones. Tables go by their position.
#[derive(Clone, Debug, Default)]
pub struct Uncommitted {
    committed: Store,
    followed: FxHashMap<usize, Followed>,
}

/// A table's new rows. Each read brings them up to date, in time that grows only with the writes since the last one.
#[derive(Clone, Debug)]
struct Followed {
    last_seen: Table,
    new_rows: Table,
}

/// The rows of a range: first the transaction's new ones, and then the committed ones, each in the index's order.
#[derive(Clone, Debug)]
pub struct Ranged(Parts);

#[derive(Clone, Debug)]
enum Parts {
    One(Rows),
    Few(std::vec::IntoIter<Row>),
    Two { new: Rows, all: Rows, new_rows: Box<Table> },
}

impl Uncommitted {
    /// For a transaction that begins with these tables.
    pub fn since(committed: Store) -> Self {
        Self { committed, followed: FxHashMap::default() }
    }

    /// The tables as they were when the transaction began.
    pub fn committed(&self) -> &Store {
        &self.committed
    }

    /// Reads an index of `table`, which is the transaction's present state of the table at `position`.
    pub fn range(&mut self, position: usize, table: &Table, index: usize, range: KeyRange<'_>) -> Ranged {
        let mut all = table.range(index, range);
        let Some(committed) = self.committed.table(position).filter(|it| !it.shares_rows_with(table)) else {
            return all.into();
        };
        let mut few: Vec<Row> = all.by_ref().take(FEW_ROWS + 1).collect();
        if few.len() <= FEW_ROWS {
            few.sort_by_cached_key(|row| committed.contains(row));
            return Ranged(Parts::Few(few.into_iter()));
        }
        let start = || Followed { last_seen: committed.clone(), new_rows: Table::new(table.schema().clone()) };
        let followed = self.followed.entry(position).or_insert_with(start);
        followed.catch_up(table, committed);
        let (new_rows, all) = (&followed.new_rows, table.range(index, range));
        match new_rows.is_empty() {
            true => all.into(),
            false => Ranged(Parts::Two { new: new_rows.range(index, range), all, new_rows: new_rows.clone().into() }),
        }
    }
}

impl Followed {
    fn catch_up(&mut self, table: &Table, committed: &Table) {
        let changes = table.changes_since(&self.last_seen);
        for row in &changes.deleted {
            self.new_rows.delete(row);
        }
        for row in changes.inserted.into_iter().filter(|row| !committed.contains(row)) {
            // They are all rows of one table, so no unique index refuses one.
            let _ = self.new_rows.insert_verbatim(row);
        }
        self.last_seen = table.clone();
    }
}

/// Rows that need no reordering.
impl From<Rows> for Ranged {
    fn from(rows: Rows) -> Self {
        Self(Parts::One(rows))
    }
}

impl Iterator for Ranged {
    type Item = Row;

    #[inline]
    fn next(&mut self) -> Option<Row> {
        match &mut self.0 {
            Parts::One(rows) => rows.next(),
            Parts::Few(rows) => rows.next(),
            Parts::Two { new, all, new_rows } => new.next().or_else(|| all.find(|row| !new_rows.contains(row))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::schema::{ColumnDeclaration, Declarations, IndexDeclaration, TableDeclaration};
    use crate::value::{IntType, Type, Value};
    use std::ops::Bound;

    #[test]
    fn new_rows_come_first_whatever_was_written_between_reads() {
        let table = TableDeclaration {
            accessor: "score".into(),
            columns: vec![ColumnDeclaration::new("points", Type::Int(IntType::I32))],
            indexes: vec![IndexDeclaration { accessor: "points".into(), columns: vec![0], ..Default::default() }],
            ..Default::default()
        };
        let mut store = Store::new(&Declarations { tables: vec![table], ..Default::default() }.validate().unwrap());
        let row = |points| Row::from([Value::Int(points)]);
        for points in (0..40).step_by(2) {
            store.table_mut(0).unwrap().insert(row(points)).unwrap();
        }
        let (mut uncommitted, mut rng) = (Uncommitted::since(store.clone()), Random::new(1));
        let table = store.table_mut(0).unwrap();
        for _ in 0..500 {
            let written = row(rng.below(40) as i64);
            if !table.delete(&written) {
                table.insert(written).unwrap();
            }
            let start = Value::Int(rng.below(40) as i64);
            let range = KeyRange { prefix: &[], start: Bound::Included(&start), end: Bound::Unbounded };
            let (old, new): (Vec<_>, Vec<_>) =
                table.range(0, range).partition(|row| row[0].as_i128().unwrap() % 2 == 0);
            assert_eq!(Vec::from_iter(uncommitted.range(0, table, 0, range)), [new, old].concat());
        }
    }
}
