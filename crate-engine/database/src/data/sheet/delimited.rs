//! CSV, with any of the usual separators.
//!
//! The `csv` crate does not tell whether a field was in quotes, and lets an open quote swallow the rows after it. Both
//! decide what is stored here, so fields are cut by hand.

use super::{Format, Layout, Record, Visit, first_lines, footer, lines, rest};
use crate::data::DataError;
use crate::data::cell::Cell;
use crate::data::columns::{Columns, Header};
use std::borrow::Cow;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// The first of the lines that name the most columns, and its separator.
pub fn find<'a>(file: &'a str, columns: &Columns<'_>) -> Option<(&'a str, char)> {
    let candidates = first_lines(file).flat_map(|line| {
        let present = SEPARATORS.into_iter().filter(move |separator| line.contains(*separator));
        present.chain([',']).map(move |separator| (line, separator))
    });
    let known = |&(line, separator): &(&str, char)| columns.count_known(line.split(separator));
    candidates.filter(|candidate| known(candidate) > 0).min_by_key(|candidate| std::cmp::Reverse(known(candidate)))
}

pub fn read<'a>(
    file: &'a str,
    header: &'a str,
    separator: char,
    columns: &Columns<'_>,
    visit: Visit<'_>,
) -> Result<Layout<'a>, DataError> {
    let (mut scanner, mut fields) = (Scanner { unread: rest(file, header), separator }, Vec::new());
    let placed = |error: DataError| error.at(file, header);
    scanner.record(&mut fields).map_err(placed)?;
    let names = columns.header(fields.iter().map(Field::text)).map_err(placed)?;
    let is_padded = fields.len() > 1 && fields.iter().skip(1).all(|name| name.is_indented);
    let dialect = Dialect { names, width: fields.len(), separator, is_padded, columns };

    let (mut layout, mut rows, mut unclear_blanks) = (Layout::new(Format::Csv, file, header), 0, 0);
    while !scanner.unread.is_empty() {
        let start = scanner.unread;
        let placed = |error: DataError| error.at(file, start);
        let text = scanner.record(&mut fields).map_err(placed)?;
        if fields.iter().all(|field| field.text().trim().is_empty()) {
            // Spreadsheets leave lines such as `,,` behind, so a row of empty cells counts only with its quotes.
            let could_be_a_row = !text.is_empty() && dialect.is_a_row(&fields);
            if !(could_be_a_row && fields.iter().any(|field| field.is_quoted)) {
                unclear_blanks += usize::from(could_be_a_row);
                continue;
            }
        }
        if dialect.width > 1
            && fields.len() == 1
            && let Some(counted) = footer::count(text)
        {
            footer::check(counted, std::mem::take(&mut rows)).map_err(placed)?;
            continue;
        }
        if dialect.has_swallowed_rows(text) {
            let cause =
                "a quote that is opened here joins lines that look like rows; if they are one cell, import JSON";
            return Err(placed(DataError::new(cause)));
        }
        rows += 1;
        visit(Record { start, number: None, cells: &dialect.cells(&fields).map_err(placed)? })?;
    }
    let note = format!("Lines of empty cells are left out, unless one is written as \"\": {unclear_blanks} left out");
    layout.notes.extend((unclear_blanks > 0).then(|| note.into()));
    Ok(layout)
}

/// What the header has shown of a file.
struct Dialect<'a> {
    names: Header,
    width: usize,
    separator: char,
    /// Spaces around a cell are part of it, unless the header has them after each separator.
    is_padded: bool,
    columns: &'a Columns<'a>,
}

impl Dialect<'_> {
    fn cells<'f>(&self, fields: &'f [Field<'_>]) -> Result<Vec<Option<Cell<'f>>>, DataError> {
        self.names.arrange(fields.iter().map(|field| match field.is_quoted {
            true => Cell::Text(field.text()),
            false => Cell::bare(if self.is_padded { field.text().trim() } else { field.text() }),
        }))
    }

    fn is_a_row(&self, fields: &[Field<'_>]) -> bool {
        self.cells(fields).is_ok_and(|cells| self.columns.can_hold(&cells))
    }

    /// Two stray quotes can make valid CSV. Here they would turn three rows into one:
    ///
    /// ```text
    /// 1,"Ada,5
    /// 2,Bo,6
    /// 3,Cy",7
    /// ```
    fn has_swallowed_rows(&self, record: &str) -> bool {
        let is_a_row_alone = |line: &str| {
            let fields: Vec<_> = line.split(self.separator).map(|it| Field::bare(it.trim_matches('"'))).collect();
            fields.len() == self.width && self.is_a_row(&fields)
        };
        self.width > 1
            && record.contains(LINE_BREAKS)
            && record.matches('"').count() == 2
            && lines(record).all(is_a_row_alone)
    }
}

struct Field<'a> {
    text: Cow<'a, str>,
    is_quoted: bool,
    is_indented: bool,
}

impl<'a> Field<'a> {
    fn bare(text: &'a str) -> Self {
        Field { text: text.into(), is_quoted: false, is_indented: text.starts_with(' ') }
    }

    fn text(&self) -> &str {
        &self.text
    }
}

struct Scanner<'a> {
    unread: &'a str,
    separator: char,
}

impl<'a> Scanner<'a> {
    /// Reads the next record into `fields`, and gives its text.
    fn record(&mut self, fields: &mut Vec<Field<'a>>) -> Result<&'a str, DataError> {
        let start = self.unread;
        fields.clear();
        loop {
            fields.push(self.field()?);
            let Some(next) = self.unread.strip_prefix(self.separator) else { break };
            self.unread = next;
        }
        let (text, _) = start.split_at(start.len() - self.unread.len());
        self.unread = self.unread.trim_start_matches(LINE_BREAKS);
        Ok(text)
    }

    fn field(&mut self) -> Result<Field<'a>, DataError> {
        let (unread, ends) = (self.unread, [self.separator, '\n', '\r']);
        if let Some(opened) = unread.trim_start_matches(' ').strip_prefix('"') {
            let unclosed = || DataError::new("a quote is opened and never closed");
            let (inside, after) = until_closing_quote(opened).ok_or_else(unclosed)?;
            let after = after.trim_start_matches(' ');
            if after.is_empty() || after.starts_with(ends) {
                self.unread = after;
                let text = if inside.contains('"') { inside.replace("\"\"", "\"").into() } else { inside.into() };
                return Ok(Field { text, is_quoted: true, is_indented: unread.starts_with(' ') });
            }
            // The quotes of `"Big" Jim` are part of the name. One that is found in a later cell closes nothing.
            if inside.contains(ends) {
                return Err(unclosed());
            }
        }
        let (text, after) = unread.split_at(unread.find(ends).unwrap_or(unread.len()));
        self.unread = after;
        Ok(Field::bare(text))
    }
}

/// The text before and after the first quote that is not doubled.
fn until_closing_quote(text: &str) -> Option<(&str, &str)> {
    let mut unread = text;
    loop {
        let (_, after) = unread.split_once('"')?;
        match after.strip_prefix('"') {
            Some(after_the_pair) => unread = after_the_pair,
            None => return Some((text.get(..text.len() - after.len() - 1)?, after)),
        }
    }
}
