//! Any JSON value.

pub use super::{from_value, to_value};

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display, Formatter};

pub type Map<K, V> = BTreeMap<K, V>;

#[derive(Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    Array(Vec<Value>),
    Object(Map<String, Value>),
}

impl Eq for Value {}

#[derive(Clone, PartialEq)]
pub enum Number {
    Unsigned(u64),
    Negative(i64),
    Finite(f64),
}

impl Number {
    pub fn from_f64(number: f64) -> Option<Number> {
        number.is_finite().then_some(Number::Finite(number))
    }
    pub fn as_u64(&self) -> Option<u64> {
        if let Number::Unsigned(number) = self { Some(*number) } else { None }
    }
    pub fn as_i64(&self) -> Option<i64> {
        if let Number::Negative(number) = self { Some(*number) } else { i64::try_from(self.as_u64()?).ok() }
    }
    pub fn as_f64(&self) -> Option<f64> {
        Some(match self {
            Number::Unsigned(number) => *number as f64,
            Number::Negative(number) => *number as f64,
            Number::Finite(number) => *number,
        })
    }
    pub fn is_u64(&self) -> bool {
        self.as_u64().is_some()
    }
    pub fn is_i64(&self) -> bool {
        self.as_i64().is_some()
    }
    pub fn is_f64(&self) -> bool {
        matches!(self, Number::Finite(_))
    }
}

pub fn object(entries: Vec<(String, Value)>) -> Value {
    Value::Object(entries.into_iter().collect())
}

macro_rules! accessors {
    ($($is:ident $as:ident -> $ty:ty: $pattern:pat => $found:expr;)*) => {
        impl Value {$(
            pub fn $as(&self) -> Option<$ty> {
                if let $pattern = self { $found } else { None }
            }
            pub fn $is(&self) -> bool {
                self.$as().is_some()
            }
        )*}
    };
}

accessors! {
    is_null as_null -> (): Value::Null => Some(());
    is_boolean as_bool -> bool: Value::Bool(truth) => Some(*truth);
    is_number as_number -> &Number: Value::Number(number) => Some(number);
    is_u64 as_u64 -> u64: Value::Number(number) => number.as_u64();
    is_i64 as_i64 -> i64: Value::Number(number) => number.as_i64();
    is_string as_str -> &str: Value::String(text) => Some(text.as_str());
    is_array as_array -> &Vec<Value>: Value::Array(items) => Some(items);
    is_object as_object -> &Map<String, Value>: Value::Object(entries) => Some(entries);
}

impl Value {
    pub fn as_f64(&self) -> Option<f64> {
        self.as_number()?.as_f64()
    }
    pub fn is_f64(&self) -> bool {
        self.as_number().is_some_and(Number::is_f64)
    }
    pub fn as_array_mut(&mut self) -> Option<&mut Vec<Value>> {
        if let Value::Array(items) = self { Some(items) } else { None }
    }
    pub fn as_object_mut(&mut self) -> Option<&mut Map<String, Value>> {
        if let Value::Object(entries) = self { Some(entries) } else { None }
    }
    pub fn get<I: Index>(&self, index: I) -> Option<&Value> {
        I::find(&index, self)
    }
    pub fn get_mut<I: Index>(&mut self, index: I) -> Option<&mut Value> {
        I::find_mut(&index, self)
    }
    pub fn take(&mut self) -> Value {
        std::mem::take(self)
    }

    pub fn pointer(&self, pointer: &str) -> Option<&Value> {
        let mut steps = pointer.split('/');
        let mut found = steps.next()?.is_empty().then_some(self)?;
        for step in steps {
            found = match step.parse::<usize>() {
                Ok(at) if found.is_array() && at.to_string() == step => found.get(at)?,
                _ => found.get(step.replace("~1", "/").replace("~0", "~"))?,
            };
        }
        Some(found)
    }

    fn kind(&self) -> &str {
        ["null", "boolean", "number", "string", "array", "object"][std::intrinsics::variant_index(self) as usize]
    }
}

pub trait Index {
    fn find(&self, value: &Value) -> Option<&Value>;
    fn find_mut(&self, value: &mut Value) -> Option<&mut Value>;
    fn find_or_add(&self, value: &mut Value) -> &mut Value;
}

impl Index for usize {
    fn find(&self, value: &Value) -> Option<&Value> {
        value.as_array()?.get(*self)
    }
    fn find_mut(&self, value: &mut Value) -> Option<&mut Value> {
        value.as_array_mut()?.get_mut(*self)
    }
    fn find_or_add(&self, value: &mut Value) -> &mut Value {
        let Value::Array(items) = value else { panic!("cannot access index {self} of JSON {}", value.kind()) };
        assert!(*self < items.len(), "cannot access index {self} of JSON array of length {}", items.len());
        &mut items[*self]
    }
}

macro_rules! keys {
    ($($ty:ty),*) => {$(
        impl Index for $ty {
            fn find(&self, value: &Value) -> Option<&Value> {
                value.as_object()?.get::<str>(self)
            }
            fn find_mut(&self, value: &mut Value) -> Option<&mut Value> {
                value.as_object_mut()?.get_mut::<str>(self)
            }
            fn find_or_add(&self, value: &mut Value) -> &mut Value {
                if value.is_null() {
                    *value = Value::Object(Map::new());
                }
                let Value::Object(entries) = value else { panic!("cannot access key {self:?} in JSON {}", value.kind()) };
                entries.entry(self.to_string()).or_default()
            }
        }
    )*};
}

keys!(str, String);

impl<I: Index> Index for &I {
    fn find(&self, value: &Value) -> Option<&Value> {
        I::find(*self, value)
    }
    fn find_mut(&self, value: &mut Value) -> Option<&mut Value> {
        I::find_mut(*self, value)
    }
    fn find_or_add(&self, value: &mut Value) -> &mut Value {
        I::find_or_add(*self, value)
    }
}

impl<I: Index> std::ops::Index<I> for Value {
    type Output = Value;

    fn index(&self, index: I) -> &Value {
        self.get(index).unwrap_or(&Value::Null)
    }
}

impl<I: Index> std::ops::IndexMut<I> for Value {
    fn index_mut(&mut self, index: I) -> &mut Value {
        I::find_or_add(&index, self)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = if f.alternate() { super::to_string_pretty(self) } else { super::to_string(self) };
        f.write_str(&text.unwrap_or_default())
    }
}

impl Debug for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Value::Null => f.write_str("Null"),
            Value::Bool(truth) => write!(f, "Bool({truth})"),
            Value::Number(number) => Debug::fmt(number, f),
            Value::String(text) => write!(f, "String({text:?})"),
            Value::Array(items) => f.write_str("Array ").and_then(|()| Debug::fmt(items, f)),
            Value::Object(entries) => f.write_str("Object ").and_then(|()| Debug::fmt(entries, f)),
        }
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&super::to_string(self).unwrap_or_default())
    }
}

impl Debug for Number {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "Number({self})")
    }
}
