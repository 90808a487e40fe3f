//! What rustc refuses in declarations, though each name in them resolves.
//!
//! Only sure mistakes are reported. A declaration that Rehearsal cannot read is passed over here, and is `Unsupported`
//! where it is used.

mod adts;
mod coherence;
mod members;
mod obligations;

use super::defs::DefKind;
use super::items::Items;
use super::problem::{Checked, Problem};
use super::resolve;
use super::syntax::ast::{Constant, ExprKind, Function, PatternKind};
use super::types::{DefId, Head};
use rustc_hash::FxHashSet;
use std::hash::Hash;

pub fn check(items: &Items) -> Vec<Problem> {
    let mut coherence = coherence::Coherence::new(items);
    let mut obligations = obligations::Obligations::new(items);
    let mut results = Vec::new();
    for id in items.defs.own_defs() {
        match &items.def(id).kind {
            DefKind::Adt(adt) => results.push(adts::check(items, id, adt)),
            DefKind::Trait(_) => results.push(members::check_distinct(items, id)),
            DefKind::Static(constant) => results.push(check_shareable(items, id, constant)),
            DefKind::Impl(syntax) => {
                results.extend([coherence.admit(id), members::check(items, id), obligations.check(id, syntax)]);
            }
            DefKind::Fn(function) => results.push(check_parameters(function)),
            DefKind::Const(_) | DefKind::Alias(_) | DefKind::Macro(..) => {}
        }
    }
    let problems =
        results.into_iter().filter_map(Result::err).chain(resolve::mistakes::clashing_imports(&items.resolver));
    problems.filter(|problem| problem.is_error()).map(|problem| *problem).collect()
}

fn check_parameters(function: &Function) -> Checked<()> {
    let names =
        function.params.iter().filter(|_| function.body.is_some()).filter_map(|(pattern, _)| match &pattern.kind {
            PatternKind::Ident { name, .. } if !name.name.starts_with(char::is_uppercase) => Some(name),
            _ => None,
        });
    match first_repeat(names, |name| (&name.name, name.mark)) {
        Some(name) => {
            Err(Problem::error(name.span, format!("`{}` is bound more than once in this parameter list", name.name)))
        }
        None => Ok(()),
    }
}

/// A static must be `Sync`, which the library takes every type to be.
fn check_shareable(items: &Items, id: DefId, constant: &Constant) -> Checked<()> {
    let is_mutable = constant.value.as_ref().is_some_and(|value| matches!(value.kind, ExprKind::Unsupported(_)));
    let ty = items.type_of(id)?;
    let is_local = |name: &str| matches!(name, "Cell" | "RefCell" | "Rc");
    let is_of_std = |adt| items.defs.crate_name(items.def(adt).module) == "std";
    match ty.head() {
        Head::Adt(adt) if !is_mutable && is_of_std(adt) && is_local(&items.def(adt).name) => Err(Problem::error(
            constant.ty.span,
            format!("`{}` cannot be shared between threads safely", items.printer().show(ty)),
        )),
        _ => Ok(()),
    }
}

/// The first thing whose key an earlier one has.
fn first_repeat<T, Key: Eq + Hash>(things: impl IntoIterator<Item = T>, key: impl Fn(&T) -> Key) -> Option<T> {
    let mut seen = FxHashSet::default();
    things.into_iter().find(|thing| !seen.insert(key(thing)))
}
