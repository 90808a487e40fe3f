//! Queries that the server keeps up to date: subscriptions, and the queries that views return.

use super::bind::Binder;
use super::execute::{Effort, Tables};
use super::plan::{Expr, Input, Query, Relation, Selection};
use super::{Error, Result, parse};
use crate::store::Table;
use crate::value::Row;
use std::ops::ControlFlow;

pub struct Subscription {
    pub query: Query,
    /// The table or view whose rows it gives.
    pub relation: Relation,
    pub mentions_sender: bool,
    returned: usize,
}

impl Binder<'_> {
    pub fn subscription(&self, sql: &str) -> Result<Subscription> {
        let (query, returned) = self.table_query(sql)?;
        let relation = query.inputs().nth(returned).map(|input| input.relation.clone());
        let query = self.secured(query)?;
        query.branches.iter().try_for_each(Selection::check_can_be_followed)?;
        Ok(Subscription {
            relation: relation.ok_or_else(|| Error::refused("A FROM clause is required"))?,
            mentions_sender: parse::subscription(sql)?.mentions_sender(),
            query,
            returned,
        })
    }
}

impl Subscription {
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
        for branch in &self.query.branches {
            // Inputs take their new state one at a time, and each move is joined with the others as they then are.
            let mut tables: Vec<Table> = branch.inputs.iter().map(before).collect();
            for (position, input) in branch.inputs.iter().enumerate() {
                let Some(table) = tables.get_mut(position) else { continue };
                let earlier = std::mem::replace(table, after(input));
                let changes = table.changes_since(&earlier);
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
}

impl Selection {
    /// The server follows one table, or two where it can look the second up through an index.
    fn check_can_be_followed(&self) -> Result<()> {
        let (left, right) = match &self.inputs[..] {
            [] | [_] => return Ok(()),
            [left, right] => (left, right),
            more => return Err(Error::Refused(format!("Invalid number of tables in subscription: {}", more.len()))),
        };
        // It starts from the left, unless only the right is narrowed.
        let (position, looked_up) =
            if !self.is_narrowed(0, left) && self.is_narrowed(1, right) { (0, left) } else { (1, right) };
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
            return Err(Error::refused("Subscriptions require indexes on join columns"));
        }
        if schema.is_event {
            return Err(Error::refused("Event tables cannot be used as the lookup table in subscription joins"));
        }
        Ok(())
    }

    /// A view always is: to the rows of one instance.
    fn is_narrowed(&self, position: usize, input: &Input) -> bool {
        input.relation.parameters.is_some()
            || self.comparisons_on(position).any(|(.., other)| matches!(other, Expr::Constant(_)))
    }
}
