//! Gives a literal the type of the column that it meets.

use super::ast::Literal;
use super::{Error, Result};
use crate::value::{IntType, Type, U256, Value};
use std::rc::Rc;

/// No integer type has more decimal digits.
const MAX_DIGITS: usize = 78;

/// Whether SQL can write and compare values of this type.
pub fn has_literals(ty: &Type) -> bool {
    use Type::*;
    matches!(ty, Bool | Int(_) | F32 | F64 | String | Identity | ConnectionId | Uuid | Timestamp) || ty.is_bytes()
}

/// The server names the type that it found as "expected", and the one that it wanted as "inferred".
pub fn mismatch(found: &Type, wanted: &Type) -> Error {
    match found.opaque().or(wanted.opaque()) {
        Some(path) => unknown_type(path),
        None => Error::Refused(format!("Unexpected type: (expected) {found} != {wanted} (inferred)")),
    }
}

pub fn unknown_type(path: &str) -> Error {
    Error::Unsupported(format!("the definition of `{path}` is not in the module"))
}

impl Literal {
    /// As a condition or a view's argument reads it: quoted or not, only the characters matter.
    pub fn compared_with(&self, ty: &Type) -> Result<Value> {
        match (self, ty.opaque()) {
            (_, Some(path)) => Err(unknown_type(path)),
            (Self::Bool(value), _) if *ty == Type::Bool => Ok(Value::Bool(*value)),
            (Self::Bool(_), _) => Err(mismatch(&Type::Bool, ty)),
            (Self::Number(text) | Self::Text(text) | Self::Hex(text), _) => parse(text, ty).ok_or_else(|| {
                Error::Refused(format!("The literal expression `{text}` cannot be parsed as type `{ty}`"))
            }),
        }
    }

    /// As INSERT and UPDATE read it: what is quoted is a string and nothing else.
    pub fn stored_as(&self, ty: &Type) -> Result<Value> {
        match self {
            Self::Text(_) if *ty != Type::String => Err(mismatch(&Type::String, ty)),
            _ => self.compared_with(ty),
        }
    }
}

fn parse(text: &str, ty: &Type) -> Option<Value> {
    match ty {
        Type::Int(int) => integer(text, *int),
        // A decimal has no negative zero, and adding zero removes a float's.
        Type::F32 => Some(Value::F32(decimal(text)?.parse::<f32>().ok()? + 0.0)),
        Type::F64 => Some(Value::F64(decimal(text)?.parse::<f64>().ok()? + 0.0)),
        Type::String => Some(Value::string(text)),
        Type::Timestamp => Some(Value::Int(chrono::DateTime::parse_from_rfc3339(text).ok()?.timestamp_micros())),
        Type::Identity => Some(Value::U256(Rc::new(U256::from_be_bytes(bytes(text)?.try_into().ok()?)))),
        Type::ConnectionId => Some(Value::U128(Rc::new(u128::from_be_bytes(bytes(text)?.try_into().ok()?)))),
        Type::Uuid => Some(Value::U128(Rc::new(uuid::Uuid::try_parse(text).ok()?.as_u128()))),
        _ if ty.is_bytes() => Some(Value::bytes(&bytes(text)?)),
        _ => None,
    }
}

fn bytes(text: &str) -> Option<Vec<u8>> {
    hex::decode(text.strip_prefix("0x").unwrap_or(text)).ok()
}

/// Leaves out `inf` and `NaN`, which Rust would read.
fn decimal(text: &str) -> Option<&str> {
    text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)).then_some(text)
}

/// Any decimal whose value is whole, such as `5.0` or `1e3`.
fn integer(text: &str, int: IntType) -> Option<Value> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let sign = if mantissa.starts_with('-') { "-" } else { "" };
    let mantissa = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    let shift = i64::from(exponent.parse::<i32>().ok()?) + (digits.len() - significant.len()) as i64;
    if significant.is_empty() {
        return int.parse("0");
    }
    let zeros = usize::try_from(shift - fraction.len() as i64).ok().filter(|&zeros| zeros <= MAX_DIGITS)?;
    int.parse(&format!("{sign}{significant}{}", "0".repeat(zeros)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_decimal_is_an_integer() {
        for (text, value) in [("5", 5), ("+5", 5), ("5.0", 5), ("1e3", 1000), ("-2.50e1", -25), ("-0", 0), ("0e-9", 0)]
        {
            assert_eq!(integer(text, IntType::I32), Some(Value::Int(value)), "{text}");
        }
        for text in ["5.5", "1e-1", "1e10", "1e999999999", "", ".", "--1", "0x10", " 1"] {
            assert_eq!(integer(text, IntType::I32), None, "{text}");
        }
    }
}
