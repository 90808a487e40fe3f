//! Reading the argument of an index's `filter` or `delete`.

use super::call::{IndexLayout, TableLayout};
use super::codec::Codec;
use crate::vm::{Halt, Val, VmResult};
use rehearsal_database::store::KeyRange;
use rehearsal_database::value::Value;
use std::ops::Bound;

pub(super) struct Key {
    prefix: Vec<Value>,
    start: Bound<Value>,
    end: Bound<Value>,
}

impl Key {
    /// `arity` and `limit` are the library's `IndexScanRangeBounds::{ARITY, LAST}`.
    pub fn read(codec: &mut Codec, table: &TableLayout, index: &IndexLayout, args: &[Val]) -> VmResult<Key> {
        let [key, arity, limit] = args else { return Err(Halt::mismatch("a key and its shape")) };
        let parts = if arity.as_usize()? == 0 { std::slice::from_ref(key) } else { key.fields() };
        let mut shapes = index.columns.iter().filter_map(|&column| table.columns.get(column));
        let mut prefix = Vec::with_capacity(parts.len());
        let (last, leading) = parts.split_last().ok_or_else(|| Halt::mismatch("a key"))?;
        for (part, &shape) in leading.iter().zip(&mut shapes) {
            prefix.push(codec.value_to_database(shape, part)?);
        }
        let shape = *shapes.next().ok_or_else(mistyped)?;
        let mut convert = |bound: Bound<&Val>| -> VmResult<Bound<Value>> {
            Ok(match bound {
                Bound::Included(value) => Bound::Included(codec.value_to_database(shape, value)?),
                Bound::Excluded(value) => Bound::Excluded(codec.value_to_database(shape, value)?),
                Bound::Unbounded => Bound::Unbounded,
            })
        };
        let (start, end) = match limit.as_i64()? {
            POINT => {
                prefix.push(codec.value_to_database(shape, last)?);
                (Bound::Unbounded, Bound::Unbounded)
            }
            limit => {
                let (start, end) = bounds(limit, last.fields())?;
                (convert(start)?, convert(end)?)
            }
        };
        Ok(Key { prefix, start, end })
    }

    pub fn range(&self) -> KeyRange<'_> {
        KeyRange { prefix: &self.prefix, start: self.start.as_ref(), end: self.end.as_ref() }
    }
}

/// Nothing checks a hash index's key against its columns, and the server reads whatever bytes it is sent.
pub(super) fn mistyped() -> Box<Halt> {
    Halt::unsupported("a hash index's key that does not have the types of its columns")
}

// The variants of the library's `Limit`.
const POINT: i64 = 0;
const RANGE: i64 = 1;
const RANGE_INCLUSIVE: i64 = 2;
const RANGE_FROM: i64 = 3;
const RANGE_TO: i64 = 4;
const RANGE_TO_INCLUSIVE: i64 = 5;
const BOUNDS: i64 = 6;

fn bounds(limit: i64, fields: &[Val]) -> VmResult<(Bound<&Val>, Bound<&Val>)> {
    use Bound::{Excluded, Included, Unbounded};
    Ok(match (limit, fields) {
        (RANGE, [start, end]) => (Included(start), Excluded(end)),
        (RANGE_INCLUSIVE, [start, end, exhausted]) if exhausted.as_bool()? => (Included(start), Excluded(end)),
        (RANGE_INCLUSIVE, [start, end, _]) => (Included(start), Included(end)),
        (RANGE_FROM, [start]) => (Included(start), Unbounded),
        (RANGE_TO, [end]) => (Unbounded, Excluded(end)),
        (RANGE_TO_INCLUSIVE, [end]) => (Unbounded, Included(end)),
        (BOUNDS, [start, end]) => (bound(start), bound(end)),
        _ => return Err(Halt::mismatch("a range")),
    })
}

fn bound(value: &Val) -> Bound<&Val> {
    match (value, value.fields()) {
        (Val::Record(0, _), [limit]) => Bound::Included(limit),
        (_, [limit]) => Bound::Excluded(limit),
        _ => Bound::Unbounded,
    }
}
