//! Bringing data in and taking it out: imports, generated rows, exports and `.env` files.
//!
//! An import has three layers. `sheet` cuts a file into cells, whatever its format, `columns` matches them to the
//! table's columns, and `cell` reads each as a value. What could be read in two ways is refused, never guessed.

mod cell;
mod columns;
mod edit;
mod env_file;
mod error;
mod export;
mod formula;
mod generate;
mod identities;
mod import;
mod sheet;
mod survey;
#[cfg(test)]
mod tests;
mod typed;

pub use cell::DateOrder;
pub use edit::Edit;
pub use env_file::read_env_file;
pub use error::{DataError, Remark, Remedy};
pub use export::{ExportFormat, export, rows_to_json};
pub use generate::{Generate, Pattern, is_referred_to};
pub use identities::identities;
pub use import::{Import, Imported, Preview};
pub use sheet::Format;
pub use typed::{field_text, read_arguments, read_field, row_from_json, row_to_json};

use crate::schema::TableSchema;
use crate::store::{MAX_ROWS, Store, Table};

/// A copy of a table that can be given rows, and how many more the database may hold.
struct Target {
    position: usize,
    table: Table,
    room: usize,
}

impl Target {
    /// A table that keeps rows.
    fn find(store: &Store, name: &str) -> Result<Target, DataError> {
        match Self::find_any(store, name)? {
            target if target.table.schema().is_event => {
                Err(DataError::new(format!("`{name}` is an event table, which keeps no rows")))
            }
            target => Ok(target),
        }
    }

    fn find_any(store: &Store, name: &str) -> Result<Target, DataError> {
        let position = store.position(name).or_else(|| store.tables().position(|it| &*it.schema().accessor == name));
        let Some((position, table)) = position.and_then(|position| Some((position, store.table(position)?))) else {
            let names = listed(store.tables().map(|table| &table.schema().name));
            return Err(DataError::new(format!("there is no table `{name}`; the tables are {names}")));
        };
        if let Some(path) = table.schema().columns.iter().find_map(|column| column.ty.opaque()) {
            return Err(DataError::unsupported(format!("Rehearsal cannot see the definition of `{path}`")));
        }
        let room = MAX_ROWS.saturating_sub(store.tables().map(Table::len).sum());
        Ok(Target { position, table: table.clone(), room })
    }

    fn check_room(&self, rows: u64) -> Result<(), DataError> {
        match rows <= self.room as u64 {
            true => Ok(()),
            false => Err(DataError::unsupported(format!("a database can hold at most {MAX_ROWS} rows here"))),
        }
    }

    /// Puts the table back, and returns its position.
    fn commit(self, store: &mut Store) -> usize {
        if let Some(table) = store.table_mut(self.position) {
            *table = self.table;
        }
        self.position
    }
}

/// Deletes a table's rows, and returns its position. It fails if the store has no such table that keeps rows.
pub fn empty(store: &mut Store, table: &str) -> Result<usize, DataError> {
    let mut target = Target::find(store, table)?;
    target.table.clear();
    Ok(target.commit(store))
}

/// Keeps the first row of each value in a column, deletes the others, and returns the table's position.
///
/// # Errors
///
/// If the store has no such table that keeps rows, or the table has no such column.
pub fn deduplicate(store: &mut Store, table: &str, column: &str) -> Result<usize, DataError> {
    let mut target = Target::find(store, table)?;
    let position = target.table.schema().column_position(column);
    let position = position.ok_or_else(|| DataError::new(format!("`{table}` has no column `{column}`")))?;
    let mut seen = std::collections::BTreeSet::new();
    for repeat in target.table.scan().filter(|row| !seen.insert(row.get(position).cloned())) {
        target.table.delete(&repeat);
    }
    Ok(target.commit(store))
}

/// Whether the column at this position is `auto_inc`.
fn is_numbered(table: &TableSchema, position: usize) -> bool {
    table.is_numbered(position)
}

/// Names in backticks, for a message.
fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

/// The position of the one name that is `wanted`, or else differs from it only in case, spaces and punctuation.
fn position_of<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    names.clone().position(|name| name == wanted).or_else(|| {
        let mut alike = names.enumerate().filter(|(_, name)| letters(name).eq(letters(wanted)));
        alike.next().filter(|_| alike.next().is_none()).map(|(position, _)| position)
    })
}
