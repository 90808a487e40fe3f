//! JSON: an array of rows, a row a line, or the result of a statement.

use super::{Format, Record, Visit, first_lines, rest};
use crate::data::DataError;
use crate::data::cell::{Cell, Object};
use crate::data::columns::{Columns, Header};
use crate::data::error::line_of;
use serde::Deserialize;
use serde_json::value::RawValue;

/// What the server answers to one statement.
#[derive(Deserialize)]
struct Statement<'a> {
    schema: StatementSchema,
    #[serde(borrow)]
    rows: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct StatementSchema {
    elements: Vec<Element>,
}

#[derive(Deserialize)]
struct Element {
    name: ElementName,
}

#[derive(Deserialize)]
struct ElementName {
    some: String,
}

/// The first line that begins as JSON does.
pub fn find(file: &str) -> Option<&str> {
    first_lines(file).find(|line| line.trim_start().starts_with(['[', '{']))
}

pub fn read(file: &str, start: &str, columns: &Columns<'_>, visit: Visit<'_>) -> Result<Format, DataError> {
    let documents = serde_json::Deserializer::from_str(rest(file, start)).into_iter::<&RawValue>();
    let documents = documents.collect::<Result<Vec<_>, _>>().map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let mut placed = DataError::new(format!("this is not JSON: {cause}, at character {}", error.column()));
        placed.line = Some(line_of(file, start) + error.line().saturating_sub(1));
        placed
    })?;
    let (format, items) = match documents[..] {
        [only] => (Format::Json, rows_within(only, columns).unwrap_or(documents)),
        _ => (Format::JsonLines, documents),
    };

    let mut rows = Rows { file, columns, visit };
    if let Some(first) = items.first()
        && let Ok(Statement { schema, rows: found }) = serde_json::from_str(first.get())
    {
        if let Some(second) = items.get(1) {
            return Err(DataError::new("a second result begins here; import one at a time").at(file, second.get()));
        }
        let names = schema.elements.iter().map(|element| element.name.some.as_str());
        rows.read(&found, &columns.header(names).map_err(|error| error.at(file, first.get()))?)?;
        return Ok(Format::SqlJson);
    }
    rows.read(&items, &columns.in_order())?;
    Ok(format)
}

/// The items of an array, which may be the only thing in an object, as in `{"players": [..]}`.
fn rows_within<'a>(document: &'a RawValue, columns: &Columns<'_>) -> Option<Vec<&'a RawValue>> {
    match serde_json::from_str::<Object<'_>>(document.get()).as_ref().map(|object| &object.0[..]) {
        Ok([(key, only)]) if columns.count_known([key.as_str()]) == 0 => serde_json::from_str(only.get()).ok(),
        _ => serde_json::from_str(document.get()).ok(),
    }
}

struct Rows<'a, 'v> {
    file: &'a str,
    columns: &'a Columns<'a>,
    visit: Visit<'v>,
}

impl Rows<'_, '_> {
    /// `positions` gives the meaning of rows that are arrays.
    fn read(&mut self, rows: &[&RawValue], positions: &Header) -> Result<(), DataError> {
        for start in rows.iter().map(|row| row.get()) {
            let cells = if start.starts_with('[')
                && let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(start)
            {
                positions.arrange(items.iter().map(|item| Cell::Json(item.get())))
            } else if let Ok(Object(entries)) = serde_json::from_str(start) {
                let header = self.columns.header(entries.iter().map(|(key, _)| key.as_str()));
                header.and_then(|header| header.arrange(entries.iter().map(|(_, value)| Cell::Json(value.get()))))
            } else {
                Err(DataError::new("a row must be an object, or an array with a value for each column"))
            };
            (self.visit)(Record { start, cells: &cells.map_err(|error| error.at(self.file, start))? })?;
        }
        Ok(())
    }
}
