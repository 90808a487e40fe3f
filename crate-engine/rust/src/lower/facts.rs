//! What lowering needs to know about a concrete type.

use super::Linker;
use crate::items::Lang;
use crate::syntax::ast::Span;
use crate::types::{DefId, Head, TraitRef, Ty};
use rustc_hash::FxHashSet;

/// A type whose fields grow without end is given up on after this many.
const MAX_PARTS: usize = 1_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Copy,
    /// It holds a loan of a `RefCell` or a lock, and so must be let go exactly when Rust drops it.
    Guard,
    /// The machine's own copy, equality or order is what this trait's impl gives.
    Structural(DefId),
    /// The type is structural for each of `Clone`, the comparisons and `Hash` that it implements.
    WhollyStructural,
}

impl Linker {
    pub(super) fn holds(&self, fact: Fact, ty: &Ty) -> bool {
        if ty.is_scalar() {
            return fact != Fact::Guard;
        }
        let key = (fact, ty.clone());
        if let Some(&known) = self.facts.borrow().get(&key) {
            return known;
        }
        let items = &self.instances.items;
        let holds = match fact {
            Fact::Copy => self.is_copy(ty),
            Fact::Guard => self.is_guard(ty),
            Fact::Structural(trait_id) => self.is_structural(ty, trait_id, false),
            Fact::WhollyStructural => [Lang::Clone, Lang::PartialEq, Lang::PartialOrd, Lang::Ord, Lang::Hash]
                .into_iter()
                .all(|item| self.is_structural(ty, items.lang.id(item), true)),
        };
        self.facts.borrow_mut().insert(key, holds);
        holds
    }

    fn is_copy(&self, ty: &Ty) -> bool {
        match ty.head() {
            Head::Ref => true,
            Head::RefMut => false,
            Head::Closure(..) => self.captures_of(ty).is_ok_and(|captures| captures.iter().all(|it| self.copies(it))),
            _ => self.instances.implements(&TraitRef::new(self.instances.items.lang.id(Lang::Copy), [ty.clone()])),
        }
    }

    fn is_guard(&self, ty: &Ty) -> bool {
        let holds_guard = || ty.args().iter().any(|arg| self.holds(Fact::Guard, arg));
        match ty.head() {
            Head::Adt(id) => self.instances.items.def(id).has_attribute("guard") || holds_guard(),
            Head::Tuple | Head::Array => holds_guard(),
            _ => false,
        }
    }

    fn is_structural(&self, ty: &Ty, trait_id: DefId, may_lack_impl: bool) -> bool {
        let items = &self.instances.items;
        let is_clone = trait_id == items.lang.id(Lang::Clone);
        let (mut pending, mut seen) = (vec![ty.clone()], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if ty.is_scalar() || !seen.insert(ty.clone()) {
                continue;
            }
            match ty.head() {
                _ if seen.len() > MAX_PARTS => return false,
                Head::Str
                | Head::Never
                | Head::Const(_)
                | Head::FnItem(_)
                | Head::Constructor(..)
                | Head::FnPointer => {}
                Head::Ref if is_clone => {}
                Head::Adt(id) if is_clone && items.lang.is_any(id, &[Lang::Rc, Lang::Arc]) => {}
                Head::Ref | Head::Tuple | Head::Array | Head::Slice => pending.extend_from_slice(ty.args()),
                Head::Adt(id) if !self.impls_are_structural(id, trait_id).unwrap_or(may_lack_impl) => return false,
                Head::Adt(id) if items.def(id).has_attribute("opaque") => pending.extend_from_slice(ty.args()),
                Head::Adt(id) => {
                    for variant in 0..items.defs.variants(id).len() {
                        let Ok(fields) = self.instances.field_types(&ty, variant, Span::default()) else {
                            return false;
                        };
                        pending.extend(fields);
                    }
                }
                _ => return false,
            }
        }
        true
    }

    /// `None` where there is no impl.
    fn impls_are_structural(&self, adt: DefId, trait_id: DefId) -> Option<bool> {
        let items = &self.instances.items;
        let impls = self.impls_of(adt, trait_id);
        let is_marked = |id: &DefId| items.def(*id).has_attribute("structural");
        let is_understood = |id: &DefId| is_marked(id) || items.defs.is_library(*id);
        (!impls.is_empty()).then(|| impls.iter().any(is_marked) && impls.iter().all(is_understood))
    }

    pub(super) fn impls_of(&self, adt: DefId, trait_id: DefId) -> Vec<DefId> {
        let items = &self.instances.items;
        let mut impls = items.impls_for(trait_id, &[Head::Adt(adt)]);
        impls.retain(|&id| items.impl_header(id).is_ok_and(|header| header.self_ty.head() == Head::Adt(adt)));
        impls
    }

    /// The type behind any shared references, boxes and counted pointers, which has the same values.
    pub(super) fn represented<'t>(&self, mut ty: &'t Ty) -> &'t Ty {
        while let Some(inner) = self.instances.items.lang.pointee(ty.without_shared_refs()) {
            ty = inner;
        }
        ty.without_shared_refs()
    }

    /// Whether a value can share an allocation that is copied on write, or hold a loan.
    pub(super) fn is_heavy(&self, ty: &Ty) -> bool {
        let (items, ty) = (&self.instances.items, self.represented(ty));
        match ty.head() {
            Head::Adt(id) if let Some([payload]) = items.lang.args_of(ty, Lang::Option) => {
                self.represented(payload).head() == Head::Adt(id) || self.is_heavy(payload)
            }
            Head::Adt(id) => {
                items.def(id).has_attribute("opaque") || items.defs.variants(id).iter().any(|it| !it.fields.is_empty())
            }
            Head::Tuple => !ty.is_unit(),
            Head::RefMut | Head::Never | Head::FnItem(_) | Head::Constructor(..) | Head::FnPointer => false,
            _ => !ty.is_scalar(),
        }
    }

    /// How the variants of a type are told apart.
    pub(super) fn shape(&self, ty: &Ty) -> Shape {
        let items = &self.instances.items;
        match (items.lang.args_of(ty, Lang::Option), ty.head()) {
            (Some([payload]), _) if self.represented(payload).head() == ty.head() => Shape::NestedOption,
            (Some(_), _) => Shape::Option,
            (_, Head::Adt(id)) if items.defs.is_enum(id) => Shape::Enum,
            _ => Shape::Struct,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Struct,
    Enum,
    /// `Some(x)` is `x`.
    Option,
    NestedOption,
}

/// The variants of `Option` and `Result`.
pub(super) const NONE: u32 = 0;
pub(super) const SOME: u32 = 1;
pub(super) const ERR: u32 = 1;
