//! Queries that the server keeps up to date: subscriptions, and the queries that views return.

use super::bind::Binder;
use super::execute::{Effort, Tables};
use super::plan::{Expr, Input, Query, Relation, Selection};
use super::{Error, Health, Result};
use crate::store::Table;
use crate::value::{Name, Row};
use std::ops::ControlFlow;

#[derive(Clone)]
pub struct Subscription {
    pub query: Query,
    /// The table or view whose rows it gives.
    pub relation: Relation,
    /// Itself, or through a filter.
    pub mentions_sender: bool,
    returned: usize,
    /// One for each branch of the query.
    healths: Vec<Health>,
}

impl Binder<'_> {
    pub fn subscription(&self, sql: &str) -> Result<Subscription> {
        if sql.split_whitespace().map(str::to_ascii_uppercase).eq(["SELECT", "*", "FROM", "*"]) {
            return Err(Error::Unsupported("a subscription to every table: subscribe to each by its name".into()));
        }
        let (query, returned) = self.table_query(sql)?;
        let relation = query.inputs().nth(returned).map(|input| input.relation.clone());
        let query = self.secured(query)?;
        query.branches.iter().try_for_each(Selection::check_can_be_followed)?;
        Ok(Subscription {
            relation: relation.ok_or_else(|| Error::refused("A FROM clause is required"))?,
            mentions_sender: query.branches.iter().any(|branch| branch.mentions_sender),
            healths: vec![Health::Sound; query.branches.len()],
            query,
            returned,
        })
    }
}

impl Subscription {
    pub fn health(&self) -> Health {
        self.healths.iter().copied().max().unwrap_or(Health::Sound)
    }

    /// Takes note that the table with this number has lost an index.
    pub fn lose_index(&mut self, table: u32, index: &Name) {
        for (branch, health) in self.query.branches.iter().zip(&mut self.healths) {
            *health = branch.health_without(table, index).max(*health);
        }
    }

    /// Tells `emit` each row that enters the result, with 1, or leaves it, with -1. They may cancel out.
    ///
    /// The cost grows with the rows that changed, and not with the tables.
    pub fn changes(
        &self,
        before: Tables<'_>,
        after: Tables<'_>,
        effort: &mut Effort,
        emit: &mut dyn FnMut(&Row, i64),
    ) -> Result<()> {
        for (branch, health) in self.query.branches.iter().zip(&self.healths).filter(|(_, it)| **it != Health::Deaf) {
            // Inputs take their new state one at a time, and each move is joined with the others as they then are.
            let mut tables: Vec<Table> = branch.inputs.iter().map(before).collect();
            for (position, input) in branch.inputs.iter().enumerate() {
                let Some(table) = tables.get_mut(position) else { continue };
                let earlier = std::mem::replace(table, after(input));
                let changes = table.changes_since(&earlier);
                if *health == Health::Unknown && !changes.is_empty() {
                    return Err(Self::in_doubt());
                }
                for (rows, sign) in [(changes.inserted, 1), (changes.deleted, -1)] {
                    if !rows.is_empty() {
                        branch.for_each(&tables, Some((position, &rows)), effort, &mut |found| {
                            found.get(self.returned).into_iter().for_each(|row| emit(row, sign));
                            ControlFlow::Continue(())
                        })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// For a step that depends on a plan whose health is unknown.
    pub fn in_doubt() -> Error {
        Error::Unsupported("a publish removed an index that a live subscription may have been using".into())
    }
}

impl Selection {
    /// The server follows one table, or two where it can look the second up through an index.
    fn check_can_be_followed(&self) -> Result<()> {
        let unindexed = || Error::refused("Subscriptions require indexes on join columns");
        let mut sides = match &self.inputs[..] {
            _ if self.has_cross_join => return Err(unindexed()),
            [] | [_] => return Ok(()),
            [first, second] => [(0, first), (1, second)],
            more => return Err(Error::Refused(format!("Invalid number of tables in subscription: {}", more.len()))),
        };
        sides.rotate_left(self.is_reversed.into());
        // It starts from the left, unless only the right is narrowed.
        let [left, right] = sides;
        let (position, looked_up) = if !self.is_narrowed(left) && self.is_narrowed(right) { left } else { right };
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

    /// A view always is: to the rows of one instance.
    fn is_narrowed(&self, (position, input): (usize, &Input)) -> bool {
        input.relation.view.is_some()
            || self.comparisons_on(position).any(|(.., other)| matches!(other, Expr::Constant(_)))
    }
}
