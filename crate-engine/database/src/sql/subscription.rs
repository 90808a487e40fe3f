//! Queries that the server keeps up to date: subscriptions, and the queries that views return.

use super::bind::Binder;
use super::execute::{Effort, Tables};
use super::plan::{Input, Query, Relation, Selection};
use super::server_plan::SearchKey;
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
    search_keys: Vec<SearchKey>,
}

impl Binder<'_> {
    /// Plans a subscription, with the filters that apply to its sender.
    ///
    /// # Errors
    ///
    /// If the text is no query for whole rows that this sender may read, or the server could not keep it up to date.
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
            search_keys: query.branches.iter().flat_map(Selection::search_keys).collect(),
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

    /// Each row that enters the result, with 1, or leaves it, with -1. They may cancel out.
    ///
    /// The cost grows with the rows that changed, and not with the tables.
    ///
    /// # Errors
    ///
    /// `Unsupported`, once the step has spent its [`Effort`], or if the plan's [health](Self::health) is unknown.
    pub fn changes(&self, before: Tables<'_>, after: Tables<'_>, effort: &mut Effort) -> Result<Vec<(Row, i64)>> {
        let diff = |input: &Input| after(input).changes_since(&before(input));
        let diffs: Vec<Vec<_>> = self.query.branches.iter().map(|it| it.inputs.iter().map(diff).collect()).collect();
        let is_alone = self.query.inputs().nth(1).is_none();
        let mut inputs = self.query.inputs().zip(diffs.iter().flatten());
        let mut signed = Vec::new();
        if !is_alone && !inputs.any(|(input, it)| self.is_woken(input, it.inserted.iter().chain(&it.deleted))) {
            return Ok(signed);
        }
        let branches = self.query.branches.iter().zip(&self.healths).zip(&diffs);
        for ((branch, health), diffs) in branches.filter(|((_, health), _)| **health != Health::Deaf) {
            // Inputs take their new state one at a time, and each move is joined with the others as they then are.
            let mut tables: Vec<Table> = branch.inputs.iter().map(before).collect();
            for (position, (input, changes)) in branch.inputs.iter().zip(diffs).enumerate() {
                let Some(table) = tables.get_mut(position) else { continue };
                *table = after(input);
                if *health == Health::Unknown && !changes.is_empty() {
                    return Err(Self::in_doubt());
                }
                for (rows, sign) in [(&changes.inserted, 1), (&changes.deleted, -1)] {
                    if !rows.is_empty() {
                        branch.for_each(&tables, Some((position, rows)), effort, &mut |found| {
                            signed.extend(found.get(self.returned).map(|row| (row.clone(), sign)));
                            ControlFlow::Continue(())
                        })?;
                    }
                }
            }
        }
        Ok(signed)
    }

    /// Whether the server notices the rows that changed in an input. One search key on a table hides the rows that lack
    /// it, even from another mention of that table, as in a self-join or under two filters.
    fn is_woken<'r>(&self, input: &Input, mut changed: impl Iterator<Item = &'r Row>) -> bool {
        let keys = self.search_keys.iter().filter(|key| key.table == input.relation.id);
        let has_keys = keys.clone().next().is_some();
        changed.any(|row| !has_keys || keys.clone().any(|key| row.get(key.column) == Some(&key.value)))
    }

    /// For a step that depends on a plan whose health is unknown.
    pub fn in_doubt() -> Error {
        Error::Unsupported("a publish removed an index that a live subscription may have been using".into())
    }
}
