//! Values as text: as cells, and as the server's messages quote them.

use super::types::Scoped;
use super::{Type, Value};
use chrono::DateTime;

/// A row as text, a string a cell.
pub fn cells<'a>(types: impl IntoIterator<Item = &'a Type>, row: &[Value]) -> Vec<String> {
    types.into_iter().zip(row).map(|(ty, value)| value.cell(ty)).collect()
}

impl Value {
    /// The value as `spacetime sql` prints it, but with brackets and commas in lists.
    pub fn cell(&self, ty: &Type) -> String {
        self.cell_in(Scoped::new(ty))
    }

    fn cell_in(&self, scope: Scoped<'_>) -> String {
        let named = |index: usize, value: &Value| match scope.ty.members().get(index) {
            Some(member) => format!("{} = {}", member.name, value.cell_in(scope.enter(&member.ty))),
            None => value.satn(&Type::unit()),
        };
        match (scope.ty, self) {
            (Type::Identity, Value::U256(identity)) => format!("0x{}", hex::encode(identity.to_be_bytes())),
            (Type::ConnectionId, Value::U128(id)) => format!("0x{id:032x}", id = **id),
            (Type::Uuid, Value::U128(uuid)) => format!("\"{}\"", hyphenated(**uuid)),
            (Type::Timestamp, Value::Int(micros)) => {
                DateTime::from_timestamp_micros(*micros).map_or_else(|| micros.to_string(), |time| time.to_rfc3339())
            }
            (Type::TimeDuration, Value::Int(micros)) => {
                let (sign, micros) = (if *micros < 0 { '-' } else { '+' }, micros.unsigned_abs());
                format!("{sign}{}.{:06}", micros / 1_000_000, micros % 1_000_000)
            }
            (Type::Array(element), Value::Array(items)) if !scope.ty.is_bytes() => {
                format!("[{}]", join(items.iter().map(|item| item.cell_in(scope.enter(element)))))
            }
            (_, Value::Product(fields)) => {
                format!("({})", join(fields.iter().enumerate().map(|(index, field)| named(index, field))))
            }
            (_, Value::Sum(variant)) => format!("({})", named(variant.tag().into(), variant.payload())),
            (ty, _) => self.satn(ty),
        }
    }

    /// The value as the server's messages quote it, where fields have numbers and variants have no names.
    pub fn satn(&self, ty: &Type) -> String {
        let member = |index: usize, value: &Value| value.satn(ty.members().get(index).map_or(ty, |member| &member.ty));
        if let Some((_, int)) = ty.wrapped() {
            return format!("(0 = {})", self.satn(&Type::Int(int)));
        }
        match self {
            Value::Unit => "()".into(),
            Value::Bool(flag) => flag.to_string(),
            Value::Int(number) => number.to_string(),
            Value::U64(number) => number.to_string(),
            Value::F32(number) => number.to_string(),
            Value::F64(number) => number.to_string(),
            Value::I128(number) => number.to_string(),
            Value::U128(number) => number.to_string(),
            Value::I256(number) => number.to_string(),
            Value::U256(number) => number.to_string(),
            Value::String(text) => format!("\"{text}\""),
            Value::Array(_) if ty.is_bytes() => format!("0x{}", self.hex()),
            Value::Array(items) => {
                let element = if let Type::Array(element) = ty { element } else { ty };
                format!("[{}]", join(items.iter().map(|item| item.satn(element))))
            }
            Value::Product(fields) => {
                let fields =
                    fields.iter().enumerate().map(|(index, field)| format!("{index} = {}", member(index, field)));
                format!("({})", join(fields))
            }
            Value::Sum(variant) => format!("( = {})", member(variant.tag().into(), variant.payload())),
        }
    }

    /// An array of bytes in hexadecimal.
    pub(super) fn hex(&self) -> String {
        hex::encode(self.items().iter().filter_map(Value::as_i128).map(|byte| byte as u8).collect::<Vec<_>>())
    }
}

fn hyphenated(uuid: u128) -> String {
    let mut text = format!("{uuid:032x}");
    for position in [20, 16, 12, 8] {
        text.insert(position, '-');
    }
    text
}

pub(super) fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
