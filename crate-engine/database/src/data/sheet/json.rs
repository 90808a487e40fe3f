//! JSON: an array of rows, a row a line, or the result of a statement.

use super::{Format, Layout, Record, Visit, first_lines, footer, rest};
use crate::data::cell::{Cell, Object};
use crate::data::columns::{Columns, Header};
use crate::data::error::line_of;
use crate::data::{DataError, Remark, position_of};
use serde::Deserialize;
use serde_json::value::RawValue;

/// The keys under which an object around the rows may count them.
const COUNTS: [&str; 5] = ["count", "row_count", "total_count", "total_rows", "num_rows"];
/// How many objects may be around the rows, as two are in `{"data": {"players": [..]}}`.
const MAX_WRAPPERS: usize = 3;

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
pub fn find<'a>(file: &'a str, columns: &Columns<'_>) -> Option<&'a str> {
    first_lines(file).find(|line| begins_json(line.trim(), columns.table.columns.len()))
}

/// Tells a line of JSON, even a broken one, from a title such as `[2024-03-15] Players` or `{draft}`.
fn begins_json(line: &str, width: usize) -> bool {
    if let Some(inside) = line.strip_prefix('{').map(str::trim_start) {
        return inside.is_empty() || inside.starts_with(['"', '}']) || inside.contains(':');
    }
    let Some(inside) = line.strip_prefix('[').map(str::trim_start) else { return false };
    let (first, after) = inside.split_at(inside.find([',', ']']).unwrap_or(inside.len()));
    let is_scalar = || serde_json::from_str::<&RawValue>(first).is_ok();
    first.is_empty()
        || first.starts_with(['{', '[', '"', '\''])
        || is_scalar() && (!after.starts_with(']') || width == 1)
}

pub fn read<'a>(
    file: &'a str,
    start: &'a str,
    columns: &Columns<'_>,
    visit: Visit<'_>,
) -> Result<Layout<'a>, DataError> {
    let documents = serde_json::Deserializer::from_str(rest(file, start)).into_iter::<&RawValue>();
    let documents = documents.collect::<Result<Vec<_>, _>>().map_err(|error| {
        let cause = syntax_error(rest(file, start), &error);
        let mut placed = DataError::new(format!("this is not JSON: {cause}, at character {}", error.column()));
        placed.line = Some(line_of(file, start) + error.line().saturating_sub(1));
        placed
    })?;
    let (format, items) = match documents[..] {
        [only] => (Format::Json, array(only).unwrap_or_else(|| documents.clone())),
        _ => (Format::JsonLines, documents.clone()),
    };
    let mut layout = Layout::new(format, file, start);
    let mut rows = Rows { file, columns, visit, are_numbered: format == Format::Json };

    if let Some(first) = items.first()
        && let Ok(Statement { schema, rows: found }) = serde_json::from_str(first.get())
    {
        if let Some(second) = items.get(1) {
            return Err(DataError::new("a second result begins here; import one at a time").at(file, second.get()));
        }
        let names = schema.elements.iter().map(|element| element.name.some.as_str());
        rows.read(&found, &columns.header(names).map_err(|error| error.at(file, first.get()))?)?;
        layout.format = Format::SqlJson;
    } else if let [only] = documents[..]
        && let Some(wrapped) = Wrapped::within(only, columns, MAX_WRAPPERS)
    {
        layout.notes.extend(wrapped.account_for_the_rest(file)?);
        rows.read(&wrapped.rows, &columns.in_order())?;
    } else {
        rows.read(&items, &columns.in_order())?;
    }
    Ok(layout)
}

/// Names the slips that the parser only calls an unexpected character. Python writes a bare `NaN`, for one.
fn syntax_error(json: &str, error: &serde_json::Error) -> String {
    let lines: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let (before, after) = json.split_at_checked(lines + error.column().saturating_sub(1)).unwrap_or_default();
    if after.starts_with("NaN") || after.starts_with("Infinity") {
        "NaN and Infinity need quotes".into()
    } else if before.trim_end().ends_with(',') && after.starts_with([']', '}']) {
        "a comma comes after the last item".into()
    } else {
        error.to_string().split(" at line ").next().unwrap_or_default().into()
    }
}

fn array(json: &RawValue) -> Option<Vec<&RawValue>> {
    json.get().starts_with('[').then(|| serde_json::from_str(json.get()).ok())?
}

fn object(json: &RawValue) -> Option<Vec<(String, &RawValue)>> {
    json.get().starts_with('{').then(|| serde_json::from_str::<Object<'_>>(json.get()).ok().map(|it| it.0))?
}

/// Rows inside an object, as in `{"count": 1, "players": [..]}`.
struct Wrapped<'a> {
    rows: Vec<&'a RawValue>,
    /// The other entries of the objects around them.
    beside: Vec<(String, &'a RawValue)>,
    /// Whether the key is the table's name, and how many of its columns the first row has.
    likeness: (bool, usize),
    /// Another array is as much like the table's rows.
    has_a_rival: bool,
}

impl<'a> Wrapped<'a> {
    /// `None` if the object is more like a row itself than any array in it is like rows.
    fn within(document: &'a RawValue, columns: &Columns<'_>, depth: usize) -> Option<Self> {
        let mut entries = object(document).filter(|_| depth > 0)?;
        let own_columns = columns.count_known(entries.iter().map(|(key, _)| key.as_str()));
        let candidates = entries.iter().enumerate().filter(|(_, (key, _))| columns.count_known([key.as_str()]) == 0);
        let mut candidates: Vec<(usize, Self)> = candidates
            .filter_map(|(position, (key, value))| {
                Some((position, Self::under(key, value, columns).or_else(|| Self::within(value, columns, depth - 1))?))
            })
            .filter(|(_, candidate)| candidate.likeness.1 >= own_columns)
            .collect();
        candidates.sort_by_key(|(_, candidate)| candidate.likeness);
        let (position, mut best) = candidates.pop()?;
        best.has_a_rival |= candidates.last().is_some_and(|(_, next)| next.likeness == best.likeness);
        entries.remove(position);
        best.beside.extend(entries);
        Some(best)
    }

    fn under(key: &str, value: &'a RawValue, columns: &Columns<'_>) -> Option<Self> {
        let (rows, table) = (array(value)?, columns.table);
        let known = match rows.first().map(|first| (object(first), array(first))) {
            Some((Some(entries), _)) => columns.count_known(entries.iter().map(|(key, _)| key.as_str())),
            Some((_, Some(cells))) => usize::from(cells.len() == table.columns.len()) * cells.len(),
            Some(_) => return None,
            None => 0,
        };
        let is_named = position_of([key, key.trim_end_matches('s')].into_iter(), &table.name).is_some();
        Some(Wrapped { rows, beside: Vec::new(), likeness: (is_named, known), has_a_rival: false })
    }

    /// Checks any count of the rows, and gives a note of the other entries.
    fn account_for_the_rest(&self, file: &str) -> Result<Option<Remark>, DataError> {
        if self.has_a_rival {
            return Err(DataError::new("more than one array could be the table's rows; import a file with only one"));
        }
        let mut others = Vec::new();
        for (key, value) in &self.beside {
            match position_of(COUNTS.into_iter(), key).and(value.get().parse().ok()) {
                Some(counted) => footer::check(counted, self.rows.len()).map_err(|it| it.at(file, value.get()))?,
                None => others.push(key.as_str()),
            }
        }
        Ok((!others.is_empty()).then(|| Remark::quoting("Left out beside the rows: ", &others.join(", "), "")))
    }
}

struct Rows<'a, 'v> {
    file: &'a str,
    columns: &'a Columns<'a>,
    visit: Visit<'v>,
    are_numbered: bool,
}

impl Rows<'_, '_> {
    /// `positions` gives the meaning of rows that are arrays.
    fn read(&mut self, rows: &[&RawValue], positions: &Header) -> Result<(), DataError> {
        for (number, row) in (1..).zip(rows) {
            let (start, number) = (row.get(), self.are_numbered.then_some(number));
            let cells = if let Some(items) = array(row) {
                positions.arrange(items.iter().map(|item| Cell::Json(item.get())))
            } else if let Some(entries) = object(row) {
                let header = self.columns.header(entries.iter().map(|(key, _)| key.as_str()));
                header.and_then(|header| header.arrange(entries.iter().map(|(_, value)| Cell::Json(value.get()))))
            } else {
                Err(DataError::new("a row must be an object, or an array with a value for each column"))
            };
            let cells = cells.map_err(|error| error.at(self.file, start).in_row(number))?;
            (self.visit)(Record { start, number, cells: &cells })?;
        }
        Ok(())
    }
}
