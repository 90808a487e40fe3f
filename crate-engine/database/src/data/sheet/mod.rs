//! Cutting a file into named cells, whatever its format.

mod delimited;
mod footer;
mod json;
mod sql_table;

use super::cell::Cell;
use super::columns::Columns;
use super::error::offset_of;
use super::{DataError, Remark};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// With commas, semicolons, tabs or bars.
    Csv,
    Json,
    JsonLines,
    /// The table that `spacetime sql` prints.
    SqlTable,
    /// The JSON that `spacetime sql` prints, with a schema and rows.
    SqlJson,
}

impl Format {
    /// Whether a server wrote it, so that each cell is what a database has stored.
    pub(super) fn is_a_dump(self) -> bool {
        matches!(self, Format::SqlTable | Format::SqlJson)
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Format::Csv => "CSV",
            Format::Json => "JSON",
            Format::JsonLines => "JSON Lines",
            Format::SqlTable => "the table of spacetime sql",
            Format::SqlJson => "the JSON of spacetime sql",
        })
    }
}

/// One row of a file.
pub struct Record<'a> {
    /// A slice of the file that begins where the row does.
    pub start: &'a str,
    /// Its place in a JSON array, counted from 1.
    pub number: Option<usize>,
    /// One for each of the table's columns. `None` if the file does not give it.
    pub cells: &'a [Option<Cell<'a>>],
}

pub type Visit<'v> = &'v mut dyn FnMut(Record<'_>) -> Result<(), DataError>;

/// What a file turned out to be.
pub struct Layout<'a> {
    pub format: Format,
    /// Whatever comes before the rows and their header, such as a title.
    pub preamble: &'a str,
    /// What else was left out.
    pub notes: Vec<Remark>,
}

impl<'a> Layout<'a> {
    /// `start` is the slice of the file at which the rows or their header begin.
    fn new(format: Format, file: &'a str, start: &str) -> Self {
        Layout { format, preamble: file.get(..offset_of(file, start)).unwrap_or_default(), notes: Vec::new() }
    }
}

/// A title, a warning and the like may take up this many lines.
const MAX_PREAMBLE_LINES: usize = 30;

/// Shows `visit` each row of a file, in order.
pub fn read<'a>(file: &'a str, columns: &Columns<'_>, visit: Visit<'_>) -> Result<Layout<'a>, DataError> {
    if file.trim().is_empty() {
        return Err(DataError::new("the file is empty"));
    }
    if first_lines(file).take(1).any(|line| line.contains('\0')) {
        return Err(DataError::new("this is not UTF-8 text; save it as \"CSV UTF-8\" or as JSON"));
    }
    if let Some((header, rule)) = sql_table::find(file) {
        sql_table::read(file, header, rule, columns, visit)?;
        return Ok(Layout::new(Format::SqlTable, file, header));
    }
    match (json::find(file, columns), delimited::find(file, columns)) {
        (Some(start), header) if header.is_none_or(|(header, _)| offset_of(file, start) <= offset_of(file, header)) => {
            json::read(file, start, columns, visit)
        }
        (_, Some((header, separator))) => delimited::read(file, header, separator, columns, visit),
        (_, None) => Err(columns.no_header()),
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty())
}

fn first_lines(file: &str) -> impl Iterator<Item = &str> {
    lines(file).take(MAX_PREAMBLE_LINES)
}

/// The file from the start of `part`, which is a slice of it, to its end.
fn rest<'a>(file: &'a str, part: &str) -> &'a str {
    file.get(offset_of(file, part)..).unwrap_or_default()
}
