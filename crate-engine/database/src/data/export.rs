//! Writing rows as files that other programs read, and that an import reads back as the same rows.

use super::cell::{Cell, Conventions};
use super::formula::guarded;
use crate::schema::Column;
use crate::value::{Row, Type, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExportFormat {
    Csv,
    /// An array of objects, one a line.
    Json,
}

pub fn export(format: ExportFormat, columns: &[Column], rows: impl Iterator<Item = Row>) -> String {
    match format {
        ExportFormat::Csv => {
            let header = columns.iter().map(|column| guarded(&column.name)).collect::<Vec<_>>();
            let rows = rows.map(|row| columns.iter().zip(&*row).map(|(column, it)| text(it, &column.ty)).collect());
            let mut writer = csv::Writer::from_writer(Vec::new());
            // Writing to memory cannot fail.
            let _ = std::iter::once(header).chain(rows).try_for_each(|record| writer.write_record(record));
            String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
        }
        ExportFormat::Json => {
            let members = || columns.iter().map(|column| (&*column.name, &column.ty));
            let rows: Vec<String> = rows.map(|row| format!("\n  {}", object(members().zip(&*row)))).collect();
            format!("[{}\n]\n", rows.join(","))
        }
    }
}

fn text(value: &Value, ty: &Type) -> String {
    match (value, ty.as_option()) {
        (Value::String(text), _) => guarded(text),
        (Value::Sum(none), Some(_)) if none.tag() == 1 => String::new(),
        (Value::Sum(variant), Some(some)) => {
            let bare = text(variant.payload(), some);
            let reads_back = Cell::Text(&bare).read(ty, Conventions::default()).as_ref() == Ok(value);
            if reads_back { bare } else { value.cell(ty) }
        }
        _ => {
            let json = json(value, ty);
            serde_json::from_str(&json).unwrap_or(json)
        }
    }
}

fn json(value: &Value, ty: &Type) -> String {
    let members = || ty.members().iter().map(|member| (&*member.name, &member.ty));
    match (value, ty) {
        _ if ty.wrapped().is_some() || ty.is_bytes() => quoted(value.cell(ty).trim_matches('"')),
        (Value::F32(number), _) if !number.is_finite() => quoted(&number.to_string()),
        (Value::F64(number), _) if !number.is_finite() => quoted(&number.to_string()),
        (Value::I256(_) | Value::U256(_), _) => value.cell(ty),
        (Value::Array(items), Type::Array(element)) => {
            format!("[{}]", items.iter().map(|item| json(item, element)).collect::<Vec<_>>().join(", "))
        }
        (Value::Product(fields), _) => object(members().zip(&**fields)),
        (Value::Sum(variant), _) => match (members().nth(variant.tag().into()), ty.as_option()) {
            (Some(("none", _)), Some(_)) => "null".into(),
            (_, Some(some)) if !matches!(some, Type::Sum(_)) || some.is_plain_enum() => json(variant.payload(), some),
            (Some((name, payload)), None) if payload.is_unit() => quoted(name),
            (member, _) => object(member.into_iter().zip([variant.payload()])),
        },
        _ => value.to_json(ty),
    }
}

fn object<'t, 'v>(entries: impl Iterator<Item = ((&'t str, &'t Type), &'v Value)>) -> String {
    let entries = entries.map(|((name, ty), value)| format!("{}: {}", quoted(name), json(value, ty)));
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
