//! Which impls a crate may have. Two are known to overlap only where they are for the very same types.

use crate::items::{Items, Lang};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::Name;
use crate::types::{DefId, Head, TraitRef, Ty};
use rustc_hash::FxHashMap;

pub(super) struct Coherence<'a> {
    items: &'a Items,
    implemented: FxHashMap<&'a TraitRef, DefId>,
    inherent_members: FxHashMap<(&'a Ty, &'a Name), DefId>,
}

impl<'a> Coherence<'a> {
    pub fn new(items: &'a Items) -> Self {
        Coherence { items, implemented: FxHashMap::default(), inherent_members: FxHashMap::default() }
    }

    /// Checks an impl against those before it.
    pub fn admit(&mut self, id: DefId) -> Checked<()> {
        let header = self.items.impl_header(id)?;
        match &header.of_trait {
            Some(of) => self.admit_for_trait(id, of),
            None => self.admit_inherent(id, &header.self_ty),
        }
    }

    fn admit_for_trait(&mut self, id: DefId, of: &'a TraitRef) -> Checked<()> {
        let (items, def) = (self.items, self.items.def(id));
        if !items.defs.is_same_crate(of.id, id)
            && !def.is_generated
            && !of.args.iter().any(|ty| self.may_be_own(ty, id))
        {
            let message = "only traits defined in the current crate can be implemented for types defined outside of it";
            return Err(Problem::error(def.span, message));
        }
        let Some(earlier) = self.implemented.insert(of, id).filter(|_| of.args.iter().all(is_exact)) else {
            return Ok(());
        };
        let (name, subject) = (items.printer().show_trait(of), items.printer().show(of.self_ty()));
        let blamed = if items.def(earlier).is_generated { earlier } else { id };
        Err(Problem::error(
            items.def(blamed).span,
            format!("conflicting implementations of trait `{name}` for type `{subject}`"),
        ))
    }

    fn admit_inherent(&mut self, id: DefId, subject: &'a Ty) -> Checked<()> {
        let (items, def) = (self.items, self.items.def(id));
        if !self.may_be_own(subject, id) {
            let message = "cannot define inherent `impl` for a type outside of the crate where the type is defined";
            return Err(Problem::error(def.span, message));
        }
        for &member in def.members.iter().filter(|_| is_exact(subject)) {
            let name = &items.def(member).name;
            if let Some(earlier) = self.inherent_members.insert((subject, name), member) {
                let blamed = if items.def(earlier).parent == Some(id) { member } else { earlier };
                return Err(Problem::error(
                    items.def(blamed).span,
                    format!("duplicate definitions with name `{name}`"),
                ));
            }
        }
        Ok(())
    }

    /// Whether the type may belong to the crate of the item `site`.
    fn may_be_own(&self, ty: &Ty, site: DefId) -> bool {
        let boxed = || self.items.lang.args_of(ty, Lang::Box)?.first();
        match (ty.referent().or_else(boxed), ty.head()) {
            (Some(inner), _) => self.may_be_own(inner, site),
            (_, Head::Adt(id) | Head::Dyn(id)) => self.items.defs.is_same_crate(id, site),
            (_, head) => matches!(head, Head::Unknown | Head::Projection(_)),
        }
    }
}

/// Whether Rehearsal sees all of the type. It drops auto traits, so it takes `dyn T` and `dyn T + Send` for one type,
/// and rustc does not.
fn is_exact(ty: &Ty) -> bool {
    !ty.any(&|part| matches!(part.head(), Head::Unknown | Head::Param(_) | Head::Dyn(_) | Head::FnPointer))
}
