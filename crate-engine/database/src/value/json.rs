//! SATS-JSON, in which clients write arguments.

use super::print::join;
use super::types::Scoped;
use super::{I256, IntType, Member, Name, Type, U256, Value};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

/// Why a text is not a value of the wanted type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {message}")]
pub struct JsonError {
    /// Where in the value, such as `[0].stop_name`. The whole value is `.`.
    pub path: String,
    pub message: String,
}

/// Reads the arguments of a call: an array, or an object by parameter name.
/// In an object, each parameter also answers to its alias, if it has one.
///
/// # Errors
///
/// If the text is not JSON, or an argument is missing, is left over or does not fit its type.
pub fn arguments_from_json(parameters: &[Member], aliases: &[Name], text: &str) -> Result<Vec<Value>, JsonError> {
    Ok(Value::read_json(&Type::product(None, parameters.to_vec()), aliases, text)?.items().to_vec())
}

impl Value {
    /// Reads SATS-JSON.
    ///
    /// # Errors
    ///
    /// If the JSON is no value of the type.
    pub fn from_json(ty: &Type, text: &str) -> Result<Value, JsonError> {
        Value::read_json(ty, &[], text)
    }

    fn read_json(ty: &Type, aliases: &[Name], text: &str) -> Result<Value, JsonError> {
        let path = RefCell::default();
        let mut json = serde_json::Deserializer::from_str(text);
        let value = Reader { scope: Scoped::new(ty), aliases, path: &path }.deserialize(&mut json);
        value.and_then(|value| json.end().map(|()| value)).map_err(|error| {
            let path = path.take().concat();
            JsonError { path: if path.is_empty() { ".".into() } else { path }, message: error.to_string() }
        })
    }

    /// The value in the form that [`Value::from_json`] reads. JSON has no infinity or NaN: they become `null`.
    pub fn to_json(&self, ty: &Type) -> String {
        self.json_in(Scoped::new(ty))
    }

    fn json_in(&self, scope: Scoped<'_>) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let entry = |(member, value): (&Member, &Value)| {
            format!("{}: {}", quoted(&member.name), value.json_in(scope.enter(&member.ty)))
        };
        if let Some((field, int)) = scope.ty.wrapped() {
            return format!("{{\"{field}\": {}}}", self.to_json(&Type::Int(int)));
        }
        match (scope.ty, self) {
            (_, Value::Unit) => "[]".into(),
            (_, Value::String(text)) => quoted(text),
            (_, Value::F32(number)) => serde_json::to_string(number).unwrap_or_default(),
            (_, Value::F64(number)) => serde_json::to_string(number).unwrap_or_default(),
            (_, Value::U256(number)) => format!("\"{:#x}\"", **number),
            (_, Value::I256(number)) => {
                format!("\"{}{:#x}\"", if number.is_negative() { "-" } else { "" }, number.unsigned_abs())
            }
            (ty, _) if ty.is_bytes() => quoted(&self.hex()),
            (Type::Array(element), _) => {
                format!("[{}]", join(self.items().iter().map(|item| item.json_in(scope.enter(element)))))
            }
            (ty, Value::Product(fields)) => format!("{{{}}}", join(ty.members().iter().zip(&**fields).map(entry))),
            (ty, Value::Sum(variant)) => {
                let member = ty.members().get(usize::from(variant.tag()));
                format!("{{{}}}", member.map(|member| entry((member, variant.payload()))).unwrap_or_default())
            }
            (ty, _) => self.satn(ty),
        }
    }
}

/// Reads one value of a known type. After an error, `path` is left at the place.
#[derive(Clone, Copy)]
struct Reader<'a> {
    scope: Scoped<'a>,
    /// Other names for the fields of this very struct.
    aliases: &'a [Name],
    path: &'a RefCell<Vec<String>>,
}

impl Reader<'_> {
    fn within<T, E>(&self, step: String, ty: &Type, read: impl FnOnce(Reader<'_>) -> Result<T, E>) -> Result<T, E> {
        self.path.borrow_mut().push(step);
        let value = read(Reader { scope: self.scope.enter(ty), aliases: &[], path: self.path })?;
        self.path.borrow_mut().pop();
        Ok(value)
    }

    fn unknown<E: Error>(&self, kind: &str, name: &str) -> E {
        let names = self.scope.ty.members().iter().map(|member| format!("`{}`", member.name));
        E::custom(format!("unknown {kind} `{name}`, expected one of {}", join(names)))
    }

    /// The variant that a name or a number selects.
    fn variant<E: Error>(&self, key: Option<serde_json::Value>) -> Result<(u8, &Member), E> {
        let key = match key.ok_or_else(|| E::custom("expected a variant and its payload"))? {
            serde_json::Value::String(name) => name,
            number => number.to_string(),
        };
        (0..=u8::MAX)
            .zip(self.scope.ty.members())
            .find(|(tag, variant)| key.parse() == Ok(*tag) || *variant.name == key)
            .ok_or_else(|| self.unknown("variant", &key))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        match self.scope.ty {
            Type::Bool => bool::deserialize(json).map(Value::Bool),
            Type::Int(int) => read_integer(*int, json),
            Type::F32 => f32::deserialize(json).map(Value::F32),
            Type::F64 => f64::deserialize(json).map(Value::F64),
            Type::String => String::deserialize(json).map(Value::string),
            Type::Array(_) | Type::Product(_) | Type::Sum(_) => json.deserialize_any(self),
            Type::Recursive(name) | Type::Opaque(name) => Err(Error::custom(format!("the type `{name}` is not known"))),
            wrapper => {
                let fields = Reader { scope: Scoped::new(&wrapper.structure()), aliases: &[], path: self.path }
                    .deserialize(json)?;
                Ok(fields.items().first().cloned().unwrap_or_default())
            }
        }
    }
}

fn read_integer<'de, D: Deserializer<'de>>(int: IntType, json: D) -> Result<Value, D::Error> {
    Ok(match int {
        IntType::I8 => Value::Int(i8::deserialize(json)?.into()),
        IntType::U8 => Value::Int(u8::deserialize(json)?.into()),
        IntType::I16 => Value::Int(i16::deserialize(json)?.into()),
        IntType::U16 => Value::Int(u16::deserialize(json)?.into()),
        IntType::I32 => Value::Int(i32::deserialize(json)?.into()),
        IntType::U32 => Value::Int(u32::deserialize(json)?.into()),
        IntType::I64 => Value::Int(i64::deserialize(json)?),
        IntType::U64 => Value::U64(u64::deserialize(json)?),
        IntType::I128 => Value::I128(Rc::new(i128::deserialize(json)?)),
        IntType::U128 => Value::U128(Rc::new(u128::deserialize(json)?)),
        IntType::I256 => Value::I256(Rc::new(I256::deserialize(json)?)),
        IntType::U256 => Value::U256(Rc::new(U256::deserialize(json)?)),
    })
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scope.ty {
            ty if ty.is_bytes() => f.write_str("a byte array or hex string"),
            Type::Array(_) => f.write_str("a vec"),
            Type::Sum(_) => f.write_str("sum type"),
            ty => write!(f, "a {}-element tuple", ty.members().len()),
        }
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        self.scope
            .ty
            .as_option()
            .map(|_| Value::option(None))
            .ok_or_else(|| E::invalid_type(de::Unexpected::Unit, &self))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        if !self.scope.ty.is_bytes() {
            return Err(E::invalid_type(de::Unexpected::Str(text), &self));
        }
        hex::decode(text)
            .map(|bytes| Value::bytes(&bytes))
            .map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut json: A) -> Result<Value, A::Error> {
        let next = |json: &mut A, index: usize, ty| {
            self.within(format!("[{index}]"), ty, |reader| json.next_element_seed(reader))
        };
        let mut items = Vec::new();
        match self.scope.ty {
            Type::Array(element) => {
                while let Some(item) = next(&mut json, items.len(), element)? {
                    items.push(item);
                }
                Ok(Value::array(items))
            }
            Type::Sum(_) => {
                let (tag, variant) = self.variant(json.next_element()?)?;
                let payload = next(&mut json, 1, &variant.ty)?;
                Ok(Value::sum(tag, payload.ok_or_else(|| Error::custom("expected a variant and its payload"))?))
            }
            product => {
                for (index, field) in product.members().iter().enumerate() {
                    items.push(next(&mut json, index, &field.ty)?.ok_or_else(|| Error::invalid_length(index, &self))?);
                }
                match json.next_element::<de::IgnoredAny>()? {
                    Some(_) => Err(Error::custom(format!("too many values, expected {}", items.len()))),
                    None => Ok(Value::product(items)),
                }
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut json: A) -> Result<Value, A::Error> {
        let next = |json: &mut A, member: &Member| {
            self.within(format!(".{}", member.name), &member.ty, |reader| json.next_value_seed(reader))
        };
        match self.scope.ty {
            Type::Sum(_) => {
                let (tag, variant) = self.variant(json.next_key::<String>()?.map(Into::into))?;
                Ok(Value::sum(tag, next(&mut json, variant)?))
            }
            Type::Product(product) => {
                let mut slots: Vec<_> = product.members.iter().map(|field| (field, None)).collect();
                while let Some(name) = json.next_key::<String>()? {
                    let position = product.members.iter().position(|field| *field.name == name);
                    let position = position.or_else(|| self.aliases.iter().position(|alias| **alias == name));
                    let slot = position.and_then(|position| slots.get_mut(position));
                    let (field, value) = slot.ok_or_else(|| self.unknown("field", &name))?;
                    if value.replace(next(&mut json, field)?).is_some() {
                        return Err(Error::custom(format!("duplicate field `{name}`")));
                    }
                }
                let missing = |field: &Member| Error::custom(format!("missing field `{}`", field.name));
                let fields = slots.into_iter().map(|(field, value)| value.ok_or_else(|| missing(field)));
                Ok(Value::product(fields.collect::<Result<Vec<_>, _>>()?))
            }
            _ => Err(Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::TypeName;

    fn cell(ty: &Type, json: &str) -> String {
        let value = Value::from_json(ty, json).unwrap();
        assert_eq!(Value::from_json(ty, &value.to_json(ty)), Ok(value.clone()));
        value.cell(ty)
    }

    #[test]
    fn values_are_read_in_every_form_and_written_back() {
        let byte = Type::Int(IntType::U8);
        assert_eq!(cell(&Type::option(byte.clone()), "null"), "(none = ())");
        assert_eq!(cell(&Type::option(byte.clone()), "[0, 7]"), "(some = 7)");
        assert_eq!(cell(&Type::array(byte), r#""0aff""#), "0x0aff");
        assert_eq!(cell(&Type::Int(IntType::I256), r#""-0x10""#), "-16");
        assert_eq!(cell(&Type::Int(IntType::U128), &u128::MAX.to_string()), u128::MAX.to_string());
        assert_eq!(cell(&Type::Timestamp, "[1500]"), "1970-01-01T00:00:00.001500+00:00");
        assert_eq!(cell(&Type::schedule_at(), r#"{"Interval": [-1]}"#), "(Interval = -0.000001)");
        assert_eq!(cell(&Type::Uuid, r#"{"__uuid__": 1}"#), r#""00000000-0000-0000-0000-000000000001""#);
    }

    #[test]
    fn a_type_may_contain_itself() {
        let children = Member::new("children", Type::array(Type::Recursive("Node".into())));
        let node = Type::product(Some(TypeName::new("Node", None)), vec![children]);
        assert_eq!(cell(&node, r#"{"children": [[[]]]}"#), "(children = [(children = [])])");
    }

    #[test]
    fn an_error_says_where() {
        let parameters = [Member::new("scores", Type::array(Type::Int(IntType::U8)))];
        let error = arguments_from_json(&parameters, &[], r#"{"scores": [1, 256]}"#).unwrap_err();
        assert_eq!(error.to_string(), ".scores[1]: invalid value: integer `256`, expected u8 at line 1 column 18");
    }
}
