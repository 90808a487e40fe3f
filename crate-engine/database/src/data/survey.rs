//! The first pass over a file, since a later row may show how to read an earlier one.

use super::cell::{Cell, Conventions, has_a_float};
use super::sheet::Record;
use super::{Remark, listed};
use crate::schema::TableSchema;
use crate::value::{Name, Type, Value};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Survey {
    pub rows: usize,
    pub conventions: Conventions,
    /// By the position of an `auto_inc` column, the numbers that come after a row that may ask for one.
    pub later_numbers: BTreeMap<usize, BTreeSet<i128>>,
    /// The columns in which each was seen.
    pub oddities: BTreeMap<Oddity, BTreeSet<Name>>,
}

/// A cell that was read in one way, where its author may have meant another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Oddity {
    Absent,
    NullAsNone,
    NullAsText,
    NullAsNan,
}

impl Survey {
    pub fn take_in(&mut self, record: &Record<'_>, table: &TableSchema) {
        self.rows += 1;
        for (column, cell) in table.columns.iter().zip(record.cells) {
            cell.iter().for_each(|cell| self.conventions.learn(&column.ty, *cell));
            if let Some(oddity) = Oddity::of(*cell, &column.ty) {
                self.oddities.entry(oddity).or_default().insert(column.name.clone());
            }
        }
        for position in table.sequences.iter().map(|sequence| sequence.column) {
            let cell = record.cells.get(position).copied().flatten().zip(table.columns.get(position));
            let value = cell.and_then(|(cell, column)| cell.read(&column.ty, self.conventions).ok());
            let number = value.as_ref().and_then(Value::as_i128).filter(|number| *number != 0);
            if number.is_none() || self.later_numbers.contains_key(&position) {
                self.later_numbers.entry(position).or_default().extend(number);
            }
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = Remark> {
        self.oddities.iter().map(|(oddity, columns)| format!("{}: {}", oddity.words(), listed(columns)).into())
    }
}

impl Oddity {
    fn of(cell: Option<Cell<'_>>, ty: &Type) -> Option<Self> {
        let is_optional_text = ty.as_option() == Some(&Type::String);
        match cell {
            None => Some(Oddity::Absent),
            Some(Cell::Null(_)) if is_optional_text => Some(Oddity::NullAsNone),
            Some(Cell::Null(_)) if *ty == Type::String => Some(Oddity::NullAsText),
            Some(cell @ Cell::Text(_)) if is_optional_text && cell.is_a_word_for_nothing() => Some(Oddity::NullAsText),
            Some(cell @ Cell::Json(json)) if has_a_float(ty) && json.contains("null") => {
                let read = |null_is_nan| cell.read(ty, Conventions { null_is_nan, ..Conventions::default() }).is_ok();
                (!read(false) && read(true)).then_some(Oddity::NullAsNan)
            }
            Some(_) => None,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Oddity::Absent => "Filled in where the file has none",
            Oddity::NullAsNone => "Read as `None` where the file has `NULL` or `\\N` without quotes",
            Oddity::NullAsText => "Kept as text where the file has a word such as `NULL` or `N/A`",
            Oddity::NullAsNan => "Read as NaN where the file has `null`, which the server also writes for an infinity",
        }
    }
}
