mod editing;
mod generating;
mod importing;
mod round_trips;

use super::*;
use crate::schema::{Column, ColumnRule, Index, Schema, TableSchema};
use crate::value::{IntType, Member, Type, TypeName};
use std::rc::Rc;

const U32: Type = Type::Int(IntType::U32);

/// A table whose first column is its primary key, and is numbered if it is called `id`.
fn table(name: &str, columns: &[(&str, Type)]) -> TableSchema {
    let key = vec![ColumnRule { name: "key".into(), column: 0 }];
    TableSchema {
        name: name.into(),
        columns: columns.iter().map(|(name, ty)| Column::new(name, ty.clone())).collect(),
        primary_key: Some(0),
        indexes: vec![Index { columns: vec![0], ..Index::default() }],
        sequences: if columns[0].0 == "id" { key.clone() } else { Vec::new() },
        constraints: key,
        ..TableSchema::default()
    }
}

fn keyless(name: &str, columns: &[(&str, Type)]) -> TableSchema {
    TableSchema { name: name.into(), columns: table(name, columns).columns, ..TableSchema::default() }
}

fn store_of(tables: impl IntoIterator<Item = TableSchema>) -> Store {
    let mut schema = Schema::default();
    schema.tables = tables.into_iter().map(Rc::new).collect();
    Store::new(&schema)
}

fn named(make: fn(Option<TypeName>, Vec<Member>) -> Type, name: &str, members: &[(&str, Type)]) -> Type {
    let members = members.iter().map(|(name, ty)| Member::new(*name, ty.clone())).collect();
    make(Some(TypeName::new(name, None)), members)
}

fn phase() -> Type {
    named(Type::sum, "Phase", &[("idle", Type::unit()), ("onHold", Type::unit())])
}

fn point() -> Type {
    named(Type::product, "Point", &[("x", Type::F32), ("label", Type::option(Type::String))])
}

fn import(table: &str, text: &str) -> Import {
    Import { table: table.into(), text: text.into(), ..Import::default() }
}

fn generate(store: &mut Store, table: &str, rows: u64, seed: u64) -> Result<usize, String> {
    Generate { table: table.into(), rows, seed }.apply(store).map_err(|error| error.to_string())
}

/// A line for each row.
fn lines(store: &Store, table: &str) -> Vec<String> {
    let table = store.named(table).unwrap();
    table.scan().map(|row| table.schema().cells(&row).join(" ")).collect()
}
