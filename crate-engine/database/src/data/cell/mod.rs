//! Reading one cell as a value of its column's type.

mod nested;
mod number;
mod time;

pub use nested::Object;
pub use time::DateOrder;

use super::DataError;
use super::formula::unguarded;
use crate::value::{Type, U256, Value};
use number::Marks;
use std::rc::Rc;

/// What databases write in CSV for a missing value.
const NULLS: [&str; 3] = ["NULL", "null", "\\N"];
const WORDS_FOR_NOTHING: [&str; 9] = ["null", "\\N", "none", "nil", "n/a", "na", "#n/a", "(null)", "<null>"];

#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    /// As in a spreadsheet, where a string has no quotes.
    Text(&'a str),
    /// `NULL` or the like, without quotes. It is text only where the column cannot be without a value.
    Null(&'a str),
    /// As `spacetime sql` prints it.
    Printed(&'a str),
    /// SATS-JSON, or the JSON that other programs write.
    Json(&'a str),
}

/// How a file writes what can be read in two ways.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    pub marks: Marks,
    pub dates: Option<DateOrder>,
    /// The server's JSON has `null` for a float that is not finite. In other JSON, that is a missing value.
    pub null_is_nan: bool,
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
            Type::Int(_) => self.marks.learn(text, true),
            Type::F32 | Type::F64 => self.marks.learn(text, false),
            Type::Timestamp => self.dates = self.dates.or_else(|| time::evident_order(text)),
            _ => {}
        }
    }
}

impl<'a> Cell<'a> {
    /// Text that stood in no quotes.
    pub fn bare(text: &'a str) -> Self {
        if NULLS.contains(&text) { Cell::Null(text) } else { Cell::Text(text) }
    }

    pub fn is_blank(self) -> bool {
        match self {
            Cell::Text(text) | Cell::Printed(text) => text.trim().is_empty(),
            Cell::Null(_) => true,
            Cell::Json(json) => json == "null" || json == "\"\"",
        }
    }

    /// The cell as the file spells it.
    pub fn spelling(self) -> &'a str {
        let (Cell::Text(text) | Cell::Null(text) | Cell::Printed(text) | Cell::Json(text)) = self;
        text.trim()
    }

    pub fn is_a_word_for_nothing(self) -> bool {
        WORDS_FOR_NOTHING.iter().any(|word| self.spelling().eq_ignore_ascii_case(word))
    }

    pub fn read(self, ty: &Type, conventions: Conventions) -> Result<Value, DataError> {
        match (self, ty) {
            (Cell::Json(json), _) => nested::read_json(json, ty, conventions),
            (Cell::Text(text) | Cell::Null(text), Type::String) => Ok(Value::string(unguarded(text))),
            (Cell::Printed(text), Type::String) => unquoted(text).map(Value::string).ok_or_else(|| {
                DataError::about(text, "is not a string in quotes; if it goes on in the next line, import JSON")
            }),
            (Cell::Text(text) | Cell::Null(text) | Cell::Printed(text), _) => match ty.as_option() {
                Some(some) if !nested::is_printed_option(text) => match self.means_none(some) {
                    true => Ok(Value::option(None)),
                    false => self.read(some, conventions).map(|value| Value::option(Some(value))),
                },
                _ => read_text(unguarded(text.trim()), ty, conventions),
            },
        }
    }

    fn means_none(self, some: &Type) -> bool {
        match (self, some) {
            (Cell::Text(text) | Cell::Printed(text), Type::String) => text.is_empty(),
            _ => (self.is_blank() || self.is_a_word_for_nothing()) && nested::variant(some, self.spelling()).is_err(),
        }
    }
}

pub fn has_a_float(ty: &Type) -> bool {
    ty.find(&|ty| matches!(ty, Type::F32 | Type::F64)).is_some()
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}

fn read_text(text: &str, ty: &Type, conventions: Conventions) -> Result<Value, DataError> {
    if let Some(inner) = nested::unwrapped(text, ty) {
        return read_text(inner, ty, conventions);
    }
    let wrong = |wanted: &str| DataError::about(text, format!("is not {wanted}"));
    let not_it = || wrong(&format!("a `{}`", ty.rust()));
    let wide = |number: U256| Value::U128(Rc::new(number.as_u128()));
    match ty {
        Type::Array(_) if text.is_empty() => Ok(Value::array([])),
        _ if text.is_empty() => Err(DataError::new(format!("it is empty, and `{}` is not an `Option`", ty.rust()))),
        Type::Array(_) | Type::Product(_) | Type::Sum(_) => nested::read_text(text, ty, conventions),
        _ if text.starts_with(['[', '{']) => Value::from_json(ty, text).map_err(|_| not_it()),
        Type::Bool => read_bool(text).map(Value::Bool).ok_or_else(|| wrong("`true` or `false`")),
        Type::Int(int) => number::read_integer(text, *int, conventions.marks),
        Type::F32 => number::read_float(text, conventions.marks).map(Value::F32),
        Type::F64 => number::read_float(text, conventions.marks).map(Value::F64),
        Type::Timestamp => time::read_timestamp(text, conventions.dates).map(Value::Int),
        Type::TimeDuration => time::read_duration(text).map(Value::Int),
        Type::Identity => {
            read_hex(text, 64).map(|it| Value::U256(Rc::new(it))).ok_or_else(|| wrong("an identity of 64 hex digits"))
        }
        Type::ConnectionId => read_hex(text, 32).map(wide).ok_or_else(|| wrong("a connection id of 32 hex digits")),
        Type::Uuid => read_hex(&text.replace(['-', '"'], ""), 32).map(wide).ok_or_else(|| wrong("a UUID")),
        Type::String | Type::Recursive(_) | Type::Opaque(_) => Err(not_it()),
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
