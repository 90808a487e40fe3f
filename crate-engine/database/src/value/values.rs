//! Values, which compare as the server's do.

use super::{I256, U256};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// The cells of one row, shared by the table, its indexes and its snapshots.
pub type Row = Rc<[Value]>;

/// A value in a cell or an argument. Each [`Type`](super::Type) has one representation, and cloning copies no data.
#[derive(Clone, Debug, Default)]
#[repr(u32)]
pub enum Value {
    /// `()`, or a struct without fields.
    #[default]
    Unit,
    Bool(bool),
    /// An `i8` to `i64`, a `u8` to `u32`, a timestamp or a duration.
    Int(i64),
    U64(u64),
    F32(f32),
    F64(f64),
    I128(Rc<i128>),
    /// A `u128`, a connection id or a UUID.
    U128(Rc<u128>),
    I256(Rc<I256>),
    /// A `u256` or an identity.
    U256(Rc<U256>),
    String(Rc<String>),
    Array(Rc<Vec<Value>>),
    /// A struct with at least one field.
    Product(Rc<[Value]>),
    Sum(Variant),
}

/// One variant of a sum, by its position. `Some` is variant 0, and `None` is variant 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variant {
    tag: u8,
    /// Absent for `()`, so that a plain enum needs no allocation.
    payload: Option<Rc<Value>>,
}

impl Variant {
    pub fn tag(&self) -> u8 {
        self.tag
    }

    pub fn payload(&self) -> &Value {
        self.payload.as_deref().unwrap_or(&Value::Unit)
    }
}

impl Value {
    pub fn string(text: impl Into<String>) -> Value {
        Value::String(Rc::new(text.into()))
    }

    pub fn array(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Array(Rc::new(items.into_iter().collect()))
    }

    pub fn bytes(bytes: &[u8]) -> Value {
        Value::array(bytes.iter().map(|&byte| Value::Int(byte.into())))
    }

    pub fn product(fields: impl Into<Rc<[Value]>>) -> Value {
        let fields = fields.into();
        if fields.is_empty() { Value::Unit } else { Value::Product(fields) }
    }

    pub fn sum(tag: u8, payload: Value) -> Value {
        Value::Sum(Variant { tag, payload: (!matches!(payload, Value::Unit)).then(|| Rc::new(payload)) })
    }

    pub fn option(value: Option<Value>) -> Value {
        value.map_or(Value::sum(1, Value::Unit), |some| Value::sum(0, some))
    }

    /// Any integer that fits.
    pub fn as_i128(&self) -> Option<i128> {
        match self {
            Value::Int(number) => Some((*number).into()),
            Value::U64(number) => Some((*number).into()),
            Value::I128(number) => Some(**number),
            Value::U128(number) => (**number).try_into().ok(),
            Value::I256(number) => (**number).try_into().ok(),
            Value::U256(number) => (**number).try_into().ok(),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// The fields of a struct or the items of an array. Other values have none.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::Product(fields) => fields,
            Value::Array(items) => items,
            _ => &[],
        }
    }

    /// A summary that never contradicts the order of two values of one type: indexes compare it first.
    #[inline]
    pub(crate) fn sort_key(&self) -> u64 {
        const SIGN: u64 = 1 << 63;
        match self {
            Value::Int(number) => *number as u64 ^ SIGN,
            Value::U64(number) => *number,
            Value::Unit => 0,
            Value::Bool(flag) => (*flag).into(),
            Value::F32(number) => float_rank((*number).into()),
            Value::F64(number) => float_rank(*number),
            Value::I128(number) => (**number >> 64) as u64 ^ SIGN,
            Value::U128(number) => (**number >> 64) as u64,
            Value::I256(number) => (*number.high() >> 64) as u64 ^ SIGN,
            Value::U256(number) => (*number.high() >> 64) as u64,
            Value::String(text) => text.bytes().chain([0; 8]).take(8).fold(0, |key, byte| key << 8 | u64::from(byte)),
            Value::Array(_) | Value::Product(_) => self.items().first().map_or(0, Value::sort_key),
            Value::Sum(variant) => u64::from(variant.tag) << 56 | variant.payload().sort_key() >> 8,
        }
    }

    /// Orders values of different types, which a well-typed caller never compares.
    fn kind(&self) -> u8 {
        match self {
            Value::Unit => 0,
            Value::Bool(_) => 1,
            Value::Int(_) => 2,
            Value::U64(_) => 3,
            Value::F32(_) => 4,
            Value::F64(_) => 5,
            Value::I128(_) => 6,
            Value::U128(_) => 7,
            Value::I256(_) => 8,
            Value::U256(_) => 9,
            Value::String(_) => 10,
            Value::Array(_) => 11,
            Value::Product(_) => 12,
            Value::Sum(_) => 13,
        }
    }
}

/// Orders two lists of equal values by the bits of their floats. To an index or to SQL, -0 is 0 and one NaN is another,
/// but rows that differ in them are different rows.
pub fn compare_bits<'a>(a: impl IntoIterator<Item = &'a Value>, b: impl IntoIterator<Item = &'a Value>) -> Ordering {
    let mut orders = a.into_iter().zip(b).map(|pair| match pair {
        (Value::F32(a), Value::F32(b)) => a.total_cmp(b),
        (Value::F64(a), Value::F64(b)) => a.total_cmp(b),
        (Value::Sum(a), Value::Sum(b)) => {
            compare_bits(std::slice::from_ref(a.payload()), std::slice::from_ref(b.payload()))
        }
        (a, b) => compare_bits(a.items(), b.items()),
    });
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

pub fn is_same_row(a: &[Value], b: &[Value]) -> bool {
    a == b && compare_bits(a, b).is_eq()
}

/// The bytes that values would take if they shared nothing. They are those of wasm32, so that a limit falls alike everywhere.
pub fn weight(values: &[Value]) -> usize {
    const BYTES_IN_A_VALUE: usize = 16;
    let beyond = |value: &Value| match value {
        Value::String(text) => text.len(),
        Value::Array(_) | Value::Product(_) => weight(value.items()),
        Value::Sum(variant) => weight(std::slice::from_ref(variant.payload())),
        _ => 0,
    };
    values.iter().map(beyond).fold(values.len() * BYTES_IN_A_VALUE, usize::saturating_add)
}

/// The server's total order of floats: -0 equals 0, and every NaN is the same value, above infinity.
fn float_rank(number: f64) -> u64 {
    let bits = (number + 0.0).to_bits();
    match number {
        _ if number.is_nan() => u64::MAX,
        _ if number < 0.0 => !bits,
        _ => bits | 1 << 63,
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::U64(a), Value::U64(b)) => a.cmp(b),
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::F32(_), Value::F32(_)) | (Value::F64(_), Value::F64(_)) => self.sort_key().cmp(&other.sort_key()),
            (Value::I128(a), Value::I128(b)) => a.cmp(b),
            (Value::U128(a), Value::U128(b)) => a.cmp(b),
            (Value::I256(a), Value::I256(b)) => a.cmp(b),
            (Value::U256(a), Value::U256(b)) => a.cmp(b),
            (Value::String(a), Value::String(b)) => a.cmp(b),
            (Value::Array(a), Value::Array(b)) => a.cmp(b),
            (Value::Product(a), Value::Product(b)) => a.cmp(b),
            (Value::Sum(a), Value::Sum(b)) => a.cmp(b),
            _ => self.kind().cmp(&other.kind()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::I128(number) => number.hash(state),
            Value::U128(number) => number.hash(state),
            Value::I256(number) => number.hash(state),
            Value::U256(number) => number.hash(state),
            Value::String(text) => text.hash(state),
            Value::Array(_) | Value::Product(_) => self.items().hash(state),
            Value::Sum(variant) => variant.hash(state),
            _ => self.sort_key().hash(state),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_have_a_total_order() {
        let ascending = [f64::NEG_INFINITY, -1.5, 0.0, f64::MIN_POSITIVE, f64::INFINITY, f64::NAN].map(Value::F64);
        assert!(ascending.is_sorted_by(|a, b| a < b));
        assert_eq!(Value::F32(-0.0), Value::F32(0.0));
        assert_eq!(Value::F64(-f64::NAN), Value::F64(f64::NAN));
    }

    #[test]
    fn a_value_is_three_words_at_most() {
        assert!(size_of::<Value>() <= 24);
    }
}
