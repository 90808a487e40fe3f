//! Making up rows for a table, within its constraints.

mod distinct;
mod each;
mod plausible;

use super::{DataError, Target, is_numbered};
use crate::random::Random;
use crate::schema::{Column, TableSchema};
use crate::store::{Store, Table};
use crate::value::{Type, Value};
use plausible::Plausible;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Rows to add to a table. With one seed, more rows begin with the same rows as fewer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generate {
    pub table: String,
    pub rows: u64,
    pub seed: u64,
}

/// A value for some of a row's columns, by position. The others are made up.
pub type Pattern = Vec<Option<Value>>;

/// After so many repeats in a row, chance has given about all the plausible values that it has, such as twelve names.
/// Counting takes over from there.
const MAX_REPEATS: usize = 10_000;

impl Generate {
    /// Adds the rows, and returns the table's position.
    ///
    /// It fails if the table's types and constraints do not allow so many rows. The store is then as it was.
    pub fn apply(&self, store: &mut Store) -> Result<usize, DataError> {
        self.apply_patterns(store, &[])
    }

    /// The same, with rows that follow each of the patterns in turn.
    pub fn apply_patterns(&self, store: &mut Store, patterns: &[Pattern]) -> Result<usize, DataError> {
        let mut target = Target::find(store, &self.table)?;
        target.check_room(self.rows)?;
        let schema = target.table.schema().clone();
        let columns = schema.columns.iter().enumerate();
        let mut makers: Vec<_> =
            columns.map(|(position, column)| Maker::new(store, &schema, position, column)).collect();
        let counted_columns = columns_to_count(&makers, patterns);

        let (mut random, mut patterns) = (Random::new(self.seed), patterns.iter().cycle());
        let (mut added, mut repeats, mut counter) = (0, 0, 0..);
        while added < self.rows {
            let full = || DataError::new(format!("there are no more different values after {added} rows"));
            let pattern = patterns.next();
            let cells = makers.iter_mut().enumerate().map(|(position, maker)| {
                let given = pattern.and_then(|pattern| pattern.get(position)?.clone());
                let value = given.or_else(|| maker.next(&mut random, &target.table));
                value.ok_or_else(|| full().in_column(&maker.column.name))
            });
            let mut row = cells.collect::<Result<Vec<_>, _>>()?;
            let is_counting = repeats > MAX_REPEATS;
            if is_counting {
                counter.next().and_then(|it| count_into(&mut row, it, &counted_columns, &makers)).ok_or_else(full)?;
            }
            let is_new = target.table.restore(row.into()).is_ok_and(|inserted| inserted.is_new);
            added += u64::from(is_new);
            if !is_counting {
                repeats = if is_new { 0 } else { repeats + 1 };
            }
        }
        Ok(target.commit(store))
    }
}

/// The fewest columns that together have plenty of values, or else all that are free to change. References come last,
/// since counting breaks them.
fn columns_to_count(makers: &[Maker<'_>], patterns: &[Pattern]) -> Vec<usize> {
    let is_given = |position: usize| patterns.iter().any(|it| it.get(position).is_some_and(Option::is_some));
    let mut free: Vec<_> = makers.iter().enumerate().filter(|(position, _)| !is_given(*position)).collect();
    free.sort_by_key(|(_, maker)| (!maker.references.is_empty(), Reverse(distinct::count(&maker.column.ty))));
    let mut values: u64 = 1;
    let needed = free.into_iter().take_while(|(_, maker)| {
        let are_too_few = values < distinct::PLENTY;
        values = values.saturating_mul(distinct::count(&maker.column.ty));
        are_too_few
    });
    needed.map(|(position, _)| position).collect()
}

/// Gives these columns values that differ for each number. `None` if they have no more.
fn count_into(row: &mut [Value], mut number: u64, columns: &[usize], makers: &[Maker<'_>]) -> Option<()> {
    for &position in columns {
        let Maker { plausible, column: Column { ty, .. }, .. } = makers.get(position)?;
        *row.get_mut(position)? = distinct::nth(plausible, ty, distinct::take_digit(&mut number, ty))?;
    }
    (number == 0).then_some(())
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
    /// How many of those came from counting, once chance had stopped finding new ones.
    counted: u64,
    is_numbered: bool,
}

impl<'a> Maker<'a> {
    fn new(store: &Store, table: &TableSchema, position: usize, column: &'a Column) -> Self {
        let unique_index = table.indexes.iter().position(|index| index.columns == [position]);
        let unique_index = unique_index.filter(|_| table.is_unique(position));
        let is_numbered = is_numbered(table, position);
        let others = store.tables().filter(|other| other.schema().name != table.name && !is_numbered);
        let (name, ty) = match &column.ty {
            Type::Array(element) if unique_index.is_none() => (column.name.trim_end_matches('s'), &**element),
            ty => (&*column.name, ty),
        };
        let references = others.filter_map(|other| keys_for(name, ty, other)).next().unwrap_or_default();
        Maker {
            column,
            plausible: Plausible::new(&column.name),
            references,
            unique_index,
            tried: 0,
            counted: 0,
            is_numbered,
        }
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
        let is_free = |value: &Value| table.find(index, std::slice::from_ref(value)).is_none();
        // Each row that is there already may cause one repeat.
        let tries = if self.counted == 0 { MAX_REPEATS + 2 * table.len() } else { 0 };
        for _ in 0..tries {
            let plausible = || self.plausible.nth(&self.column.ty, self.tried - self.references.len() as u64);
            let Some(value) = self.references.get(self.tried as usize).cloned().or_else(plausible) else { break };
            self.tried += 1;
            if is_free(&value) {
                return Some(value);
            }
        }
        let mut counting = std::iter::from_fn(|| {
            self.counted += 1;
            distinct::nth(&self.plausible, &self.column.ty, self.counted - 1)
        });
        counting.find(is_free)
    }
}

/// Whether the rows of another table seem to hold this table's keys.
pub fn is_referred_to(store: &Store, table: &Table) -> bool {
    let others = store.tables().filter(|other| other.id != table.id && !other.is_empty());
    others.flat_map(|other| &other.schema().columns).any(|column| match &column.ty {
        Type::Array(element) => key_for(column.name.trim_end_matches('s'), element, table).is_some(),
        ty => key_for(&column.name, ty.as_option().unwrap_or(ty), table).is_some(),
    })
}

/// The position of the primary key of `other`, if it has rows, and the column is an identity or is named as
/// `home_guild` would be.
fn key_for(name: &str, ty: &Type, other: &Table) -> Option<usize> {
    key_in(name, ty, other.schema()).filter(|_| !other.is_empty())
}

fn key_in(name: &str, ty: &Type, other: &TableSchema) -> Option<usize> {
    let position = other.primary_key?;
    let (table, key) = (&other.name, other.columns.get(position)?);
    let names = [table.to_string(), format!("{table}_{}", key.name), format!("{table}_id")];
    let is_ending = |ending: &String| name.strip_suffix(ending).is_some_and(|it| it.is_empty() || it.ends_with('_'));
    let is_named = names.iter().any(is_ending) || &*key.name == name && name.ends_with("_id");
    (key.ty.same_shape(ty) && (is_named || *ty == Type::Identity)).then_some(position)
}

fn keys_for(name: &str, ty: &Type, other: &Table) -> Option<Vec<Value>> {
    let position = key_for(name, ty, other)?;
    Some(other.scan().filter_map(|row| row.get(position).cloned()).collect())
}
