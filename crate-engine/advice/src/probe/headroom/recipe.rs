//! Ways to make new rows for a table, such that a view reads them.

use super::Condition;
use rehearsal_database::data::{DataError, Generate, Pattern};
use rehearsal_database::schema::TableSchema;
use rehearsal_database::store::{Store, Table};
use rehearsal_database::value::{Row, Type, Value};
use rehearsal_host::program::Lookup;
use std::collections::BTreeSet;

/// A prime. Steps of this length visit every item of a shorter list once, and any few of them are a fair sample.
const STRIDE: u64 = 2_654_435_761;

#[derive(Clone)]
pub struct Recipe {
    /// The table's position.
    pub table: usize,
    /// Each new row follows one of these. There is at least one.
    conditions: Vec<Pattern>,
    /// The table's own rows that meet the conditions.
    pub own_rows: Vec<Row>,
    /// The other columns of a new row come from one of those, and are otherwise generated.
    pub copies: bool,
}

impl Recipe {
    /// Rows like any others in the table.
    pub fn any(position: usize, table: &Table) -> Self {
        let conditions = vec![vec![None; table.schema().columns.len()]];
        Recipe { table: position, conditions, own_rows: table.scan().collect(), copies: false }
    }

    /// Rows that these searches of one index find.
    pub fn found_by(lookups: &[&Lookup], position: usize, table: &Table) -> Self {
        let conditions = lookups.iter().map(|lookup| pattern(lookup, table.schema())).collect();
        // Ranges may overlap, and a view may make thousands of them.
        let found = lookups.iter().flat_map(|lookup| table.range(lookup.index, lookup.range()));
        let own_rows: BTreeSet<Row> = found.take(2 * table.len()).collect();
        Recipe { table: position, conditions, own_rows: own_rows.into_iter().collect(), copies: false }
    }

    /// The same conditions, met by copies of the table's own rows. `None` if none of those meets them.
    pub fn copying(&self) -> Option<Self> {
        (!self.own_rows.is_empty()).then(|| Recipe { copies: true, ..self.clone() })
    }

    /// The same rows, but with this value in one more column.
    pub fn with(&self, column: usize, value: &Value) -> Self {
        let mut recipe = self.clone();
        recipe.conditions.iter_mut().filter_map(|it| it.get_mut(column)).for_each(|it| *it = Some(value.clone()));
        recipe.own_rows.retain(|row| row.get(column) == Some(value));
        recipe.copies &= !recipe.own_rows.is_empty();
        recipe
    }

    /// Whether a further condition could be put on this column.
    pub fn leaves_free(&self, column: usize, table: &TableSchema) -> bool {
        !must_differ(table, column) && self.conditions.iter().all(|it| it.get(column) == Some(&None))
    }

    pub fn add(&self, store: &mut Store, rows: u64, seed: u64) -> Result<(), DataError> {
        let Some(table) = store.table(self.table) else { return Ok(()) };
        let (schema, before) = (table.schema().clone(), table.len() as u64);
        let choices = if self.copies { self.own_rows.len() } else { self.conditions.len() } as u64;
        let turns = (before..before + rows.min(choices)).map(|turn| (turn * STRIDE % choices) as usize);
        let patterns: Vec<Pattern> = match self.copies {
            true => turns.filter_map(|it| Some(self.copy(self.own_rows.get(it)?, &schema))).collect(),
            false => turns.filter_map(|it| self.conditions.get(it).cloned()).collect(),
        };
        let generate = Generate { table: schema.name.to_string(), rows, seed: seed ^ before };
        generate.apply_patterns(store, &patterns).map(drop)
    }

    /// A table is a set, so without a unique column, the last free column that can tell many rows apart is not copied.
    fn copy(&self, row: &Row, table: &TableSchema) -> Pattern {
        let is_varied = |(position, column): (usize, &Type)| {
            let has_many_values = matches!(column, Type::String | Type::Timestamp | Type::F32 | Type::F64)
                || matches!(column, Type::Int(int) if int.bits() >= 32);
            (has_many_values && self.leaves_free(position, table)).then_some(position)
        };
        let types = table.columns.iter().map(|column| &column.ty).enumerate();
        let varied = types.rev().find_map(is_varied).filter(|_| table.constraints.is_empty());
        let cells = row.iter().enumerate();
        cells.map(|(at, cell)| (!must_differ(table, at) && Some(at) != varied).then(|| cell.clone())).collect()
    }

    pub fn conditions(&self, table: &TableSchema) -> Vec<Condition> {
        let conditions = table.columns.iter().enumerate().filter_map(|(position, column)| {
            let values: BTreeSet<&Value> = self.conditions.iter().filter_map(|it| it.get(position)?.as_ref()).collect();
            let value = values.first()?.cell(&column.ty);
            Some(Condition { column: column.name.to_string(), value, other_values: values.len() - 1 })
        });
        conditions.collect()
    }
}

/// Whether a search can find only one row, however many there are.
pub fn finds_one_row(lookup: &Lookup, table: &TableSchema) -> bool {
    let columns = table.indexes.get(lookup.index).map_or(&[][..], |index| &index.columns);
    columns.iter().take(lookup.prefix.len()).any(|column| table.is_unique(*column))
}

/// The values that a row needs for this search to find it.
pub fn pattern(lookup: &Lookup, table: &TableSchema) -> Pattern {
    let mut pattern = vec![None; table.columns.len()];
    let mut columns = table.indexes.get(lookup.index).into_iter().flat_map(|index| index.columns.iter().copied());
    let mut given: Vec<_> = lookup.prefix.iter().cloned().zip(columns.by_ref()).collect();
    let ranged = columns.next().filter(|column| !must_differ(table, *column));
    given.extend(ranged.and_then(|column| Some((within(lookup, &table.columns.get(column)?.ty)?, column))));
    for (value, column) in given {
        pattern.get_mut(column).into_iter().for_each(|cell| *cell = Some(value.clone()));
    }
    pattern
}

/// A value between a search's bounds, if it has any.
fn within(Lookup { start, end, .. }: &Lookup, ty: &Type) -> Option<Value> {
    let inside = |bound: &Option<(Value, bool)>, step: i8| match (bound.as_ref()?, ty) {
        ((value, true), _) => Some(value.clone()),
        ((value, false), Type::Int(int)) => Some(int.wrapping(value.as_i128()?.checked_add(step.into())?)),
        ((Value::Int(micros), false), _) => Some(Value::Int(micros.checked_add(step.into())?)),
        _ => None,
    };
    inside(start, 1).or_else(|| inside(end, -1))
}

fn must_differ(table: &TableSchema, column: usize) -> bool {
    table.is_unique(column) || table.is_numbered(column)
}
