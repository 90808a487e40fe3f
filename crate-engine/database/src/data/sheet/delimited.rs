//! CSV, with any of the usual separators.

use super::{Record, Visit, first_lines, rest};
use crate::data::DataError;
use crate::data::cell::Cell;
use crate::data::columns::Columns;

const SEPARATORS: [u8; 4] = *b",;\t|";

/// The first of the lines that name the most columns, and its separator.
pub fn find<'a>(file: &'a str, columns: &Columns<'_>) -> Option<(&'a str, u8)> {
    let candidates = first_lines(file).flat_map(|line| SEPARATORS.map(|separator| (line, separator)));
    let known = |&(line, separator): &(&str, u8)| columns.count_known(line.split(char::from(separator)));
    candidates.filter(|candidate| known(candidate) > 0).min_by_key(|candidate| std::cmp::Reverse(known(candidate)))
}

pub fn read(file: &str, header: &str, separator: u8, columns: &Columns<'_>, visit: Visit<'_>) -> Result<(), DataError> {
    let body = rest(file, header);
    let mut reader = csv::ReaderBuilder::new().delimiter(separator).flexible(true).from_reader(body.as_bytes());
    let malformed = |error: csv::Error| DataError::new(error.to_string());
    let names = reader.headers().map_err(malformed)?.clone();
    let layout = columns.header(names.iter()).map_err(|error| error.at(file, header))?;
    // Spaces around a cell are part of it, unless the header shows that they only pad the separators.
    let is_padded = names.len() > 1 && names.iter().skip(1).all(|name| name.starts_with(' '));

    let mut fields = csv::StringRecord::new();
    while reader.read_record(&mut fields).map_err(malformed)? {
        let span = fields.position().map_or(0, csv::Position::byte) as usize..reader.position().byte() as usize;
        let start = body.get(span).unwrap_or_default().trim_start_matches(['\n', '\r']);
        if fields.iter().all(|field| field.trim().is_empty()) {
            continue;
        }
        // The reader lets an open quote run on, and swallow the rows that follow.
        if start.matches('"').count() % 2 == 1 && fields.iter().any(|field| field.contains(['\n', '\r'])) {
            return Err(DataError::new("a quote is opened and never closed").at(file, start));
        }
        let cells = fields.iter().map(|field| match field.trim() {
            trimmed if is_padded && trimmed.starts_with('"') => Cell::Printed(trimmed),
            trimmed => Cell::Text(if is_padded { trimmed } else { field }),
        });
        visit(Record { start, cells: &layout.arrange(cells).map_err(|error| error.at(file, start))? })?;
    }
    Ok(())
}
