//! What implementing a trait takes: its supertraits, and for `Copy` or a derive, the same trait of every field.

use crate::items::{Items, Lang};
use crate::problem::Checked;
use crate::syntax::ast::{Impl, Span};
use crate::traits::Solver;
use crate::types::{DefId, Head, Predicate, TraitRef};
use rustc_hash::FxHashSet;

pub(super) struct Obligations<'a> {
    items: &'a Items,
    /// Those without parameters that were tried. Most fields have one of a few types.
    tried: FxHashSet<Predicate>,
}

impl<'a> Obligations<'a> {
    pub fn new(items: &'a Items) -> Self {
        Obligations { items, tried: FxHashSet::default() }
    }

    pub fn check(&mut self, id: DefId, syntax: &Impl) -> Checked<()> {
        let items = self.items;
        let Some(of) = &items.impl_header(id)?.of_trait else { return Ok(()) };
        let is_of_std = items.defs.crate_name(items.def(of.id).module) == "std";
        if items.defs.is_library(of.id) && !is_of_std {
            return Ok(());
        }
        let is_derived = items.def(id).is_generated && is_of_std;
        let adt = if let Head::Adt(adt) = of.self_ty().head() { items.def(adt).as_adt() } else { None };
        let subject_span = adt.filter(|_| is_derived).map_or(syntax.self_ty.span, |adt| adt.name.span);
        for implied in items.implied_bounds(of.id)? {
            self.require(id, implied.substitute(&of.args), subject_span)?;
        }
        let is_copy = of.id == items.lang.id(Lang::Copy);
        let Some(adt) = adt.filter(|_| is_derived || is_copy) else { return Ok(()) };
        let has_one_default = adt.is_enum && &*items.def(of.id).name == "Default";
        for (index, variant) in adt.variants.iter().enumerate().filter(|_| !has_one_default) {
            for (field, ty) in variant.fields.iter().zip(items.field_types(of.self_ty(), index)?) {
                let bound = TraitRef::new(of.id, vec![ty; of.args.len()]);
                self.require(id, Predicate::Implements(bound), if is_copy { subject_span } else { field.name.span })?;
            }
        }
        Ok(())
    }

    fn require(&mut self, owner: DefId, predicate: Predicate, span: Span) -> Checked<()> {
        let is_concrete = !predicate.trait_ref().args.iter().any(|ty| ty.has_params());
        if is_concrete && !self.tried.insert(predicate.clone()) {
            return Ok(());
        }
        let mut solver = Solver::new(self.items, self.items.predicates(owner)?);
        solver.require(&predicate, span);
        solver.solve()
    }
}
