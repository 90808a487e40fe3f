//! Reading the parts of a description from the JSON that the server writes.

use super::wire::Hash;
use crate::value::Name;
pub(super) use serde_json::Value as Json;

pub(super) trait FromJson: Sized {
    fn from_json(json: &Json) -> Result<Self, String>;
}

/// The part at the first of `paths` that leads anywhere. `"a.b c"` is `b` within `a` or else `c`, and `"."` is the whole.
pub(super) fn field<T: FromJson>(json: &Json, paths: &str) -> Result<T, String> {
    let follow = |path: &str| path.split('.').filter(|key| !key.is_empty()).try_fold(json, |json, key| json.get(key));
    let first = paths.split(' ').next().unwrap_or_default();
    T::from_json(paths.split(' ').find_map(follow).ok_or_else(|| format!("`{first}` is missing"))?)
}

/// An enum is an object of one key.
pub(super) fn variant(json: &Json) -> Result<(&str, &Json), String> {
    let only = json.as_object().filter(|object| object.len() == 1).and_then(|object| object.iter().next());
    only.map(|(key, payload)| (&**key, payload)).ok_or_else(|| expected("a variant"))
}

/// A struct of one field has the same bytes as that field, so the parts leave it out. In JSON it is an object around it.
fn unwrapped(json: &Json) -> &Json {
    variant(json).map_or(json, |(_, inner)| inner)
}

fn expected(what: &str) -> String {
    format!("something else stands where {what} should")
}

macro_rules! integers_from_json {
    ($($int:ident)*) => {$(
        impl FromJson for $int {
            fn from_json(json: &Json) -> Result<Self, String> {
                let number = unwrapped(json).as_u64().and_then(|number| number.try_into().ok());
                number.ok_or_else(|| expected(concat!("a ", stringify!($int))))
            }
        }
    )*};
}
integers_from_json!(u8 u16 u32);

/// Only a sequence's bounds are so wide. One past 64 bits is rounded, which keeps the largest and the smallest exact.
impl FromJson for i128 {
    fn from_json(json: &Json) -> Result<Self, String> {
        let number = json.as_number().and_then(|number| number.as_i128().or(number.as_f64().map(|it| it as i128)));
        number.ok_or_else(|| expected("a number"))
    }
}

impl FromJson for bool {
    fn from_json(json: &Json) -> Result<Self, String> {
        json.as_bool().ok_or_else(|| expected("true or false"))
    }
}

impl FromJson for Hash {
    fn from_json(_: &Json) -> Result<Self, String> {
        Ok(Self)
    }
}

impl FromJson for Name {
    fn from_json(json: &Json) -> Result<Self, String> {
        unwrapped(json).as_str().map(Into::into).ok_or_else(|| expected("a string"))
    }
}

impl FromJson for Box<[u8]> {
    fn from_json(json: &Json) -> Result<Self, String> {
        match json.as_str() {
            Some(digits) => hex::decode(digits).map(Into::into).map_err(|_| expected("bytes")),
            None => Vec::from_json(json).map(Into::into),
        }
    }
}

impl<T: FromJson> FromJson for Box<T> {
    fn from_json(json: &Json) -> Result<Self, String> {
        T::from_json(json).map(Box::new)
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(json: &Json) -> Result<Self, String> {
        unwrapped(json).as_array().ok_or_else(|| expected("a list"))?.iter().map(T::from_json).collect()
    }
}

impl<T: FromJson> FromJson for Option<T> {
    fn from_json(json: &Json) -> Result<Self, String> {
        match variant(json)? {
            ("some", payload) => T::from_json(payload).map(Some),
            ("none", _) => Ok(None),
            _ => Err(expected("an option")),
        }
    }
}
