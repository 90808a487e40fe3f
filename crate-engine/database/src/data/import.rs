//! Adding a file's rows to a table: all of them, or none.

use super::cell::{Cell, Conventions, DateOrder};
use super::columns::Columns;
use super::error::{excerpt, line_of};
use super::sheet::{self, Format, Record};
use super::{DataError, Target, listed};
use crate::schema::{ColumnDefault, TableSchema};
use crate::store::{Store, UniqueViolation};
use crate::value::{Row, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A file of rows for one table. Its format is found from its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    pub table: String,
    pub text: String,
    /// How to read `01/02/2024`, when no other date in the file tells.
    pub dates: Option<DateOrder>,
    /// Columns of the file to leave out.
    pub skip_columns: Vec<String>,
}

/// What an import would add.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    pub format: Format,
    pub columns: Vec<String>,
    /// The first rows, as cells.
    pub rows: Vec<Vec<String>>,
    pub total: usize,
    /// What was left out or filled in.
    pub notes: Vec<String>,
}

impl Import {
    /// The most bytes that a file may have.
    pub const MAX_BYTES: usize = 200 << 20;

    /// Adds the rows, and returns the table's position. After an error, the store is as it was.
    pub fn apply(&self, store: &mut Store) -> Result<usize, DataError> {
        Ok(self.load(store, 0)?.0.commit(store))
    }

    /// Checks every row, and shows the first `limit`.
    pub fn preview(&self, store: &Store, limit: usize) -> Result<Preview, DataError> {
        Ok(self.load(store, limit)?.1)
    }

    fn load(&self, store: &Store, limit: usize) -> Result<(Target, Preview), DataError> {
        if self.text.len() > Self::MAX_BYTES {
            return Err(DataError::unsupported(format!("a file can have at most {} MiB", Self::MAX_BYTES >> 20)));
        }
        let mut target = Target::find(store, &self.table)?;
        let schema = target.table.schema().clone();
        let file = self.text.trim_start_matches('\u{feff}');
        // Text that is pasted from a chat comes in a fence, whose first line passes for a title.
        let file = file.trim_end().strip_suffix("\n```").unwrap_or(file);
        let columns = Columns { table: &schema, skipped: &self.skip_columns, unknown: Default::default() };

        // A first pass, since a later row may show how to read an earlier one.
        let (mut conventions, mut count, mut absent) = (Conventions::default(), 0, BTreeSet::new());
        let layout = sheet::read(file, &columns, &mut |record| {
            for (column, cell) in schema.columns.iter().zip(record.cells) {
                match cell {
                    Some(cell) => conventions.learn(&column.ty, *cell),
                    None => absent.extend([&column.name]),
                }
            }
            count += 1;
            target.check_room(count)
        })?;
        conventions.dates = self.dates.or(conventions.dates);

        let (mut rows, before) = (Vec::new(), target.table.len());
        sheet::read(file, &columns, &mut |record| {
            let row = read_row(file, &record, &schema, conventions)?;
            let inserted = target.table.restore(row).map_err(|clash| taken(&clash).at(file, record.start))?;
            rows.extend((inserted.is_new && rows.len() < limit).then(|| schema.cells(&inserted.row)));
            Ok(())
        })?;

        let total = target.table.len() - before;
        let (preamble, repeats) = (layout.preamble.trim(), count as usize - total);
        let first_line = line_of(file, file.get(layout.preamble.len()..).unwrap_or(file));
        let unknown = excerpt(&listed(columns.unknown.take()));
        let notes = [
            (!preamble.is_empty()).then(|| format!("Left out before line {first_line}: {}", excerpt(preamble))),
            (!unknown.is_empty()).then(|| format!("Left out, as the table has no such column: {unknown}")),
            (!absent.is_empty()).then(|| format!("Filled in where the file has none: {}", listed(absent))),
            (repeats > 0).then(|| format!("Rows that equal another are stored once: {repeats} left out")),
        ];
        let columns = schema.columns.iter().map(|column| column.name.to_string()).collect();
        Ok((
            target,
            Preview { format: layout.format, columns, rows, total, notes: notes.into_iter().flatten().collect() },
        ))
    }
}

fn read_row(file: &str, record: &Record<'_>, table: &TableSchema, conventions: Conventions) -> Result<Row, DataError> {
    let values = table.columns.iter().zip(record.cells).enumerate().map(|(position, (column, cell))| {
        let is_numbered = table.sequences.iter().any(|sequence| sequence.column == position);
        let value = match cell {
            Some(cell) if !(is_numbered && cell.is_blank()) => cell.read(&column.ty, conventions),
            _ if is_numbered => column.ty.zero().ok_or_else(String::new),
            _ => match &column.default {
                Some(ColumnDefault::Value(default)) => Ok(default.clone()),
                Some(ColumnDefault::Unknown(reason)) => Err(format!("its default is not known: {reason}")),
                None if column.ty.as_option().is_some() => Ok(Value::option(None)),
                None => Err("the file does not have it, and it has no default".into()),
            },
        };
        // In JSON, a row may have a line for each cell.
        let place = if let Some(Cell::Json(json)) = cell { json } else { record.start };
        value.map_err(|cause| DataError::new(cause).at(file, place).in_column(&column.name))
    });
    values.collect()
}

fn taken(clash: &UniqueViolation) -> DataError {
    let position = clash.table.indexes.get(clash.index).and_then(|index| index.columns.first()).map_or(0, |it| *it);
    let Some((column, value)) = clash.table.columns.get(position).zip(clash.row.get(position)) else {
        return DataError::new(clash.to_string());
    };
    let value = excerpt(&value.cell(&column.ty));
    DataError::new(format!("another row has {value} too, and the column is unique")).in_column(&column.name)
}
