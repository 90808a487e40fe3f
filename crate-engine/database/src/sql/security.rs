//! Row-level security: a table that has filters stands for the rows of each of them in turn.

use super::ast::Projection;
use super::bind::{Binder, MAX_INPUTS};
use super::plan::{Output, Query, Relation, Selection};
use super::{Error, Result, parse};

/// Each filter multiplies the branches of a query.
const MAX_BRANCHES: usize = 1_024;

/// The tables that a filter names, as its SQL spells them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilterTables {
    /// The one whose rows it gives.
    pub guarded: String,
    pub joined: Vec<String>,
}

impl FilterTables {
    /// `None` unless the text is a query that gives the whole rows of one table.
    pub fn of(sql: &str) -> Option<Self> {
        let select = parse::subscription(sql).ok()?;
        let Projection::Star(alias) = &select.projection else { return None };
        let position = select.from.iter().position(|table| alias.as_ref().is_none_or(|alias| *alias == table.alias))?;
        let mut joined: Vec<String> = select.from.into_iter().map(|table| table.name).collect();
        Some(Self { guarded: joined.remove(position), joined })
    }
}

impl Binder<'_> {
    /// Checks a filter as a publish does, and gives the table that it guards.
    ///
    /// # Errors
    ///
    /// If the text is no query for whole rows, or its table is private or is a view with parameters.
    pub fn filter(&self, sql: &str) -> Result<Relation> {
        let (query, returned) = self.table_query(sql)?;
        let input = query.inputs().nth(returned).ok_or_else(|| Error::refused("A FROM clause is required"))?;
        if !input.args.is_empty() {
            return Err(Error::Refused(format!("Row-level security is not supported on parameterized views: {sql}")));
        }
        if !input.relation.schema.is_public {
            return Err(Error::Refused(format!(
                "Cannot define RLS rule on private table: {}. \
                 Please make table public if you wish to restrict access using RLS.",
                input.relation.schema.name
            )));
        }
        Ok(input.relation.clone())
    }

    /// A query that returns whole rows, and the position of the input that they come from.
    pub(super) fn table_query(&self, sql: &str) -> Result<(Query, usize)> {
        let query = self.query(&parse::subscription(sql)?)?;
        match query.output {
            Output::Rows(returned) => Ok((query, returned)),
            _ => Err(Error::refused(
                "Column projections are not supported in subscriptions; Subscriptions must return a table type",
            )),
        }
    }

    pub(super) fn secured(&self, mut query: Query) -> Result<Query> {
        if !self.is_owner
            && let Some(written) = query.branches.pop()
        {
            query.branches = self.expand(written, &[])?;
        }
        Ok(query)
    }

    /// `guarding` lists the tables whose filters led here, the innermost last.
    fn expand(&self, selection: Selection, guarding: &[u32]) -> Result<Vec<Selection>> {
        let mut branches = vec![selection.clone()];
        for (position, input) in selection.inputs.iter().enumerate() {
            let id = input.relation.id;
            // A filter sees all of the table that it guards.
            if guarding.last() == Some(&id) {
                continue;
            }
            if guarding.contains(&id) {
                return Err(Error::Refused(format!(
                    "Discovered cyclic dependency when resolving RLS rules for table id `{id}`"
                )));
            }
            let mut ways = Vec::new();
            for sql in self.catalog.filters(&input.relation.schema.name) {
                let (filter, returned) = self.table_query(&sql)?;
                for branch in filter.branches {
                    ways.extend(
                        self.expand(branch, &[guarding, &[id]].concat())?.into_iter().map(|way| (way, returned)),
                    );
                }
            }
            if ways.is_empty() {
                continue;
            }
            let too_many = || Error::Unsupported("row-level security makes this query too large to run here".into());
            if branches.len() * ways.len() > MAX_BRANCHES || guarding.len() > MAX_INPUTS {
                return Err(too_many());
            }
            let pairs = branches.iter().flat_map(|branch| ways.iter().map(move |way| (branch, way)));
            branches = pairs.map(|(branch, (way, returned))| branch.through(position, way, *returned)).collect();
            if branches.iter().any(|branch| branch.inputs.len() > MAX_INPUTS) {
                return Err(too_many());
            }
        }
        Ok(branches)
    }
}

impl Selection {
    /// This selection, with the input at `position` narrowed to the rows that `filter` has at `returned`.
    /// The inputs that it already has keep their positions.
    fn through(&self, position: usize, filter: &Selection, returned: usize) -> Selection {
        let new_position = |old: usize| match old == returned {
            true => position,
            false => self.inputs.len() + old - usize::from(old > returned),
        };
        let others = filter.inputs.iter().enumerate().filter(|(old, _)| *old != returned).map(|(_, input)| input);
        let conditions = filter.conditions.iter().map(|condition| condition.renumbered(&new_position));
        Selection {
            inputs: self.inputs.iter().chain(others).cloned().collect(),
            conditions: self.conditions.iter().cloned().chain(conditions).collect(),
            // Putting a filter in the place of a joined table turns the join's `ON` into a `WHERE`.
            has_cross_join: self.has_cross_join || filter.has_cross_join || position > 0,
            is_reversed: self.is_reversed || filter.is_reversed != (returned > 0),
            mentions_sender: self.mentions_sender || filter.mentions_sender,
            outer_conditions: if filter.conditions.is_empty() {
                self.outer_conditions
            } else {
                self.conditions.len() + filter.outer_conditions
            },
        }
    }
}
