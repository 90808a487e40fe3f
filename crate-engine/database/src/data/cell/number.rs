//! Numbers, with the decimal marks and thousands separators that spreadsheets write.

use crate::data::error::excerpt;
use crate::value::{IntType, Type, Value};
use std::str::FromStr;

const MARKS: [char; 2] = ['.', ','];
const SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '_'];

/// The decimal mark of a file that has this number, unless that could be either, as with `1,234`.
pub fn evident_decimal_mark(text: &str) -> Option<char> {
    let (whole, fraction) = text.rsplit_once(MARKS)?;
    let last = text.chars().rfind(|it| MARKS.contains(it))?;
    let digits = whole.trim_start_matches(['-', '+', '−']);
    let could_group = (1..=3).contains(&digits.len()) && !digits.starts_with('0') && is_group(fraction);
    match whole.contains(last) {
        true => MARKS.into_iter().find(|mark| *mark != last),
        false => (!could_group).then_some(last),
    }
}

pub fn read_integer(text: &str, int: IntType, decimal_mark: Option<char>) -> Result<Value, String> {
    if let Some(value) = int.parse(text) {
        return Ok(value);
    }
    let (quoted, ty) = (excerpt(text), Type::Int(int));
    if text.contains("0x") && int.bits() == 256 {
        return Value::from_json(&ty, &format!("\"{text}\"")).map_err(|_| format!("`{quoted}` is not a number"));
    }
    if decimal_mark.is_none() && text.contains('.') {
        return Err(ambiguous(text));
    }
    let plain = plain(text, decimal_mark.unwrap_or('.'))?;
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let is_whole = is_digits(whole.trim_start_matches(['-', '+'])) && fraction.bytes().all(|digit| digit == b'0');
    match int.parse(whole) {
        Some(value) if is_whole => Ok(value),
        _ if is_whole => Err(format!("`{quoted}` does not fit in `{}`", ty.rust())),
        _ if plain.contains(['e', 'E']) && plain.parse::<f64>().is_ok() => {
            Err(format!("`{quoted}` has an exponent, and may have lost digits; write it in full"))
        }
        _ => Err(format!("`{quoted}` is not a whole number")),
    }
}

pub fn read_float<F: FromStr + Copy + Into<f64>>(text: &str, decimal_mark: Option<char>) -> Result<F, String> {
    if decimal_mark.is_none() && text.contains(',') && evident_decimal_mark(text).is_none() {
        return Err(ambiguous(text));
    }
    match plain(text, decimal_mark.unwrap_or('.'))?.parse::<F>() {
        Ok(number) if number.into().is_infinite() && text.contains(|it: char| it.is_ascii_digit()) => {
            Err(format!("`{}` is too large", excerpt(text)))
        }
        Ok(number) => Ok(number),
        Err(_) => Err(not_a_number(text)),
    }
}

/// The number as Rust writes it. Separators count only between groups of three digits.
fn plain(text: &str, decimal_mark: char) -> Result<String, String> {
    let decimal_mark = evident_decimal_mark(text).unwrap_or(decimal_mark);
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

fn not_a_number(text: &str) -> String {
    format!("`{}` is not a number", excerpt(text))
}

fn ambiguous(text: &str) -> String {
    format!("`{}` may have decimals or a thousands separator; save the numbers without separators", excerpt(text))
}
