//! Whether a method that the library lacks exists in real Rust.
//!
//! The library implements only a part of std, so a failed lookup alone cannot tell `text.to_upper_case()`, which rustc
//! refuses, from `text.floor_char_boundary(3)`, which it accepts. `real_members.txt` settles that. It is written by
//! `scripts/real-members`, and each of its lines gives some owners and then the names that exactly those owners have:
//!
//! ```text
//! Duration spacetimedb:TimeDuration=from_micros
//! +Iterator spacetimedb:+Table=count
//! ```
//!
//! An owner is a type, or with `+` a trait. It goes by its bare name, so namesakes in std share one list, which can only
//! make a missing name less certain. Among a type's names, `+Deref` and `+Iterator` say that it implements that trait.

use super::Checker;
use crate::items::{Items, Lang};
use crate::traits::VarKind;
use crate::types::{DefId, Head, IntTy, TraitRef, Ty};

static LISTS: &str = include_str!("real_members.txt");

/// The owner of every std iterator's own methods. The library often has one iterator for several of std's.
const ITERATORS: &str = "iterators";

/// What the real crates would make of a name that the library could not find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Existence {
    /// Neither the type nor any trait in scope has it.
    Absent,
    /// The lists cannot tell, or the library has the name and it does not apply here.
    Undecided,
    /// The real type or trait has it, and the library does not.
    Lacking,
}

/// Whether the real type or trait has the name. `None` if the owner is not listed.
fn listed(owner: &str, name: &str) -> Option<bool> {
    let has = |words: &str, word| words.split(' ').any(|it| it == word);
    let lines = LISTS.lines().filter_map(|line| line.split_once('='));
    let mut own = lines.filter(|(owners, _)| has(owners, owner)).peekable();
    own.peek().is_some().then(|| own.any(|(_, names)| has(names, name)))
}

/// How the lists spell a struct, enum or trait of the library.
fn owner_of(items: &Items, id: DefId) -> String {
    let def = items.def(id);
    let name = format!("{}{}", if def.is_trait() { "+" } else { "" }, def.name);
    match items.defs.crate_name(def.module) {
        "std" => name,
        krate => format!("{krate}:{name}"),
    }
}

impl Checker<'_> {
    /// Looks for `name` on each of `steps`, and in the traits in scope. A method call dereferences its receiver for as
    /// long as it can, and `Type::name` does not.
    pub(super) fn existence(&mut self, name: &str, steps: &[Ty], is_method_call: bool) -> Existence {
        let items = self.items;
        let is_iterator = steps.iter().any(|ty| self.may_be_iterator(ty));
        let is_only_iterator = steps.iter().any(|ty| self.solver.is_impl_iterator(ty));
        let mut answers: Vec<_> = steps.iter().map(|ty| self.existence_on(ty, name)).collect();

        let is_about_iterators =
            |id| items.defs.path_of(id).starts_with("std::iter::") && items.def(id).name.ends_with("Iterator");
        let is_conversion = |id| matches!(&*items.def(id).name, "IntoIterator" | "FromIterator");
        let traits = self.traits().known();
        let may_implement = |id| is_iterator && (!is_only_iterator || id == items.lang.id(Lang::Iterator));
        let relevant = traits.filter(|&id| !is_about_iterators(id) || is_conversion(id) || may_implement(id));
        answers.extend(relevant.map(|id| existence_in_trait(items, id, name)));

        let has_more_steps = is_method_call && steps.last().is_some_and(|ty| self.really_implements(ty, "+Deref"));
        if has_more_steps || self.traits().may_have_unlisted() {
            answers.push(Existence::Undecided);
        }
        answers.into_iter().max().unwrap_or(Existence::Undecided)
    }

    fn existence_on(&mut self, ty: &Ty, name: &str) -> Existence {
        if self.solver.is_impl_iterator(ty) {
            return Existence::Absent;
        }
        let items = self.items;
        let is_declared = || {
            items.members_for(name, std::slice::from_ref(ty)).into_iter().any(|id| items.defs.trait_of(id).is_none())
        };
        let mut owners = self.owners(ty);
        let is_of_std = matches!(ty.head(), Head::Adt(id) if items.defs.crate_name(items.def(id).module) == "std");
        let is_of_sdk =
            matches!(ty.head(), Head::Adt(id) if items.defs.crate_name(items.def(id).module) == "spacetimedb");
        if (is_of_std || is_of_sdk) && self.may_be_iterator(ty) {
            owners.retain(|owner| listed(owner, name).is_some());
            owners.push(ITERATORS.into());
        }
        match owners.iter().map(|owner| listed(owner, name)).collect::<Option<Vec<bool>>>() {
            Some(answers) if answers.contains(&true) && is_declared() => Existence::Undecided,
            Some(answers) if answers.contains(&true) => Existence::Lacking,
            Some(answers) if !answers.is_empty() => Existence::Absent,
            _ if self.has_only_known_members(ty) && !is_declared() => Existence::Absent,
            _ => Existence::Undecided,
        }
    }

    /// The lists that a type's own members are in. A number whose type is still open may turn out to be any.
    fn owners(&mut self, ty: &Ty) -> Vec<String> {
        let names = match (ty.head(), self.solver.table.open_kind(ty)) {
            (_, Some(VarKind::Int)) => IntTy::ALL.map(IntTy::name).to_vec(),
            (_, Some(VarKind::Float)) => vec!["f32", "f64"],
            (Head::Bool, _) => vec!["bool"],
            (Head::Char, _) => vec!["char"],
            (Head::Str, _) => vec!["str"],
            (Head::Int(ty), _) => vec![ty.name()],
            (Head::Float(ty), _) => vec![ty.name()],
            (Head::Array, _) => vec!["array", "slice"],
            (Head::Slice, _) => vec!["slice"],
            (Head::Adt(id), _) if self.items.defs.is_library(id) => return vec![owner_of(self.items, id)],
            _ => Vec::new(),
        };
        names.into_iter().map(String::from).collect()
    }

    fn really_implements(&mut self, ty: &Ty, marker: &str) -> bool {
        self.owners(ty).iter().any(|owner| listed(owner, marker) == Some(true))
    }

    fn may_be_iterator(&mut self, ty: &Ty) -> bool {
        let is_number = matches!(self.solver.table.open_kind(ty), Some(VarKind::Int | VarKind::Float));
        let bound = TraitRef::new(self.items.lang.id(Lang::Iterator), [ty.clone()]);
        !is_number && (self.really_implements(ty, "+Iterator") || self.solver.may_hold(&bound))
    }
}

/// A trait that declares the name leaves it undecided, since the library may lack the impl for this type.
pub(super) fn existence_in_trait(items: &Items, id: DefId, name: &str) -> Existence {
    if items.defs.value_member(id, name).is_some() {
        return Existence::Undecided;
    }
    match items.defs.is_library(id).then(|| listed(&owner_of(items, id), name)).flatten() {
        Some(true) => Existence::Lacking,
        Some(false) => Existence::Absent,
        None if items.defs.is_fully_known(id) => Existence::Absent,
        None => Existence::Undecided,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Instances;
    use crate::defs::Visibility;

    /// A name that is missing here is either a gap in the lists, or a method that a module could call only in Rehearsal.
    #[test]
    fn the_library_has_no_public_method_that_the_real_type_lacks() {
        let library = Instances::library().unwrap();
        let items = &*library.items;
        let invented = items.defs.own_defs().filter_map(|id| {
            let def = items.def(id);
            let header = items.impl_header(def.parent?).ok().filter(|header| header.of_trait.is_none())?;
            let Head::Adt(ty) = header.self_ty.head() else { return None };
            let owner = owner_of(items, ty);
            // The library makes `String::to_string` inherent, for speed.
            let is_real =
                listed(&owner, &def.name)? || listed(ITERATORS, &def.name)? || listed("+ToString", &def.name)?;
            (def.visibility == Visibility::Public && !is_real).then(|| format!("{owner}::{}", def.name))
        });
        assert_eq!(invented.collect::<Vec<_>>(), [""; 0]);
    }
}
