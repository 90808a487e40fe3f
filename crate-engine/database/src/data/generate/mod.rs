//! Making up rows for a table, within its constraints.

mod plausible;

use super::{DataError, Target};
use crate::random::Random;
use crate::schema::{Column, TableSchema};
use crate::store::{Store, Table};
use crate::value::{Row, Type, Value};
use plausible::Plausible;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Rows to add to a table. With one seed, more rows begin with the same rows as fewer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generate {
    pub table: String,
    pub rows: u64,
    pub seed: u64,
}

/// So many repeats in a row mean that a table without a key has about all the rows that its types allow.
const MAX_REPEATS: u32 = 10_000;

impl Generate {
    /// Adds the rows, and returns the table's position. After an error, the store is as it was.
    pub fn apply(&self, store: &mut Store) -> Result<usize, DataError> {
        let mut target = Target::find(store, &self.table)?;
        target.check_room(self.rows)?;
        let schema = target.table.schema().clone();
        let columns = schema.columns.iter().enumerate();
        let mut makers: Vec<_> =
            columns.map(|(position, column)| Maker::new(store, &schema, position, column)).collect();

        let (mut random, mut added, mut repeats) = (Random::new(self.seed), 0, 0);
        while added < self.rows {
            let full = || DataError::new(format!("there are no more different values after {added} rows"));
            let cells = makers.iter_mut().map(|maker| {
                maker.next(&mut random, &target.table).ok_or_else(|| full().in_column(&maker.column.name))
            });
            let row = cells.collect::<Result<Row, _>>()?;
            match target.table.restore(row).is_ok_and(|inserted| inserted.is_new) {
                true => (added, repeats) = (added + 1, 0),
                false if repeats < MAX_REPEATS => repeats += 1,
                false => return Err(full()),
            }
        }
        Ok(target.commit(store))
    }
}

/// The source of one column's values.
struct Maker<'a> {
    column: &'a Column,
    plausible: Plausible,
    /// The keys of the table that this column seems to refer to.
    references: Vec<Value>,
    /// The index that keeps the column unique.
    unique_index: Option<usize>,
    /// How many values have been tried for a unique column.
    tried: u64,
    is_numbered: bool,
}

impl<'a> Maker<'a> {
    fn new(store: &Store, table: &TableSchema, position: usize, column: &'a Column) -> Self {
        let unique_index = table.indexes.iter().position(|index| index.columns == [position]);
        let unique_index = unique_index.filter(|_| table.is_unique(position));
        let is_numbered = table.sequences.iter().any(|sequence| sequence.column == position);
        let others = store.tables().filter(|other| other.schema().name != table.name && !is_numbered);
        let (name, ty) = match &column.ty {
            Type::Array(element) if unique_index.is_none() => (column.name.trim_end_matches('s'), &**element),
            ty => (&*column.name, ty),
        };
        let references = others.filter_map(|other| keys_for(name, ty, other)).next().unwrap_or_default();
        Maker { column, plausible: Plausible::new(&column.name), references, unique_index, tried: 0, is_numbered }
    }

    /// `None` once a unique column has every value that there is.
    fn next(&mut self, random: &mut Random, table: &Table) -> Option<Value> {
        let Some(index) = self.unique_index else {
            return match self.references.len() {
                _ if self.is_numbered => self.column.ty.zero(),
                0 => self.plausible.any(&self.column.ty, random),
                count if matches!(self.column.ty, Type::Array(_)) => {
                    let picks: BTreeSet<usize> = (0..random.below(5)).map(|_| random.skewed(count)).collect();
                    Some(Value::array(picks.into_iter().filter_map(|pick| self.references.get(pick).cloned())))
                }
                count => self.references.get(random.skewed(count)).cloned(),
            };
        };
        loop {
            let value = match self.references.get(self.tried as usize) {
                Some(reference) => reference.clone(),
                None => self.plausible.nth(&self.column.ty, self.tried - self.references.len() as u64)?,
            };
            self.tried += 1;
            if table.find(index, std::slice::from_ref(&value)).is_none() {
                return Some(value);
            }
        }
    }
}

/// The primary keys of `other`, if it has rows, and the column is an identity or is named as `home_guild` would be.
fn keys_for(name: &str, ty: &Type, other: &Table) -> Option<Vec<Value>> {
    let position = other.schema().primary_key.filter(|_| !other.is_empty())?;
    let (table, key) = (&other.schema().name, other.schema().columns.get(position)?);
    let names = [table.to_string(), format!("{table}_{}", key.name), format!("{table}_id")];
    let is_ending = |ending: &String| name.strip_suffix(ending).is_some_and(|it| it.is_empty() || it.ends_with('_'));
    let is_named = names.iter().any(is_ending) || &*key.name == name && name.ends_with("_id");
    let refers = key.ty.same_shape(ty) && (is_named || *ty == Type::Identity);
    refers.then(|| other.scan().filter_map(|row| row.get(position).cloned()).collect())
}
