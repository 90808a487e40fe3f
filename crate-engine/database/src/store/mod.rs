//! Tables, indexes and sequences, as values: a clone is a snapshot, and costs the same at any size.

mod index;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod uncommitted;

pub use index::KeyRange;
pub use rows::Rows;
pub use table::{Table, UniqueViolation, UpdateError};
pub use uncommitted::{Ranged, Uncommitted};

use crate::schema::{Schema, TableSchema};
use std::rc::Rc;

/// The most rows that a database may hold.
pub const MAX_ROWS: usize = 4_000_000;
/// The server numbers a module's tables and views from here.
const FIRST_TABLE_ID: u32 = 4096;

/// A database's tables. Between publishes, they and their indexes are in the order of the module's declarations.
#[derive(Clone, Debug, Default)]
pub struct Store {
    tables: Rc<Vec<Rc<Table>>>,
    ids_taken: u32,
}

impl Store {
    /// The empty tables of a new database.
    pub fn new(schema: &Schema) -> Store {
        let mut store = Store::default();
        let mut by_name = schema.tables.clone();
        by_name.sort_by(|a, b| a.name.cmp(&b.name));
        by_name.into_iter().for_each(|table| store.add(table));
        store.ids_taken += schema.views.len() as u32;
        store.arrange(schema);
        store
    }

    pub fn tables(&self) -> impl ExactSizeIterator<Item = &Table> {
        self.tables.iter().map(|table| &**table)
    }

    #[inline]
    pub fn table(&self, position: usize) -> Option<&Table> {
        self.tables.get(position).map(|table| &**table)
    }

    #[inline]
    pub fn table_mut(&mut self, position: usize) -> Option<&mut Table> {
        Rc::make_mut(&mut self.tables).get_mut(position).map(Rc::make_mut)
    }

    /// The position of the table with this canonical name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.tables().position(|table| &*table.schema().name == name)
    }

    /// The table with this canonical name.
    pub fn named(&self, name: &str) -> Option<&Table> {
        self.table(self.position(name)?)
    }

    /// Empties the event tables, whose rows last for one transaction.
    pub fn forget_events(&mut self) {
        for position in 0..self.tables.len() {
            if self.table(position).is_some_and(|table| table.schema().is_event && !table.is_empty()) {
                self.table_mut(position).map(Table::clear);
            }
        }
    }

    /// The number of the next table that is made. A view's rows are in a table too.
    pub fn take_table_id(&mut self) -> u32 {
        self.ids_taken += 1;
        FIRST_TABLE_ID + self.ids_taken - 1
    }

    /// Makes the next table's number come after this one.
    pub fn number_tables_after(&mut self, id: u32) {
        self.ids_taken = self.ids_taken.max(id.saturating_sub(FIRST_TABLE_ID - 1));
    }

    pub(crate) fn add(&mut self, schema: Rc<TableSchema>) {
        let mut table = Table::new(schema);
        table.id = self.take_table_id();
        Rc::make_mut(&mut self.tables).push(Rc::new(table));
    }

    pub(crate) fn remove(&mut self, name: &str) {
        Rc::make_mut(&mut self.tables).retain(|table| &*table.schema().name != name);
    }

    /// Puts tables that already match `schema` into its order, and gives them its source locations.
    pub(crate) fn arrange(&mut self, schema: &Schema) {
        let arranged = schema.tables.iter().filter_map(|wanted| {
            let mut table = self.named(&wanted.name)?.clone();
            table.adopt(wanted.clone());
            Some(Rc::new(table))
        });
        self.tables = Rc::new(arranged.collect());
    }
}
