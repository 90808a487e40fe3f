//! Picks the one assumption, built-in rule or impl that can make a bound hold.

use super::{Attempt, Cause, Failure, Solver, VarKind};
use crate::items::Lang;
use crate::items::dyn_bounds;
use crate::types::{DefId, FloatTy, Head, IntTy, Predicate, TraitRef, Ty};

const MAX_OPEN_CHOICES: u32 = 2;

#[derive(Clone, PartialEq)]
pub(super) enum Candidate {
    /// From the enclosing item's bounds, or from those of a `dyn`, an `impl Trait` or an associated type.
    Assumed(TraitRef),
    Builtin,
    Impl(DefId),
}

impl Solver<'_> {
    /// `None` while the choice waits for inference.
    pub(super) fn select(&mut self, bound: &TraitRef, cause: Cause) -> Attempt<Option<Candidate>> {
        let subject = bound.self_ty();
        let heads = match self.table.open_kind(subject) {
            Some(VarKind::Any) => return Ok(None),
            Some(VarKind::Int) if bound.id == self.items.lang.id(Lang::Integer) => return Ok(Some(Candidate::Builtin)),
            Some(VarKind::Float) if bound.id == self.items.lang.id(Lang::Float) => return Ok(Some(Candidate::Builtin)),
            Some(VarKind::Int) => IntTy::ALL.map(Head::Int).to_vec(),
            Some(VarKind::Float) => vec![Head::Float(FloatTy::F32), Head::Float(FloatTy::F64)],
            None => vec![subject.head()],
        };
        self.select_among(self.candidates(bound, &heads), bound, cause)
    }

    pub(super) fn declared_candidates(&self, bound: &TraitRef) -> Vec<Candidate> {
        self.candidates(bound, &[bound.self_ty().head()])
    }

    /// The candidates that pass a quick test of their shape, with assumptions before impls.
    fn candidates(&self, bound: &TraitRef, heads: &[Head]) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for assumption in self.env.iter().chain(&self.own_bounds(bound.self_ty())) {
            if let Predicate::Implements(assumed) = assumption
                && assumed.id == bound.id
                && may_unify_all(&assumed.args, &bound.args)
                && !candidates.contains(&Candidate::Assumed(assumed.clone()))
            {
                candidates.push(Candidate::Assumed(assumed.clone()));
            }
        }
        if self.is_builtin(bound) {
            candidates.push(Candidate::Builtin);
            return candidates;
        }
        let impls = self.items.impls_for(bound.id, heads).into_iter().filter(|&id| {
            let header = self.items.impl_header(id).ok().and_then(|header| header.of_trait.as_ref());
            header.is_some_and(|of| may_unify_all(&of.args, &bound.args) && self.admits(id, of.self_ty(), heads[0]))
        });
        candidates.extend(impls.map(Candidate::Impl));
        candidates
    }

    /// A quick test for the library's impls over families of numbers: `impl<T: Float> Display for T` does not admit
    /// `u8`. Most traits have such impls, so this saves many trials.
    pub fn admits(&self, impl_id: DefId, self_ty: &Ty, head: Head) -> bool {
        let items = self.items;
        let first = items.predicates(impl_id).ok().and_then(|predicates| predicates.first()).map(Predicate::trait_ref);
        match (first.filter(|bound| bound.self_ty() == self_ty && items.lang.is_number_marker(bound.id)), head) {
            (None, _) | (_, Head::Param(_) | Head::Projection(_) | Head::Var(_)) => true,
            (Some(marker), Head::Int(_)) => marker.id != items.lang.id(Lang::Float),
            (Some(marker), Head::Float(_)) => marker.id == items.lang.id(Lang::Float),
            _ => false,
        }
    }

    pub(super) fn select_among(
        &mut self,
        mut candidates: Vec<Candidate>,
        bound: &TraitRef,
        cause: Cause,
    ) -> Attempt<Option<Candidate>> {
        let is_settled = !bound.args.iter().any(Ty::has_vars);
        // Trying the impl for `(A, B)` on an unknown type makes two more unknown types, on which the same impl could be
        // tried for ever. So beyond a few nested trials, the bound waits for inference.
        if candidates.len() > 1 && !is_settled && self.choices >= MAX_OPEN_CHOICES {
            return Ok(None);
        }
        if candidates.len() > 1 {
            let mut fits = |it: &Candidate| {
                matches!(it, Candidate::Assumed(_)) && self.could(|solver| solver.confirm(it, bound, cause).is_ok())
            };
            let assumed: Vec<_> = candidates.iter().filter(|it| fits(it)).cloned().collect();
            candidates = if assumed.is_empty() { self.winnow(candidates, bound, cause) } else { assumed };
        }
        match candidates.len() {
            0 => Err(Failure::Unimplemented(bound.clone())),
            2.. if !is_settled => Ok(None),
            // Known types can fit two impls only if one is a blanket impl, `impl<T> Trait for T`. The specific one
            // comes first, and wins.
            _ => Ok(candidates.into_iter().next()),
        }
    }

    fn winnow(&mut self, mut candidates: Vec<Candidate>, bound: &TraitRef, cause: Cause) -> Vec<Candidate> {
        self.choices += 1;
        candidates.retain(|candidate| self.could(|solver| solver.confirm(candidate, bound, cause).is_ok()));
        self.choices -= 1;
        candidates
    }

    /// Commits to a candidate, and requires what it needs in turn.
    pub(super) fn confirm(&mut self, candidate: &Candidate, bound: &TraitRef, cause: Cause) -> Attempt<()> {
        match candidate {
            Candidate::Assumed(assumed) => self.match_bound(assumed, bound, cause),
            Candidate::Builtin => self.confirm_builtin(bound, cause).map(drop),
            Candidate::Impl(id) => self.confirm_impl(*id, bound, cause).map(drop),
        }
    }

    /// Returns the impl's arguments.
    pub(super) fn confirm_impl(&mut self, id: DefId, bound: &TraitRef, cause: Cause) -> Attempt<Vec<Ty>> {
        let items = self.items;
        let args = self.table.fresh_args(items.generics(id).identity.len());
        let of = items.impl_header(id)?.of_trait.as_ref().ok_or_else(|| Failure::Unimplemented(bound.clone()))?;
        self.match_bound(&of.substitute(&args), bound, cause)?;
        for predicate in items.predicates(id)? {
            self.push(&predicate.substitute(&args), cause.deeper());
        }
        Ok(args)
    }

    pub(super) fn match_bound(&mut self, given: &TraitRef, wanted: &TraitRef, cause: Cause) -> Attempt<()> {
        let given =
            given.map(|ty| if ty == wanted.self_ty() { ty.clone() } else { self.normalize_for(ty, cause.deeper()) });
        if self.table.unify_all(&given.args, &wanted.args) {
            Ok(())
        } else {
            Err(Failure::Unimplemented(wanted.clone()))
        }
    }

    /// What is known of a `dyn`, an `impl Trait` or an associated type by its declaration.
    pub(super) fn own_bounds(&self, ty: &Ty) -> Vec<Predicate> {
        let items = self.items;
        let declared = match ty.head() {
            Head::Dyn(_) => return items.elaborate(dyn_bounds(items, ty, ty)),
            Head::Projection(item) => items.implied_bounds(item).ok(),
            Head::Opaque(function, index) => {
                items.signature(function).ok().and_then(|it| it.opaque_bounds.get(index as usize))
            }
            _ => return Vec::new(),
        };
        let mut bounds: Vec<_> = declared.into_iter().flatten().map(|bound| bound.substitute(ty.args())).collect();
        // `impl Iterator<Item: Debug>` bounds a type that is made from this one.
        if let (Head::Projection(_), Some(base)) = (ty.head(), ty.args().first()) {
            bounds.extend(self.own_bounds(base).into_iter().filter(|bound| bound.trait_ref().self_ty() == ty));
        }
        items.elaborate(bounds)
    }

    /// The traits that are assumed of a type, whose methods need no import.
    pub fn assumed_traits(&self, ty: &Ty) -> Vec<TraitRef> {
        let own = self.own_bounds(ty);
        let bounds = self.env.iter().chain(&own).filter(|it| matches!(it, Predicate::Implements(_)));
        bounds.map(Predicate::trait_ref).filter(|bound| bound.self_ty() == ty).cloned().collect()
    }
}

/// A quick test that needs no variables for the parameters of `pattern`.
pub fn may_unify(pattern: &Ty, ty: &Ty) -> bool {
    match (pattern.head(), ty.head()) {
        (Head::Param(_) | Head::Projection(_) | Head::Var(_), _) | (_, Head::Var(_)) => true,
        (a, b) => a == b && may_unify_all(pattern.args(), ty.args()),
    }
}

pub(super) fn may_unify_all(patterns: &[Ty], tys: &[Ty]) -> bool {
    patterns.len() == tys.len() && patterns.iter().zip(tys).all(|(pattern, ty)| may_unify(pattern, ty))
}
