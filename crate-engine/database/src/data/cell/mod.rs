//! Reading one cell as a value of its column's type. An error is a sentence about the cell.

mod nested;
mod number;
mod time;

pub use nested::Object;
pub use time::DateOrder;

use super::error::excerpt;
use super::formula::unguarded;
use crate::value::{Type, U256, Value};
use std::rc::Rc;

#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    /// As in a spreadsheet, where a string has no quotes.
    Text(&'a str),
    /// As `spacetime sql` prints it.
    Printed(&'a str),
    /// SATS-JSON, or the JSON that other programs write.
    Json(&'a str),
}

/// How a file writes what can be read in two ways.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    pub decimal_mark: Option<char>,
    pub dates: Option<DateOrder>,
}

impl Conventions {
    /// Takes note of a cell that can be read in only one way.
    pub fn learn(&mut self, ty: &Type, cell: Cell<'_>) {
        let text = match cell {
            Cell::Text(text) => text.trim(),
            Cell::Json(json) if json.starts_with('"') => json.trim_matches('"'),
            _ => return,
        };
        match ty.as_option().unwrap_or(ty) {
            Type::Int(_) | Type::F32 | Type::F64 => {
                self.decimal_mark = self.decimal_mark.or_else(|| number::evident_decimal_mark(text));
            }
            Type::Timestamp => self.dates = self.dates.or_else(|| time::evident_order(text)),
            _ => {}
        }
    }
}

impl Cell<'_> {
    pub fn is_blank(self) -> bool {
        match self {
            Cell::Text(text) | Cell::Printed(text) => text.trim().is_empty(),
            Cell::Json(json) => json == "null",
        }
    }

    pub fn read(self, ty: &Type, conventions: Conventions) -> Result<Value, String> {
        match (self, ty) {
            (Cell::Json(json), _) => nested::read_json(json, ty, conventions),
            (Cell::Text(text), Type::String) => Ok(Value::string(unguarded(text))),
            (Cell::Printed(text), Type::String) => unquoted(text).map(Value::string).ok_or_else(|| {
                format!("`{}` is not a string in quotes; if it goes on in the next line, import JSON", excerpt(text))
            }),
            (Cell::Text(text) | Cell::Printed(text), _) => match ty.as_option() {
                Some(some) if !nested::is_printed_option(text) => match means_none(text, some) {
                    true => Ok(Value::option(None)),
                    false => self.read(some, conventions).map(|value| Value::option(Some(value))),
                },
                _ => read_text(unguarded(text.trim()), ty, conventions),
            },
        }
    }
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}

fn means_none(text: &str, some: &Type) -> bool {
    let is_word = || ["", "null", "none", "n/a", "na"].iter().any(|word| text.trim().eq_ignore_ascii_case(word));
    match some {
        Type::String => text.is_empty(),
        _ => is_word() && nested::variant(some, text).is_err(),
    }
}

fn read_text(text: &str, ty: &Type, conventions: Conventions) -> Result<Value, String> {
    if let Some(inner) = nested::unwrapped(text, ty) {
        return read_text(inner, ty, conventions);
    }
    let wrong = |wanted: &str| format!("`{}` is not {wanted}", excerpt(text));
    let wide = |number: U256| Value::U128(Rc::new(number.as_u128()));
    match ty {
        Type::Array(_) if text.is_empty() => Ok(Value::array([])),
        _ if text.is_empty() => Err(format!("the cell is empty, and `{}` is not an `Option`", ty.rust())),
        Type::Array(_) | Type::Product(_) | Type::Sum(_) => nested::read_text(text, ty, conventions),
        _ if text.starts_with(['[', '{']) => Value::from_json(ty, text).map_err(|error| error.message),
        Type::Bool => read_bool(text).map(Value::Bool).ok_or_else(|| wrong("`true` or `false`")),
        Type::Int(int) => number::read_integer(text, *int, conventions.decimal_mark),
        Type::F32 => number::read_float(text, conventions.decimal_mark).map(Value::F32),
        Type::F64 => number::read_float(text, conventions.decimal_mark).map(Value::F64),
        Type::Timestamp => time::read_timestamp(text, conventions.dates).map(Value::Int),
        Type::TimeDuration => time::read_duration(text).map(Value::Int),
        Type::Identity => {
            read_hex(text, 64).map(|it| Value::U256(Rc::new(it))).ok_or_else(|| wrong("an identity of 64 hex digits"))
        }
        Type::ConnectionId => read_hex(text, 32).map(wide).ok_or_else(|| wrong("a connection id of 32 hex digits")),
        Type::Uuid => read_hex(&text.replace(['-', '"'], ""), 32).map(wide).ok_or_else(|| wrong("a UUID")),
        Type::String | Type::Recursive(_) | Type::Opaque(_) => Err(wrong(&format!("a `{}`", ty.rust()))),
    }
}

fn read_bool(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "0" => Some(false),
        _ => None,
    }
}

fn hex_digits(text: &str) -> &str {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text)
}

fn read_hex(text: &str, length: usize) -> Option<U256> {
    let digits = hex_digits(text);
    U256::from_str_radix(digits, 16).ok().filter(|_| digits.len() == length && !digits.starts_with('+'))
}
