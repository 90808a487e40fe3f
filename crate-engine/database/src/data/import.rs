//! Adding a file's rows to a table: all of them, or none.

use super::cell::{Cell, Conventions, DateOrder};
use super::columns::Columns;
use super::error::{excerpt, line_of};
use super::sheet::{self, Format, Record};
use super::survey::Survey;
use super::{DataError, Remark, Target, is_numbered, listed};
use crate::schema::{Column, ColumnDefault};
use crate::store::{Store, Table, UniqueViolation};
use crate::value::{Row, Value};
use serde::{Deserialize, Serialize};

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
    pub notes: Vec<Remark>,
}

/// What an import did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    /// The table's position in the store.
    pub position: usize,
    /// What was left out or filled in.
    pub notes: Vec<Remark>,
}

impl Import {
    /// The most bytes that a file may have.
    pub const MAX_BYTES: usize = 200 << 20;

    /// Adds the rows.
    ///
    /// It fails at the first row that cannot be read in exactly one way or that breaks a constraint, and if the file
    /// counts other rows than it holds. The store is then as it was.
    pub fn apply(&self, store: &mut Store) -> Result<Imported, DataError> {
        let (target, Preview { notes, .. }) = self.load(store, 0)?;
        Ok(Imported { position: target.commit(store), notes })
    }

    /// Checks every row, and shows the first `limit`. It fails where [`Import::apply`] would.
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

        let mut survey = Survey::default();
        let layout = sheet::read(file, &columns, &mut |record| {
            survey.take_in(&record, &schema);
            target.check_room(survey.rows as u64)
        })?;
        let (dates, null_is_nan) = (self.dates.or(survey.conventions.dates), layout.format == Format::SqlJson);
        let conventions = Conventions { dates, null_is_nan, ..survey.conventions };
        let reader = RowReader { file, conventions, is_a_dump: layout.format.is_a_dump(), survey: &survey };

        let (mut rows, before) = (Vec::new(), target.table.len());
        sheet::read(file, &columns, &mut |record| {
            let row = reader.read(&record, &mut target.table)?;
            let inserted = target.table.insert_verbatim(row);
            let inserted = inserted.map_err(|clash| taken(&clash).at(file, record.start).in_row(record.number))?;
            rows.extend((inserted.is_new && rows.len() < limit).then(|| schema.cells(&inserted.row)));
            Ok(())
        })?;

        let total = target.table.len() - before;
        let (preamble, repeats) = (above_the_rows(layout.preamble), survey.rows - total);
        let first_line = line_of(file, file.get(layout.preamble.len()..).unwrap_or(file));
        let unknown = excerpt(&listed(columns.unknown.take()));
        let left_out = [
            (!preamble.is_empty())
                .then(|| Remark::quoting(format!("Left out before line {first_line}: "), preamble, "")),
            (!unknown.is_empty()).then(|| format!("Left out, as the table has no such column: {unknown}").into()),
            (repeats > 0).then(|| format!("Rows that equal another are stored once: {repeats} left out").into()),
        ];
        let notes = left_out.into_iter().flatten().chain(layout.notes).chain(survey.notes()).collect();
        let columns = schema.columns.iter().map(|column| column.name.to_string()).collect();
        Ok((target, Preview { format: layout.format, columns, rows, total, notes }))
    }
}

/// A preamble without the warning that `spacetime sql` always prints, which deserves no note.
fn above_the_rows(preamble: &str) -> &str {
    const WARNING: &str = "WARNING: This command is UNSTABLE and subject to breaking changes.";
    preamble.trim().trim_start_matches(WARNING).trim()
}

struct RowReader<'a> {
    file: &'a str,
    conventions: Conventions,
    is_a_dump: bool,
    survey: &'a Survey,
}

impl RowReader<'_> {
    /// Takes a number from the table for each `auto_inc` cell that asks for one.
    fn read(&self, record: &Record<'_>, table: &mut Table) -> Result<Row, DataError> {
        let schema = table.schema().clone();
        let values = schema.columns.iter().zip(record.cells).enumerate().map(|(position, (column, cell))| {
            let asks_for_a_number = is_numbered(&schema, position) && cell.is_none_or(|it| self.is_a_placeholder(it));
            let value = match (asks_for_a_number.then(|| self.free_number(table, position)).flatten(), cell) {
                (Some(number), _) => Ok(number),
                (None, Some(cell)) => cell.read(&column.ty, self.conventions),
                (None, None) => default(column),
            };
            if let Some(number) = value.as_ref().ok().and_then(Value::as_i128) {
                table.number_after(position, number);
            }
            // In JSON, a row may have a line for each cell.
            let place = if let Some(Cell::Json(json)) = cell { json } else { record.start };
            value.map_err(|error| error.at(self.file, place).in_row(record.number).in_column(&column.name))
        });
        values.collect()
    }

    /// The column's next number that no later row of the file brings.
    fn free_number(&self, table: &mut Table, position: usize) -> Option<Value> {
        let later = self.survey.later_numbers.get(&position);
        let is_brought = |it: &Value| later.zip(it.as_i128()).is_some_and(|(later, number)| later.contains(&number));
        std::iter::from_fn(|| table.next_number(position)).find(|number| !is_brought(number))
    }

    /// People write 0 for "the next number", as reducers do. In a dump it is a stored 0, and an export writes that `0.0`.
    fn is_a_placeholder(&self, cell: Cell<'_>) -> bool {
        cell.is_blank() || !self.is_a_dump && cell.spelling().trim_matches('"') == "0"
    }
}

fn default(column: &Column) -> Result<Value, DataError> {
    match &column.default {
        Some(ColumnDefault::Value(default)) => Ok(default.clone()),
        Some(ColumnDefault::Unknown(reason)) => Err(DataError::new(format!("its default is not known: {reason}"))),
        None if column.ty.as_option().is_some() => Ok(Value::option(None)),
        None => Err(DataError::new("the file does not have it, and it has no default")),
    }
}

pub(super) fn taken(clash: &UniqueViolation) -> DataError {
    let position = clash.table.indexes.get(clash.index).and_then(|index| index.columns.first()).map_or(0, |it| *it);
    let Some((column, value)) = clash.table.columns.get(position).zip(clash.row.get(position)) else {
        return DataError::new("another row has the same key");
    };
    DataError::about(&value.cell(&column.ty), "is in another row too, and the column is unique").in_column(&column.name)
}
