//! Lists, structs and enums, as JSON or as `spacetime sql` prints them.

use super::number::Marks;
use super::{Cell, Conventions, has_a_float, hex_digits};
use crate::data::{DataError, listed, position_of};
use crate::value::{Member, Type, Value};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// A JSON object that keeps repeated keys, so that none is lost unseen.
pub struct Object<'a>(pub Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Object(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut json: A) -> Result<Self, A::Error> {
        while let Some(entry) = json.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// Reads SATS-JSON, or else the JSON that other programs write.
pub fn read_json(json: &str, ty: &Type, conventions: Conventions) -> Result<Value, DataError> {
    let strictly = || Value::from_json(ty, json);
    // serde_json may miss a float by its last bit, and Rust's own parser does not.
    match has_a_float(ty) {
        true => read_any_json(json, ty, conventions).or_else(|error| strictly().map_err(|_| error)),
        false => strictly().or_else(|_| read_any_json(json, ty, conventions)),
    }
}

fn read_any_json(json: &str, ty: &Type, conventions: Conventions) -> Result<Value, DataError> {
    match (ty.as_option(), json) {
        (None, _) => read_by_shape(json, ty, conventions),
        (Some(_), "null") => Ok(Value::option(None)),
        (Some(some), "\"\"") if *some != Type::String => Ok(Value::option(None)),
        (Some(some), _) => {
            let as_variant = json.starts_with(['[', '{']).then(|| read_by_shape(json, ty, conventions).ok()).flatten();
            as_variant.map_or_else(|| read_json(json, some, conventions).map(|it| Value::option(Some(it))), Ok)
        }
    }
}

fn read_by_shape(json: &str, ty: &Type, conventions: Conventions) -> Result<Value, DataError> {
    let not_it = || DataError::about(json, format!("is not a `{}`", ty.rust()));
    let items = || {
        let items: Vec<&RawValue> = serde_json::from_str(json).map_err(|_| not_it())?;
        Ok::<Vec<_>, DataError>(items.into_iter().map(|item| Cell::Json(item.get())).collect())
    };
    match (json.bytes().next(), ty) {
        (Some(b'n'), Type::F32 | Type::F64) if conventions.null_is_nan => Cell::Text("NaN").read(ty, conventions),
        (Some(b'n'), _) => Err(DataError::new(format!("it is null, and `{}` is not an `Option`", ty.rust()))),
        (Some(b'"'), _) => {
            Cell::Text(&serde_json::from_str::<String>(json).map_err(|_| not_it())?).read(ty, conventions)
        }
        (Some(b'['), Type::Array(element)) => read_list(items()?.into_iter(), element, conventions),
        (Some(b'['), Type::Product(product)) => {
            let items = Some(items()?).filter(|items| items.len() == product.members.len()).ok_or_else(not_it)?;
            let entries = product.members.iter().map(|field| &*field.name).zip(items);
            read_members(&entries.collect::<Vec<_>>(), ty, conventions)
        }
        (Some(b'['), Type::Sum(sum)) => {
            let [tag, payload] = items()?[..] else { return Err(not_it()) };
            let variant = tag.spelling().parse().ok().and_then(|tag: usize| sum.members.get(tag)).ok_or_else(not_it)?;
            read_members(&[(&*variant.name, payload)], ty, conventions)
        }
        (Some(b'{'), Type::Product(_) | Type::Sum(_)) => {
            let Object(entries) = serde_json::from_str(json).map_err(|_| not_it())?;
            let entries = entries.iter().map(|(key, value)| (key.as_str(), Cell::Json(value.get())));
            read_members(&entries.collect::<Vec<_>>(), ty, conventions)
        }
        (Some(b'[' | b'{'), _) | (_, Type::Array(_) | Type::Product(_) | Type::Sum(_)) => Err(not_it()),
        _ => Cell::Text(json).read(ty, Conventions { marks: Marks::JSON, ..conventions }),
    }
}

pub fn read_text(text: &str, ty: &Type, conventions: Conventions) -> Result<Value, DataError> {
    if text.starts_with(['[', '{']) && serde_json::from_str::<&RawValue>(text).is_ok() {
        return read_json(text, ty, conventions);
    }
    let not_it = || DataError::about(text, format!("is not a `{}`", ty.rust()));
    let within = |open, close| text.strip_prefix(open).and_then(|text| text.strip_suffix(close));
    let entries = |parts: Vec<&str>| {
        let entries =
            parts.iter().map(|part| part.split_once('=').map(|(name, it)| (name.trim(), Cell::Printed(it.trim()))));
        read_members(&entries.collect::<Option<Vec<_>>>().ok_or_else(not_it)?, ty, conventions)
    };
    match (ty, within('[', ']'), within('(', ')')) {
        (Type::Array(element), Some(items), _) => {
            read_list(split(items).into_iter().map(Cell::Printed), element, conventions)
        }
        _ if ty.is_bytes() => hex::decode(hex_digits(text))
            .map(|bytes| Value::bytes(&bytes))
            .map_err(|_| DataError::about(text, "is not bytes in hexadecimal")),
        (Type::Array(_), ..) => Err(DataError::about(
            text,
            "is not a list such as [1, 2]; the table of `spacetime sql` runs items together, so import its JSON",
        )),
        (Type::Product(_), _, Some(fields)) => entries(split(fields)),
        (Type::Sum(_), _, Some(variant)) => entries(vec![variant]),
        (Type::Sum(_), ..) => match variant(ty, text)? {
            (tag, variant) if variant.ty.is_unit() => Ok(Value::sum(tag, Value::Unit)),
            _ => Err(DataError::about(text, "needs a value, as in {\"variant\": value}")),
        },
        _ => Err(not_it()),
    }
}

pub fn is_printed_option(text: &str) -> bool {
    let text = text.trim();
    text == "(none = ())" || text.starts_with("(some = ") && text.ends_with(')')
}

/// What is inside `(__identity__ = ..)` and the like, as which such a value is printed within an enum.
pub fn unwrapped<'a>(text: &'a str, ty: &Type) -> Option<&'a str> {
    let inner = text.strip_prefix('(')?.strip_prefix(ty.wrapped()?.0)?.strip_prefix(" = ")?.strip_suffix(')')?;
    (!inner.starts_with('(')).then_some(inner)
}

pub fn variant<'t>(ty: &'t Type, name: &str) -> Result<(u8, &'t Member), DataError> {
    let names = ty.members().iter().map(|member| &*member.name);
    let found = position_of(names.clone(), name).and_then(|position| (0..=u8::MAX).zip(ty.members()).nth(position));
    found.ok_or_else(|| DataError::about(name, format!("is not one of {}", listed(names))))
}

fn read_list<'a>(
    items: impl Iterator<Item = Cell<'a>>,
    ty: &Type,
    conventions: Conventions,
) -> Result<Value, DataError> {
    Ok(Value::array(items.map(|item| item.read(ty, conventions)).collect::<Result<Vec<_>, _>>()?))
}

/// Reads the fields of a struct, or the one variant of an enum.
fn read_members(entries: &[(&str, Cell<'_>)], ty: &Type, conventions: Conventions) -> Result<Value, DataError> {
    let read = |member: &Member, cell: Cell<'_>| cell.read(&member.ty, conventions);
    if let Type::Sum(_) = ty {
        let [(name, payload)] = entries else {
            return Err(DataError::new(format!("a `{}` has exactly one variant", ty.rust())));
        };
        let (tag, variant) = variant(ty, name)?;
        return Ok(Value::sum(tag, read(variant, *payload)?));
    }
    let names = ty.members().iter().map(|member| &*member.name);
    let mut fields = vec![None; ty.members().len()];
    for (name, cell) in entries {
        let found = position_of(names.clone(), name).and_then(|it| ty.members().get(it).zip(fields.get_mut(it)));
        let (member, field) =
            found.ok_or_else(|| DataError::about(name, format!("is not a field of `{}`", ty.rust())))?;
        let value = read(member, *cell).map_err(|error| error.within(&member.name))?;
        if field.replace(value).is_some() {
            return Err(DataError::new(format!("the field `{}` is given twice", member.name)));
        }
    }
    let fields = ty.members().iter().zip(fields).map(|(member, field)| {
        let none = || member.ty.as_option().map(|_| Value::option(None));
        field.or_else(none).ok_or_else(|| DataError::new(format!("the field `{}` is missing", member.name)))
    });
    Ok(Value::product(fields.collect::<Result<Vec<_>, _>>()?))
}

/// Splits at the commas that are outside brackets and quotes.
fn split(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let parts = text.split(|it| {
        is_quoted ^= it == '"';
        depth += if is_quoted { 0 } else { i32::from(matches!(it, '(' | '[')) - i32::from(matches!(it, ')' | ']')) };
        it == ',' && depth == 0 && !is_quoted
    });
    if text.trim().is_empty() { Vec::new() } else { parts.map(str::trim).collect() }
}
