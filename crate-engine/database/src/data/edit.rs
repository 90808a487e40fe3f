//! Changing single rows by hand.

use super::import::taken;
use super::{DataError, Target, read_field, row_from_json, row_to_json};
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
    /// The edit that puts typed text into one cell of a row, or `None` if the cell has that value already.
    ///
    /// It fails if [`read_field`] refuses the text, and where [`Edit::apply`] would.
    pub fn of_cell(
        store: &Store,
        table: &str,
        row: &str,
        column: usize,
        text: &str,
    ) -> Result<Option<Self>, DataError> {
        let schema = Target::find_any(store, table)?.table.schema().clone();
        let mut values = row_from_json(row, &schema.columns)?.to_vec();
        let found = values.get_mut(column).zip(schema.columns.get(column));
        let (cell, column) = found.ok_or_else(|| DataError::new(format!("`{table}` has no such column")))?;
        *cell = read_field(text, &column.ty).map_err(|error| error.in_column(&column.name))?;
        let edited = row_to_json(&values, &schema.columns);
        if edited == row {
            return Ok(None);
        }
        let edit = Edit { table: table.into(), delete: vec![row.into()], insert: vec![edited] };
        edit.apply(&mut store.clone()).map(|_| Some(edit))
    }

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
