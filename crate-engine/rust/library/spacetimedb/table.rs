//! A table's handle, and the errors of an insert.

pub use super::index::{
    IndexScanRangeBounds, PointIndex, PointIndexReadOnly, PrimaryKey, RangedIndex, RangedIndexReadOnly, UniqueColumn,
    UniqueColumnReadOnly,
};
pub use Table as TableInternal;
use super::SpacetimeType;
use std::error::Error;
use std::fmt::{self, Debug, Display, Formatter};

pub trait Table {
    type Row: SpacetimeType;
    type UniqueConstraintViolation: Error;
    type AutoIncOverflow: Error;

    const TABLE_NAME: &'static str;

    fn count(&self) -> u64 {
        super::rt::count(Self::TABLE_NAME)
    }

    fn iter(&self) -> Rows<Self::Row> {
        scan(Self::TABLE_NAME)
    }

    #[inline]
    fn insert(&self, row: Self::Row) -> Self::Row {
        insert(Self::TABLE_NAME, row)
    }

    fn try_insert(&self, row: Self::Row) -> Result<Self::Row, TryInsertError<Self>> {
        try_insert::<Self>(Self::TABLE_NAME, row)
    }

    fn delete(&self, row: Self::Row) -> bool {
        delete(Self::TABLE_NAME, row)
    }

    fn clear(&self) -> u64 {
        clear(Self::TABLE_NAME)
    }
}

#[native = "spacetimedb::scan"]
fn scan<Row>(table: &str) -> Rows<Row>;

#[native = "spacetimedb::insert"]
pub(crate) fn insert<Row>(table: &str, row: Row) -> Row;

#[native = "spacetimedb::try_insert"]
pub(crate) fn try_insert<T: Table>(table: &str, row: T::Row) -> Result<T::Row, TryInsertError<T>>;

#[native = "spacetimedb::delete"]
fn delete<Row>(table: &str, row: Row) -> bool;

#[native = "spacetimedb::clear"]
fn clear(table: &str) -> u64;

/// The rows that matched when the scan began: later writes do not show in it.
#[opaque]
#[partial]
#[impl_iterator]
pub struct Rows<Row>;

impl<Row> Iterator for Rows<Row> {
    type Item = Row;

    #[native = "spacetimedb::next_row"]
    fn next(&mut self) -> Option<Row>;
}

#[derive(Debug)]
pub struct UniqueConstraintViolation {}

impl Display for UniqueConstraintViolation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("duplicate unique column")
    }
}

impl Error for UniqueConstraintViolation {}

#[derive(Debug)]
pub struct AutoIncOverflow {}

impl Display for AutoIncOverflow {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("auto-inc sequence overflowed its column type")
    }
}

impl Error for AutoIncOverflow {}

pub enum TryInsertError<T: Table> {
    UniqueConstraintViolation(T::UniqueConstraintViolation),
    AutoIncOverflow(T::AutoIncOverflow),
}

impl<T: Table> Debug for TryInsertError<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "TryInsertError::<{}>::", T::TABLE_NAME)?;
        match self {
            TryInsertError::UniqueConstraintViolation(_) => f.write_str("UniqueConstraintViolation"),
            TryInsertError::AutoIncOverflow(_) => f.write_str("AutoIncOverflow"),
        }
    }
}

impl<T: Table> Display for TryInsertError<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "insertion error on table `{}`:", T::TABLE_NAME)?;
        match self {
            TryInsertError::UniqueConstraintViolation(_) => Display::fmt(&UniqueConstraintViolation {}, f),
            TryInsertError::AutoIncOverflow(_) => Display::fmt(&AutoIncOverflow {}, f),
        }
    }
}

impl<T: Table> Error for TryInsertError<T> {
    fn source(&self) -> Option<&dyn Error> {
        let source: &dyn Error = match self {
            TryInsertError::UniqueConstraintViolation(_) => &UniqueConstraintViolation {},
            TryInsertError::AutoIncOverflow(_) => &AutoIncOverflow {},
        };
        Some(source)
    }
}

impl<T: Table> From<TryInsertError<T>> for String {
    fn from(error: TryInsertError<T>) -> String {
        error.to_string()
    }
}
