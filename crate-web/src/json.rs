//! How the page reads JSON, in little more than half the code that `serde_json::from_str` takes.
//!
//! That function puts a copy of its parser into each type, and reads each struct both as an object and as an array.
//! Here one parser makes a tree, and a type is shown only the form that `serde_json` writes for it.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, MapAccess, Visitor};
use serde_json::{Error, Value};

/// The keys of a map must be text.
pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    T::deserialize(Node(&text.parse()?))
}

#[derive(Clone, Copy)]
struct Node<'a>(&'a Value);

impl<'a> Node<'a> {
    fn entries(self) -> Result<impl MapAccess<'a, Error = Error>, Error> {
        let object = self.0.as_object().ok_or_else(|| expected("an object"))?;
        Ok(MapDeserializer::new(object.iter().map(|(key, value)| (key.as_str(), Node(value)))))
    }
}

fn expected(what: &str) -> Error {
    de::Error::custom(format_args!("expected {what}"))
}

/// Defines each of some methods of `Deserializer` as the one named first.
macro_rules! same_as {
    ($target:ident: $($method:ident($($unused:ty),*))*) => {$(
        fn $method<V: Visitor<'a>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Error> {
            self.$target(visitor)
        }
    )*};
}

impl<'a> Deserializer<'a> for Node<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => number.deserialize_any(visitor),
            Value::String(_) => self.deserialize_str(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| expected("true or false"))?)
    }

    fn deserialize_u64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.0.as_u64().ok_or_else(|| expected("a whole number"))?)
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.0.as_str().ok_or_else(|| expected("text"))?)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = self.0.as_array().ok_or_else(|| expected("an array"))?;
        SeqDeserializer::new(items.iter().map(Node)).deserialize_any(visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(variant) => visitor.visit_enum(variant.as_str().into_deserializer()),
            _ => visitor.visit_enum(MapAccessDeserializer::new(self.entries()?)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    same_as!(deserialize_u64: deserialize_u8() deserialize_u16() deserialize_u32());
    same_as!(deserialize_str: deserialize_string() deserialize_identifier());
    same_as!(deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&str, usize));
    same_as!(deserialize_map: deserialize_struct(&str, &[&str]));
    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        i8 i16 i32 i64 f32 f64 char bytes byte_buf unit unit_struct
    }
}

impl<'a> IntoDeserializer<'a, Error> for Node<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rehearsal_engine::scenario::Step;
    use serde::{Deserialize, Serialize};
    use std::collections::BTreeMap;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Shape {
        Unit,
        One(Option<String>),
        Two(u64, i8),
        Named { share: f64, flags: BTreeMap<String, (bool, ())> },
    }

    #[test]
    fn what_serde_json_writes_is_read_back() {
        let shapes = vec![
            Shape::Unit,
            Shape::One(None),
            Shape::One(Some("é\n\"".into())),
            Shape::Two(u64::MAX, -1),
            Shape::Named { share: 0.5, flags: [("a".into(), (true, ()))].into() },
        ];
        assert_eq!(read::<Vec<Shape>>(&serde_json::to_string(&shapes).unwrap()).unwrap(), shapes);
    }

    #[test]
    fn damage_is_refused() {
        for text in ["", "\"One\"", "\"Other\"", "{}", r#"{"One": 1}"#, r#"{"Two": [1, 2, 3]}"#, r#"{"Two": [-1, 2]}"#]
        {
            assert!(read::<Shape>(text).is_err(), "{text}");
        }
        assert!(read::<u8>("256").is_err());
        assert!(read::<Step>(r#"{"publish": "v1", "newer": true}"#).unwrap_err().to_string().contains("`newer`"));
    }
}
