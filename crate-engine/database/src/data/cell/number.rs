//! Numbers, with the decimal marks and thousands separators that spreadsheets write.
//!
//! `2.125` is two and an eighth in one country and over two thousand in another. Such a number is read by what the
//! file's other numbers show, and is refused where they do not settle it.

use crate::data::DataError;
use crate::value::{IntType, Type, Value};
use std::str::FromStr;

const MARKS: [char; 2] = ['.', ','];
const SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '_'];

/// What a file's numbers have shown of the point and the comma.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    point: Uses,
    comma: Uses,
}

#[derive(Clone, Copy, Debug, Default)]
struct Uses {
    for_decimals: bool,
    for_thousands: bool,
}

impl Marks {
    /// Those of a bare number in JSON.
    pub const JSON: Marks = Marks {
        point: Uses { for_decimals: true, for_thousands: false },
        comma: Uses { for_decimals: false, for_thousands: false },
    };

    pub fn learn(&mut self, text: &str, is_integer: bool) {
        let decimal_mark = evident_decimal_mark(text);
        for (mark, uses) in [('.', &mut self.point), (',', &mut self.comma)] {
            uses.for_decimals |= decimal_mark == Some(mark);
            uses.for_thousands |= text.contains(mark) && decimal_mark.map_or(is_integer, |it| it != mark);
        }
    }

    /// The decimal mark of one number. `None` if it could be either.
    fn decimal_mark(self, text: &str, is_integer: bool) -> Option<char> {
        let (mark, uses, other_mark, other) = match text.chars().rfind(|it| MARKS.contains(it)) {
            Some(',') => (',', self.comma, '.', self.point),
            Some(_) => ('.', self.point, ',', self.comma),
            None => return Some('.'),
        };
        evident_decimal_mark(text).or(match (uses.for_decimals, other.for_decimals) {
            (true, false) => Some(mark),
            (true, true) => (!is_integer && !uses.for_thousands).then_some(mark),
            // `1,5` beside `2.125` may be one slip of the hand. `1.234,5` beside it shows that points mark thousands.
            (false, true) => (is_integer || uses.for_thousands).then_some(other_mark),
            // With nothing to go by, the point marks decimals wherever that makes sense: `1.234` as a float, and
            // `1,234` as an integer.
            (false, false) => (is_integer == (mark == ',')).then_some('.'),
        })
    }
}

/// The decimal mark that goes with this number, unless it has no mark or could be read in two ways, as `1,234` can.
fn evident_decimal_mark(text: &str) -> Option<char> {
    let (whole, fraction) = text.rsplit_once(MARKS)?;
    let last = text.chars().rfind(|it| MARKS.contains(it))?;
    let digits = whole.trim_start_matches(['-', '+', '−']);
    let could_group = (1..=3).contains(&digits.len()) && !digits.starts_with('0') && is_group(fraction);
    match whole.contains(last) {
        true => MARKS.into_iter().find(|mark| *mark != last),
        false => (!could_group).then_some(last),
    }
}

pub fn read_integer(text: &str, int: IntType, marks: Marks) -> Result<Value, DataError> {
    if let Some(value) = int.parse(text) {
        return Ok(value);
    }
    let ty = Type::Int(int);
    if text.contains("0x") && int.bits() == 256 {
        return Value::from_json(&ty, &format!("\"{text}\"")).map_err(|_| not_a_number(text));
    }
    let plain = plain(text, marks.decimal_mark(text, true))?;
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let is_whole = is_digits(whole.trim_start_matches(['-', '+'])) && fraction.bytes().all(|digit| digit == b'0');
    match int.parse(whole) {
        Some(value) if is_whole => Ok(value),
        _ if is_whole => Err(DataError::about(text, format!("does not fit in `{}`", ty.rust()))),
        _ if plain.contains(['e', 'E']) && plain.parse::<f64>().is_ok() => {
            Err(DataError::about(text, "has an exponent, and may have lost digits; write it in full"))
        }
        _ => Err(DataError::about(text, "is not a whole number")),
    }
}

pub fn read_float<F: FromStr + Copy + Into<f64>>(text: &str, marks: Marks) -> Result<F, DataError> {
    match plain(text, marks.decimal_mark(text, false))?.parse::<F>() {
        Ok(number) if number.into().is_infinite() && text.contains(|it: char| it.is_ascii_digit()) => {
            Err(DataError::about(text, "is too large"))
        }
        Ok(number) => Ok(number),
        Err(_) => Err(not_a_number(text)),
    }
}

/// The number as Rust writes it. Separators count only between groups of three digits.
fn plain(text: &str, decimal_mark: Option<char>) -> Result<String, DataError> {
    let ambiguous =
        "may have decimals or a thousands separator; write the numbers with one decimal mark and no separators";
    let decimal_mark = decimal_mark.ok_or_else(|| DataError::about(text, ambiguous))?;
    let (whole, fraction) = text.split_once(decimal_mark).map_or((text, None), |(whole, it)| (whole, Some(it)));
    let groups = || whole.split(|it| MARKS.contains(&it) || SPACES.contains(&it));
    if !groups().skip(1).all(is_group) {
        return Err(not_a_number(text));
    }
    let parts = groups().chain(fraction.into_iter().flat_map(|fraction| [".", fraction]));
    Ok(parts.collect::<String>().replace('−', "-"))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

fn is_group(text: &str) -> bool {
    text.len() == 3 && is_digits(text)
}

fn not_a_number(text: &str) -> DataError {
    DataError::about(text, "is not a number")
}
