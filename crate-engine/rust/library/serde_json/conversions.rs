//! Between a `Value` and other types.

use super::{Error, Map, Number, Value};
use crate::serde::{Content, Deserialize, Node, Serialize};
use std::num::{Float, Integer};

impl Serialize for Number {
    fn __to_node(&self) -> Node {
        Node::new(match *self {
            Number::Unsigned(number) => Content::Unsigned(number),
            Number::Negative(number) => Content::Negative(number),
            Number::Finite(number) => Content::F64(number),
        })
    }
}

impl Serialize for Value {
    fn __to_node(&self) -> Node {
        match self {
            Value::Null => Node::null(),
            Value::Bool(truth) => truth.__to_node(),
            Value::Number(number) => number.__to_node(),
            Value::String(text) => Node::text(text),
            Value::Array(items) => items.__to_node(),
            Value::Object(entries) => entries.__to_node(),
        }
    }
}

impl Deserialize for Value {
    fn __from_node(node: &Node) -> Result<Value, Error> {
        Ok(match &node.content {
            Content::Null => Value::Null,
            Content::Bool(truth) => Value::Bool(*truth),
            Content::Unsigned(number) => Value::Number(Number::Unsigned(*number)),
            Content::Negative(number) => Value::Number(Number::Negative(*number)),
            Content::F32(number) => Value::from(*number),
            Content::F64(number) => Value::from(*number),
            Content::Text(text) => Value::String(text.clone()),
            Content::List(_) => Value::Array(Vec::<Value>::__from_node(node)?),
            Content::Map(entries) => {
                let mut map = Map::<String, Value>::new();
                for (key, value) in entries {
                    map.insert(key_text(key)?, Value::__from_node(value)?);
                }
                Value::Object(map)
            }
        })
    }
}

fn key_text(key: &Node) -> Result<String, Error> {
    match &key.content {
        Content::Text(text) => Ok(text.clone()),
        Content::Null | Content::List(_) | Content::Map(_) => Err(Error::data("key must be a string".into(), None)),
        _ => super::to_string(key),
    }
}

impl std::str::FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Value, Error> {
        super::from_str(text)
    }
}

impl<T: Integer> From<T> for Number {
    fn from(number: T) -> Number {
        if number < 0 { Number::Negative(number as i64) } else { Number::Unsigned(number as u64) }
    }
}

macro_rules! values_from {
    ($([$($generics:tt)*] $ty:ty => |$value:ident| $convert:expr;)*) => {$(
        impl<$($generics)*> From<$ty> for Value {
            fn from($value: $ty) -> Value {
                $convert
            }
        }
    )*};
}

values_from! {
    [] bool => |truth| Value::Bool(truth);
    [T: Integer] T => |number| Value::Number(Number::from(number));
    [T: Float] T => |number| Number::from_f64(number as f64).map_or(Value::Null, Value::Number);
    [] Number => |number| Value::Number(number);
    [] String => |text| Value::String(text);
    [] &str => |text| Value::String(text.to_string());
    [] Map<String, Value> => |entries| Value::Object(entries);
    [T: Into<Value>] Vec<T> => |items| items.into_iter().collect();
    [T: Into<Value>] Option<T> => |option| option.map_or(Value::Null, T::into);
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        Value::Array(items.into_iter().map(T::into).collect())
    }
}

macro_rules! values_equal {
    ($([$($generics:tt)*] $ty:ty => |$value:ident, $other:ident| $test:expr;)*) => {$(
        impl<$($generics)*> PartialEq<$ty> for Value {
            fn eq(&self, $other: &$ty) -> bool {
                let $value = self;
                $test
            }
        }
    )*};
}

values_equal! {
    [] bool => |value, truth| value.as_bool() == Some(*truth);
    [T: Integer] T => |value, number| value.as_number() == Some(&Number::from(*number));
    [T: Float] T => |value, number| value.as_f64().is_some_and(|own| own as T == *number);
    [] str => |value, text| value.as_str() == Some(text);
    [] &str => |value, text| value.as_str() == Some(*text);
    [] String => |value, text| value.as_str() == Some(text.as_str());
}
