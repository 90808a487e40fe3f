//! What the server's planner makes of one branch of a subscription. Rehearsal runs the branch in its own way, but the
//! server's choices show: in what it refuses, in the writes that it overlooks, and in the indexes that it relies on.

use super::ast::Comparison;
use super::plan::{Expr, Field, Input, Selection};
use super::{Error, Result};
use crate::schema::Index;
use crate::value::{Name, Value};

/// The server scans no index with more columns.
const WIDEST_SCANNED_INDEX: usize = 3;

/// How a branch is faring, from best to worst. It keeps the plan that it began with, whatever is published later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    Sound,
    /// Its plan may have lost an index.
    Unknown,
    /// It looks for changed rows in an index that is gone, and finds none.
    Deaf,
}

/// A column of the table with this number, and the value that a plan asks of it.
#[derive(Clone)]
pub(super) struct SearchKey {
    pub table: u32,
    pub column: usize,
    pub value: Value,
}

/// An input, after its position.
type Side<'a> = (usize, &'a Input);

impl Selection {
    /// The server follows one table, or two where it can look the second up through an index.
    pub(super) fn check_can_be_followed(&self) -> Result<()> {
        let unindexed = || Error::refused("Subscriptions require indexes on join columns");
        let (position, looked_up) = match (self.inputs.len(), self.sides()) {
            _ if self.has_cross_join => return Err(unindexed()),
            (more @ 3.., _) => return Err(Error::Refused(format!("Invalid number of tables in subscription: {more}"))),
            (_, [_, Some(looked_up)]) => looked_up,
            _ => return Ok(()),
        };
        let equals = |column: usize, is_other_side: fn(&Expr) -> bool| {
            self.comparisons_on(position)
                .any(|(it, is_equality, other)| it == column && is_equality && is_other_side(other))
        };
        let serves_the_join = |columns: &[usize]| {
            columns.split_last().is_some_and(|(&last, leading)| {
                equals(last, |other| matches!(other, Expr::Field(_)))
                    && leading.iter().all(|&column| equals(column, |other| matches!(other, Expr::Constant(_))))
            })
        };
        let schema = &looked_up.relation.schema;
        if !schema.indexes.iter().any(|index| serves_the_join(&index.columns)) {
            return Err(unindexed());
        }
        if schema.is_event {
            return Err(Error::refused("Event tables cannot be used as the lookup table in subscription joins"));
        }
        Ok(())
    }

    /// The values by which the server files the subscription, to pass over it when a write has none of them.
    pub(super) fn search_keys(&self) -> Vec<SearchKey> {
        let [Some(scanned @ (position, input)), _] = self.sides() else { return Vec::new() };
        let [outer, inner] = self.layers_on(position);
        let equalities = match scanned_indexes(scanned, &inner).first().map(|index| &index.columns[..]) {
            _ if input.relation.view.is_some() => Vec::new(),
            Some(&[column]) => {
                inner.into_iter().filter(|it| equality(it).is_some_and(|it| it.0.column == column)).collect()
            }
            Some(_) => Vec::new(),
            None => [outer, inner].into_iter().filter(|layer| layer.len() == 1).flatten().collect(),
        };
        let key = |(field, value): (Field, &Value)| SearchKey {
            table: input.relation.id,
            column: field.column,
            value: value.clone(),
        };
        equalities.into_iter().filter_map(equality).map(key).collect()
    }

    /// What becomes of its plan when the table with this number loses the index.
    pub(super) fn health_without(&self, table: u32, removed: &Name) -> Health {
        let sides = self.sides().into_iter().flatten().filter(|(_, input)| input.relation.id == table);
        let healths = sides.map(|side @ (position, input)| {
            if self.inputs.len() > 1 {
                let is_known = |column: &usize| self.comparisons_on(position).any(|it| it.0 == *column && it.1);
                let is_usable = |index: &Index| index.name == *removed && index.columns.iter().all(is_known);
                return if input.relation.schema.indexes.iter().any(is_usable) {
                    Health::Unknown
                } else {
                    Health::Sound
                };
            }
            let [_, inner] = self.layers_on(position);
            match &scanned_indexes(side, &inner)[..] {
                equals if equals.iter().all(|index| index.name != *removed) => Health::Sound,
                [_] => Health::Deaf,
                _ => Health::Unknown,
            }
        });
        healths.max().unwrap_or(Health::Sound)
    }

    /// The input that is scanned, and the one that is looked up. It starts from the left, unless only the right is
    /// narrowed. A view always is: to the rows of one instance.
    fn sides(&self) -> [Option<Side<'_>>; 2] {
        let mut sides = [0, 1].map(|position| Some((position, self.inputs.get(position)?)));
        sides.rotate_left(self.is_reversed.into());
        let [left, right] = sides.map(|side| {
            side.is_some_and(|(position, input)| {
                input.relation.view.is_some() || self.layers_on(position).iter().any(|layer| !layer.is_empty())
            })
        });
        sides.rotate_left((right && !left).into());
        sides
    }

    /// The conditions that are tested on an input alone: those around a filter's, and the innermost, which alone can
    /// choose an index. In a join, only comparisons with a constant reach an input.
    fn layers_on(&self, position: usize) -> [Vec<&Expr>; 2] {
        if self.inputs.len() > 1 {
            let reaches =
                |condition: &&Expr| with_constant(condition).is_some_and(|(field, ..)| field.input == position);
            return [Vec::new(), self.conditions.iter().filter(reaches).collect()];
        }
        let (outer, inner) = self.conditions.split_at(self.outer_conditions);
        [outer, inner].map(Vec::from_iter)
    }
}

/// The widest indexes whose every column these conditions fix. The server takes one of them.
fn scanned_indexes<'a>((_, input): Side<'a>, conditions: &[&Expr]) -> Vec<&'a Index> {
    let is_fixed = |column: &usize| conditions.iter().filter_map(|it| equality(it)).any(|it| it.0.column == *column);
    let is_usable = |index: &&Index| index.columns.len() <= WIDEST_SCANNED_INDEX && index.columns.iter().all(is_fixed);
    let usable = input.relation.schema.indexes.iter().filter(is_usable);
    let widest = usable.clone().map(|index| index.columns.len()).max();
    usable.filter(|index| Some(index.columns.len()) == widest).collect()
}

/// The parts of a comparison between a column and a constant, whichever comes first.
fn with_constant(condition: &Expr) -> Option<(Field, Comparison, &Value)> {
    let Expr::Compare(left, how, right) = condition else { return None };
    match (&**left, &**right) {
        (Expr::Field(field), Expr::Constant(value)) | (Expr::Constant(value), Expr::Field(field)) => {
            Some((*field, *how, value))
        }
        _ => None,
    }
}

fn equality(condition: &Expr) -> Option<(Field, &Value)> {
    with_constant(condition).filter(|(_, how, _)| *how == Comparison::Equal).map(|(field, _, value)| (field, value))
}
