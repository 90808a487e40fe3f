//! Matching the names in a file to a table's columns.

use super::cell::{Cell, Conventions};
use super::error::excerpt;
use super::{DataError, Remedy, is_numbered, listed, position_of};
use crate::schema::TableSchema;
use std::cell::RefCell;
use std::collections::BTreeSet;

pub struct Columns<'a> {
    pub table: &'a TableSchema,
    /// Names in the file that the user wants left out.
    pub skipped: &'a [String],
    /// Other names that were left out.
    pub unknown: RefCell<BTreeSet<String>>,
}

/// What each of a row's cells is for.
pub struct Header {
    slots: Vec<Slot>,
    width: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Column(usize),
    Skipped,
    /// Spreadsheets leave empty columns behind.
    Unnamed,
}

impl Columns<'_> {
    fn position(&self, name: &str) -> Option<usize> {
        let names = self.table.columns.iter().map(|column| &*column.name);
        self.table.column_position(name).or_else(|| position_of(names, name))
    }

    fn names(&self) -> String {
        listed(self.table.columns.iter().map(|column| &column.name))
    }

    pub fn count_known<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> usize {
        let mut known: Vec<usize> = names.into_iter().filter_map(|name| self.position(name)).collect();
        known.sort_unstable();
        known.dedup();
        known.len()
    }

    /// Whether these cells, in the table's order, could be a row of it.
    pub fn can_hold(&self, cells: &[Option<Cell<'_>>]) -> bool {
        let mut given = self.table.columns.iter().zip(cells).enumerate();
        given.all(|(position, (column, cell))| {
            let is_left_to_number = |cell: Cell<'_>| cell.is_blank() && is_numbered(self.table, position);
            cell.is_none_or(|cell| is_left_to_number(cell) || cell.read(&column.ty, Conventions::default()).is_ok())
        })
    }

    pub fn no_header(&self) -> DataError {
        DataError::new(format!("no line names the columns of `{}`, which are {}", self.table.name, self.names()))
    }

    /// The header of rows that have every column, in the table's order.
    pub fn in_order(&self) -> Header {
        let width = self.table.columns.len();
        Header { slots: (0..width).map(Slot::Column).collect(), width }
    }

    /// A name that the table lacks is left out, unless it may be a misspelling of a column that the file lacks.
    pub fn header<'n>(&self, names: impl Iterator<Item = &'n str>) -> Result<Header, DataError> {
        let (mut slots, mut unknown, width) = (Vec::new(), Vec::new(), self.table.columns.len());
        for name in names.map(str::trim) {
            slots.push(match self.position(name).map(Slot::Column) {
                _ if position_of(self.skipped.iter().map(String::as_str), name).is_some() => Slot::Skipped,
                Some(slot) if slots.contains(&slot) => {
                    return Err(DataError::about(name, "names a column for the second time"));
                }
                Some(slot) => slot,
                None if name.is_empty() => Slot::Unnamed,
                None => {
                    unknown.push(excerpt(name));
                    Slot::Skipped
                }
            });
        }
        if let Some(name) = unknown.first()
            && (0..width).any(|column| !slots.contains(&Slot::Column(column)))
        {
            let cause = format!("is not a column of `{}`, which has {}", self.table.name, self.names());
            return Err(DataError::about(name, cause).settled_by(Remedy::SkipColumn));
        }
        self.unknown.borrow_mut().extend(unknown);
        Ok(Header { slots, width })
    }
}

impl Header {
    /// Puts a row's cells into the table's order.
    pub fn arrange<'a>(&self, cells: impl Iterator<Item = Cell<'a>>) -> Result<Vec<Option<Cell<'a>>>, DataError> {
        let (mut arranged, mut count) = (vec![None; self.width], 0);
        for cell in cells {
            match self.slots.get(count) {
                Some(Slot::Column(column)) => arranged.get_mut(*column).into_iter().for_each(|it| *it = Some(cell)),
                Some(Slot::Skipped) => {}
                _ if cell.is_blank() => {}
                _ => {
                    let cause = format!("cell {} is under no column's name; is a separator not in quotes?", count + 1);
                    return Err(DataError::new(cause));
                }
            }
            count += 1;
        }
        let wanted = self.slots.iter().rposition(|slot| matches!(slot, Slot::Column(_))).map_or(0, |last| last + 1);
        match count >= wanted {
            true => Ok(arranged),
            false => Err(DataError::new(format!("the row ends after {count} of its {wanted} cells"))),
        }
    }
}
