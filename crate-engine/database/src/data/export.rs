//! Writing rows as files that other programs read, and that an import reads back as the same rows.

use super::cell::{Cell, Conventions};
use super::formula::guarded;
use super::is_numbered;
use crate::schema::{Column, TableSchema};
use crate::value::{Row, Type, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExportFormat {
    Csv,
    /// An array of objects, one a line.
    Json,
}

pub fn export(format: ExportFormat, table: &TableSchema, rows: impl Iterator<Item = Row>) -> String {
    let names = || table.columns.iter().map(|column| &*column.name);
    match format {
        ExportFormat::Csv => {
            let rows = rows.map(|row| csv_line(&cells(table, &row, text)));
            std::iter::once(csv_line(&names().map(guarded).collect::<Vec<_>>())).chain(rows).collect()
        }
        ExportFormat::Json => {
            let rows = rows.map(|row| format!("\n  {}", braced(names().zip(cells(table, &row, json)))));
            format!("[{}\n]\n", rows.collect::<Vec<_>>().join(","))
        }
    }
}

fn cells(table: &TableSchema, row: &[Value], write: fn(&Value, &Type) -> String) -> Vec<String> {
    let cells = table.columns.iter().zip(row).enumerate().map(|(position, (column, value))| {
        // An import would take a plain 0 as a request for the next number.
        let is_a_stored_zero = is_numbered(table, position) && value.as_i128() == Some(0);
        if is_a_stored_zero { "0.0".into() } else { write(value, &column.ty) }
    });
    cells.collect()
}

/// Every cell is in quotes where the line could otherwise pass for a blank one, or for several rows.
fn csv_line(cells: &[String]) -> String {
    let is_unclear = cells.iter().all(|it| it.trim().is_empty()) || cells.iter().any(|it| it.contains(['\n', '\r']));
    let field = |cell: &String| match is_unclear || cell.contains([',', '"']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    cells.iter().map(field).collect::<Vec<_>>().join(",") + "\n"
}

pub(super) fn text(value: &Value, ty: &Type) -> String {
    match (value, ty.as_option()) {
        (Value::String(text), _) => guarded(text),
        (Value::Sum(none), Some(_)) if none.tag() == 1 => String::new(),
        (Value::Sum(variant), Some(some)) => {
            let bare = text(variant.payload(), some);
            let reads_back = Cell::bare(&bare).read(ty, Conventions::default()).as_ref() == Ok(value);
            if reads_back { bare } else { value.cell(ty) }
        }
        _ => {
            let json = json(value, ty);
            serde_json::from_str(&json).unwrap_or(json)
        }
    }
}

/// An array of objects. Given a `marker`, a number that JavaScript would lose is `{marker: "digits"}`: an integer of 64 bits or
/// more, whatever its size, and a float that is not finite.
pub fn rows_to_json(columns: &[Column], rows: &[Row], marker: Option<&str>) -> String {
    let row = |row: &Row| {
        braced(columns.iter().zip(row.iter()).map(|(it, value)| (&*it.name, marked(value, &it.ty, marker))))
    };
    format!("[{}]", Vec::from_iter(rows.iter().map(row)).join(", "))
}

pub(super) fn json(value: &Value, ty: &Type) -> String {
    marked(value, ty, None)
}

fn marked(value: &Value, ty: &Type, marker: Option<&str>) -> String {
    let json = |value: &Value, ty: &Type| marked(value, ty, marker);
    let object = |entries: &mut dyn Iterator<Item = ((&str, &Type), &Value)>| {
        braced(entries.map(|((name, ty), it)| (name, json(it, ty))))
    };
    let number = |digits: String| braced(marker.map(|key| (key, quoted(&digits))).into_iter());
    let not_finite = |float: f64| if marker.is_some() { number(float.to_string()) } else { quoted(&float.to_string()) };
    let members = || ty.members().iter().map(|member| (&*member.name, &member.ty));
    match (value, ty) {
        _ if ty.wrapped().is_some() || ty.is_bytes() => quoted(value.cell(ty).trim_matches('"')),
        (Value::F32(float), _) if !float.is_finite() => not_finite((*float).into()),
        (Value::F64(float), _) if !float.is_finite() => not_finite(*float),
        (_, Type::Int(int)) if int.bits() >= 64 && marker.is_some() => number(value.cell(ty)),
        (Value::I256(_) | Value::U256(_), _) => value.cell(ty),
        (Value::Array(items), Type::Array(element)) => {
            format!("[{}]", items.iter().map(|item| json(item, element)).collect::<Vec<_>>().join(", "))
        }
        (Value::Product(fields), _) => object(&mut members().zip(&**fields)),
        (Value::Sum(variant), _) => match (members().nth(variant.tag().into()), ty.as_option()) {
            (Some(("none", _)), Some(_)) => "null".into(),
            (_, Some(some)) if !matches!(some, Type::Sum(_)) || some.is_plain_enum() => json(variant.payload(), some),
            (Some((name, payload)), None) if payload.is_unit() => quoted(name),
            (member, _) => object(&mut member.into_iter().zip([variant.payload()])),
        },
        _ => value.to_json(ty),
    }
}

fn braced<'n>(entries: impl Iterator<Item = (&'n str, String)>) -> String {
    let entries = entries.map(|(name, json)| format!("{}: {json}", quoted(name)));
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
