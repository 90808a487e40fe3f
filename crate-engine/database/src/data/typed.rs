//! One value as a person types it into a field, and rows and arguments as a step holds them.
//!
//! A field reads whatever an import reads, and so whatever the page prints.

use super::cell::{Cell, Conventions};
use super::formula::{guarded, unguarded};
use super::{DataError, export};
use crate::schema::Column;
use crate::value::{Member, Row, Type, Value};

/// Reads a field. Text needs no quotes, but may have them, and then has JSON's escapes.
///
/// It fails if the text is no value of the type, or could be either of two.
pub fn read_field(text: &str, ty: &Type) -> Result<Value, DataError> {
    let holds_text = *ty.as_option().unwrap_or(ty) == Type::String;
    let is_json =
        text.trim_start().starts_with(['"', '[', '{']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    let as_json = is_json.then(|| Cell::Json(text.trim()).read(ty, Conventions::default()));
    match as_json {
        Some(Ok(value)) if !holds_text || text.starts_with('"') || Value::from_json(ty, text).is_ok() => Ok(value),
        Some(Err(error)) if !holds_text => Err(error),
        _ => Cell::bare(&guarded(if holds_text { text } else { text.trim() })).read(ty, Conventions::default()),
    }
}

/// The plainest text, on one line, that [`read_field`] reads as this value.
pub fn field_text(value: &Value, ty: &Type) -> String {
    let plain = unguarded(&export::text(value, ty)).to_owned();
    let reads_back = !plain.contains(['\n', '\r']) && read_field(&plain, ty).as_ref() == Ok(value);
    if reads_back { plain } else { exact_json(value, ty) }
}

/// Reads a field for each parameter, and gives the SATS-JSON of a call's arguments.
///
/// It fails as [`read_field`] does, and for NaN or an infinity, which SATS-JSON cannot hold.
pub fn read_arguments(fields: &[String], parameters: &[Member]) -> Result<String, DataError> {
    let read = |(position, Member { name, ty, .. }): (usize, &Member)| {
        let text = fields.get(position).map_or("", String::as_str);
        let json = read_field(text, ty).map_err(|error| error.within(name))?.to_json(ty);
        let not_finite = |_| DataError::about(text, "cannot be sent, as JSON has only finite numbers").within(name);
        Value::from_json(ty, &json).map_err(not_finite).map(|_| json)
    };
    Ok(format!("[{}]", parameters.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?.join(", ")))
}

/// A row in SATS-JSON, except that NaN and the infinities are strings. [`row_from_json`] reads it back.
pub fn row_to_json(row: &[Value], columns: &[Column]) -> String {
    let cells = row.iter().zip(columns).map(|(value, column)| exact_json(value, &column.ty));
    format!("[{}]", cells.collect::<Vec<_>>().join(", "))
}

/// Reads an array or an object with a value for each column, each in any form that an import reads from JSON.
///
/// It fails if the text is not such a row.
pub fn row_from_json(json: &str, columns: &[Column]) -> Result<Row, DataError> {
    Ok(Cell::Json(json.trim()).read(&Column::row_type(columns), Conventions::default())?.items().into())
}

fn exact_json(value: &Value, ty: &Type) -> String {
    let sats = value.to_json(ty);
    if sats.contains("null") { export::json(value, ty) } else { sats }
}
