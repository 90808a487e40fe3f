//! The handles of indexes, and the keys and ranges that they take.
//!
//! An index's column types are a nested list, `(A, (B, ()))`, so that one impl serves every prefix of a given length.
//! A key goes to the natives as it is, with constants that describe its shape.

use super::sats::{Hash, i256, u256};
use super::table::{self, Rows, Table, TryInsertError};
use super::{ConnectionId, Identity, Timestamp, Uuid};
use std::borrow::Borrow;
use std::intrinsics::transmute;
use std::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

pub trait FilterableValue {
    type Column;
}

macro_rules! filterable {
    ($($ty:ty),*) => {$(
        impl FilterableValue for $ty { type Column = $ty; }
        impl FilterableValue for &$ty { type Column = $ty; }
    )*};
}

filterable!(bool, u8, u16, u32, u64, u128, u256, i8, i16, i32, i64, i128, i256);
filterable!(Identity, ConnectionId, Timestamp, Uuid, Hash);

impl FilterableValue for &String {
    type Column = String;
}

impl FilterableValue for &str {
    type Column = String;
}

pub trait ViewPrimaryKeyColumn {}

impl<T> ViewPrimaryKeyColumn for T where &T: FilterableValue {}

/// How the last column of a key is bounded. The natives know these by their order.
pub enum Limit {
    Point,
    Range,
    RangeInclusive,
    RangeFrom,
    RangeTo,
    RangeToInclusive,
    Bounds,
}

pub trait IndexScanRangeBoundsTerminator {
    type Column;
    const LIMIT: Limit;
}

impl<T: FilterableValue> IndexScanRangeBoundsTerminator for T {
    type Column = T::Column;
    const LIMIT: Limit = Limit::Point;
}

macro_rules! terminators {
    ($($ty:ty => $limit:ident),*) => {$(
        impl<T: FilterableValue> IndexScanRangeBoundsTerminator for $ty {
            type Column = T::Column;
            const LIMIT: Limit = Limit::$limit;
        }
    )*};
}

terminators!(
    Range<T> => Range,
    RangeInclusive<T> => RangeInclusive,
    RangeFrom<T> => RangeFrom,
    RangeTo<T> => RangeTo,
    RangeToInclusive<T> => RangeToInclusive,
    (Bound<T>, Bound<T>) => Bounds
);

pub trait IndexScanRangeBounds<Columns> {
    /// The length of the tuple, or 0 for a key that is not in one.
    const ARITY: usize;
    const LAST: Limit;
}

impl<Z: IndexScanRangeBoundsTerminator<Column = Last>, Last, Rest> IndexScanRangeBounds<(Last, Rest)> for Z {
    const ARITY: usize = 0;
    const LAST: Limit = Z::LIMIT;
}

/// A hash index's key. As in the real crate, its types are not compared with the columns'.
pub trait WithPointArg {
    const ARITY: usize;
}

impl<Z: FilterableValue> WithPointArg for Z {
    const ARITY: usize = 0;
}

macro_rules! tuple_keys {
    ($($arity:literal: $($key:ident $column:ident)* => $columns:ty;)*) => {$(
        impl<$($key: FilterableValue<Column = $column>, $column,)* Z: IndexScanRangeBoundsTerminator<Column = Last>, Last, Rest>
            IndexScanRangeBounds<$columns> for ($($key,)* Z,)
        {
            const ARITY: usize = $arity;
            const LAST: Limit = Z::LIMIT;
        }

        impl<$($key: FilterableValue,)* Z: FilterableValue> WithPointArg for ($($key,)* Z,) {
            const ARITY: usize = $arity;
        }
    )*};
}

tuple_keys! {
    1: => (Last, Rest);
    2: P A => (A, (Last, Rest));
    3: P A Q B => (A, (B, (Last, Rest)));
    4: P A Q B R C => (A, (B, (C, (Last, Rest))));
    5: P A Q B R C S D => (A, (B, (C, (D, (Last, Rest)))));
    6: P A Q B R C S D T E => (A, (B, (C, (D, (E, (Last, Rest))))));
}

#[native = "spacetimedb::find"]
fn find<Row, Key>(table: &str, index: u32, key: &Key) -> Option<Row>;

#[native = "spacetimedb::filter"]
fn filter<Row, Key>(table: &str, index: u32, key: Key, arity: usize, last: Limit) -> Rows<Row>;

#[native = "spacetimedb::delete_matching"]
fn delete_matching<Key>(table: &str, index: u32, key: Key, arity: usize, last: Limit) -> u64;

/// Deletes the row that has the same key as this one.
#[native = "spacetimedb::delete_rival"]
fn delete_rival<Row>(table: &str, index: u32, row: &Row);

#[native = "spacetimedb::update"]
fn update<Row>(table: &str, index: u32, row: Row) -> Row;

/// The third argument of a `UniqueColumn` that is the primary key.
pub struct Primary {}

/// The third argument of any other index.
pub struct Secondary {}

#[on_unimplemented = "`update` exists only on a primary key: delete the row by this column and insert the new one"]
pub trait PrimaryKey {}

impl PrimaryKey for Primary {}

#[opaque]
pub struct UniqueColumn<T, Key, Kind>;

impl<T: Table, Key, Kind> UniqueColumn<T, Key, Kind> {
    pub fn find(&self, key: impl Borrow<Key>) -> Option<T::Row>
    where
        &Key: FilterableValue,
    {
        find::<T::Row, Key>(T::TABLE_NAME, transmute(self), Borrow::<Key>::borrow(&key))
    }

    pub fn delete(&self, key: impl Borrow<Key>) -> bool {
        delete_matching(T::TABLE_NAME, transmute(self), Borrow::<Key>::borrow(&key), 0, Limit::Point) > 0
    }

    #[inline]
    pub fn update(&self, row: T::Row) -> T::Row
    where
        Kind: PrimaryKey,
    {
        update(T::TABLE_NAME, transmute(self), row)
    }

    pub fn try_insert_or_update(&self, row: T::Row) -> Result<T::Row, TryInsertError<T>> {
        delete_rival(T::TABLE_NAME, transmute(self), &row);
        table::try_insert::<T>(T::TABLE_NAME, row)
    }

    pub fn insert_or_update(&self, row: T::Row) -> T::Row {
        delete_rival(T::TABLE_NAME, transmute(self), &row);
        table::insert(T::TABLE_NAME, row)
    }
}

#[opaque]
pub struct UniqueColumnReadOnly<T, Key, Kind>;

impl<T: Table, Key, Kind> UniqueColumnReadOnly<T, Key, Kind> {
    pub fn find(&self, key: impl Borrow<Key>) -> Option<T::Row>
    where
        &Key: FilterableValue,
    {
        find::<T::Row, Key>(T::TABLE_NAME, transmute(self), Borrow::<Key>::borrow(&key))
    }
}

#[opaque]
pub struct RangedIndex<T, Columns, Kind>;

impl<T: Table, Columns, Kind> RangedIndex<T, Columns, Kind> {
    pub fn filter<B: IndexScanRangeBounds<Columns>>(&self, bounds: B) -> Rows<T::Row> {
        filter(T::TABLE_NAME, transmute(self), bounds, B::ARITY, B::LAST)
    }

    pub fn delete<B: IndexScanRangeBounds<Columns>>(&self, bounds: B) -> u64 {
        delete_matching(T::TABLE_NAME, transmute(self), bounds, B::ARITY, B::LAST)
    }
}

#[opaque]
pub struct RangedIndexReadOnly<T, Columns, Kind>;

impl<T: Table, Columns, Kind> RangedIndexReadOnly<T, Columns, Kind> {
    pub fn filter<B: IndexScanRangeBounds<Columns>>(&self, bounds: B) -> Rows<T::Row> {
        filter(T::TABLE_NAME, transmute(self), bounds, B::ARITY, B::LAST)
    }
}

#[opaque]
pub struct PointIndex<T, Columns, Kind>;

impl<T: Table, Columns, Kind> PointIndex<T, Columns, Kind> {
    pub fn filter<P: WithPointArg>(&self, point: P) -> Rows<T::Row> {
        filter(T::TABLE_NAME, transmute(self), point, P::ARITY, Limit::Point)
    }

    pub fn delete<P: WithPointArg>(&self, point: P) -> u64 {
        delete_matching(T::TABLE_NAME, transmute(self), point, P::ARITY, Limit::Point)
    }
}

#[opaque]
pub struct PointIndexReadOnly<T, Columns, Kind>;

impl<T: Table, Columns, Kind> PointIndexReadOnly<T, Columns, Kind> {
    pub fn filter<P: WithPointArg>(&self, point: P) -> Rows<T::Row> {
        filter(T::TABLE_NAME, transmute(self), point, P::ARITY, Limit::Point)
    }
}
