//! Making up rows for many tables, so that their keys join.

use super::{Generate, distinct, key_in};
use crate::schema::TableSchema;
use crate::value::Type;

impl Generate {
    /// The same for each of these tables, or as many rows as one can hold. A table comes after those that it seems to
    /// refer to, so that it can take their keys.
    pub fn for_each(&self, mut tables: Vec<&TableSchema>) -> Vec<Generate> {
        let mut ordered = Vec::new();
        while !tables.is_empty() {
            // Tables that refer to each other, as two with an identity for a key do, go in the order of their declarations.
            let waits_for = |table| tables.iter().filter(|other| refers(table, other)).count();
            let next = (0..tables.len()).min_by_key(|&position| waits_for(tables[position])).unwrap_or_default();
            let table = tables.remove(next);
            ordered.push(Generate { table: table.name.to_string(), rows: self.rows.min(room(table)), ..*self });
        }
        ordered
    }
}

fn refers(table: &TableSchema, other: &TableSchema) -> bool {
    let mut columns = table.columns.iter().filter(|_| table.name != other.name);
    columns.any(|column| match &column.ty {
        Type::Array(element) => key_in(column.name.trim_end_matches('s'), element, other).is_some(),
        ty => key_in(&column.name, ty, other).is_some(),
    })
}

fn room(table: &TableSchema) -> u64 {
    let values = |position: usize| distinct::count(&table.columns[position].ty);
    let different_rows = (0..table.columns.len()).map(values).fold(1, u64::saturating_mul);
    // A sequence hands out positive numbers alone, which are under half of a signed type's.
    let numbers = table.sequences.iter().map(|sequence| values(sequence.column) / 2 - 1);
    table.constraints.iter().map(|unique| values(unique.column)).chain(numbers).fold(different_rows, u64::min)
}
