//! A subscription keeps the plan that it began with, also when a publish removes an index that the plan names.

use super::plan::{Expr, Selection};
use crate::schema::Index;
use crate::value::Name;

/// The server scans no index with more columns.
const WIDEST_SCANNED_INDEX: usize = 3;

/// How one branch of a subscription is faring, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    Sound,
    /// Its plan may have lost an index.
    Unknown,
    /// It looks for changed rows in an index that is gone, and finds none.
    Deaf,
}

impl Selection {
    /// What becomes of its plan when the table with this number loses the index.
    pub(super) fn health_without(&self, table: u32, removed: &Name) -> Health {
        let mentions = self.inputs.iter().enumerate().filter(|(_, input)| input.relation.id == table);
        let healths = mentions.map(|(position, input)| {
            let is_join = self.inputs.len() > 1;
            let is_known = |column: &usize| {
                self.comparisons_on(position).any(|(it, is_equality, other)| {
                    it == *column && is_equality && (is_join || matches!(other, Expr::Constant(_)))
                })
            };
            let indexes = input.relation.schema.indexes.iter();
            let mut usable: Vec<&Index> = indexes.filter(|index| index.columns.iter().all(is_known)).collect();
            if !is_join {
                let widths = usable.iter().map(|index| index.columns.len());
                let widest = widths.filter(|&width| width <= WIDEST_SCANNED_INDEX).max();
                usable.retain(|index| Some(index.columns.len()) == widest);
            }
            match usable[..] {
                _ if usable.iter().all(|index| index.name != *removed) => Health::Sound,
                [_] if !is_join => Health::Deaf,
                _ => Health::Unknown,
            }
        });
        healths.max().unwrap_or(Health::Sound)
    }
}
