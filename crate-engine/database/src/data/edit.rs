//! Changing single rows by hand.

use super::import::taken;
use super::{DataError, Target, row_from_json};
use crate::store::{Store, Table, UpdateError};
use crate::value::Row;
use serde::{Deserialize, Serialize};

/// Rows to delete from a table, and then rows to insert. Unlike SQL, it can write a value of any type. With one of
/// each, the new row takes the old one's place in the table's order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub table: String,
    /// Each row is JSON, as [`row_from_json`] reads it.
    pub delete: Vec<String>,
    pub insert: Vec<String>,
}

impl Edit {
    /// Changes the rows, and returns the table's position.
    ///
    /// It fails if a row cannot be read, is not there to delete, or breaks a constraint. The store is then as it was.
    pub fn apply(&self, store: &mut Store) -> Result<usize, DataError> {
        let mut target = Target::find_any(store, &self.table)?;
        let (schema, table) = (target.table.schema().clone(), &mut target.table);
        if let ([old], [new]) = (&self.delete[..], &self.insert[..]) {
            let (old, new) = (stored(table, old)?, row_from_json(new, &schema.columns)?);
            // As in an insert, a 0 asks for the next number. One that was stored before stays.
            let cells = new.iter().zip(&*old).enumerate().map(|(position, (cell, before))| {
                let is_new_zero = cell.as_i128() == Some(0) && cell != before;
                is_new_zero.then(|| table.next_number(position)).flatten().unwrap_or_else(|| cell.clone())
            });
            let new = cells.collect();
            if let Err(UpdateError::Unique(clash)) = table.replace(&old, new) {
                return Err(taken(&clash));
            }
        } else {
            for json in &self.delete {
                table.delete(&stored(table, json)?);
            }
            for json in &self.insert {
                table.insert(row_from_json(json, &schema.columns)?).map_err(|clash| taken(&clash))?;
            }
        }
        Ok(target.commit(store))
    }
}

/// The table's own copy of a row. Text does not keep the bits of a NaN, by which the table tells rows apart.
fn stored(table: &Table, json: &str) -> Result<Row, DataError> {
    let row = row_from_json(json, &table.schema().columns)?;
    let found = if table.contains(&row) { Some(row) } else { table.scan().find(|it| *it == row) };
    found.ok_or_else(|| DataError::about(json, format!("is not a row of `{}`", table.schema().name)))
}
