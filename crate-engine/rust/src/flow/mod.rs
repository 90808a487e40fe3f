//! What rustc checks of a body once its types are known: patterns, moves, mutability and const-ness.
//!
//! Lifetimes and aliasing are not checked. Where a fact is missing, such as whether a type from another crate is `Copy`,
//! the answer is the one that accepts more.

mod closures;
mod constness;
mod coverage;
mod graph;
mod literals;
mod moves;
mod patterns;
mod permission;
mod place;
#[cfg(test)]
mod tests;
mod trace;

use super::items::{Items, Lang};
use super::problem::Checked;
use super::traits::Solver;
use super::tree::Body;
use super::types::{DefId, Head, Predicate, TraitRef, Ty};

/// The first mistake in the body of the user's function, constant or static, in the order of rustc's passes.
pub fn check(items: &Items, def: DefId, body: &Body) -> Checked<()> {
    let subject = Subject { items, def, body, bounds: items.predicates(def)? };
    patterns::check(&subject)?;
    let trace = trace::Trace::of(&subject)?;
    constness::check(&subject, &trace.outside_closures)?;
    moves::check(&subject, &trace.graph)?;
    literals::check(&subject)
}

/// The body that is being checked.
struct Subject<'a> {
    items: &'a Items,
    def: DefId,
    body: &'a Body,
    bounds: &'a [Predicate],
}

impl Subject<'_> {
    /// Whether `args[0]` surely does not implement a trait.
    fn lacks(&self, lang: Lang, args: &[Ty]) -> bool {
        let items = self.items;
        let is_unsure = |ty: &Ty| match ty.head() {
            Head::Unknown => true,
            Head::Adt(id) => !items.defs.is_library(id) && !items.defs.is_fully_known(id),
            _ => false,
        };
        !Solver::new(items, self.bounds).holds(&TraitRef::new(items.lang.id(lang), args))
            && !args.iter().any(|ty| ty.any(&is_unsure))
    }
}
