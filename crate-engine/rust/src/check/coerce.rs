//! The conversions that Rust makes without being asked.

use super::{Checker, Hint};
use crate::items::dyn_bounds;
use crate::problem::Checked;
use crate::syntax::ast::{self, Span};
use crate::tree::{Coercion, ExprId, ExprKind};
use crate::types::{Head, Predicate, Ty};

/// Brings the branches of an `if`, a `match`, a loop or an array to one type.
pub(super) struct Merge {
    hint: Option<Ty>,
    ty: Option<Ty>,
    values: Vec<ExprId>,
    diverging: Vec<ExprId>,
}

impl Merge {
    pub fn hint(&self) -> Hint<'_> {
        self.hint.as_ref()
    }
}

impl Checker<'_> {
    pub(super) fn coerce(&mut self, id: ExprId, to: &Ty) -> Checked<()> {
        if self.try_coerce(id, to)? {
            return Ok(());
        }
        Err(self.solver.mismatch(to, &self.ty_of(id), self.value_span(id)))
    }

    /// Where an expression's value comes from.
    fn value_span(&self, id: ExprId) -> Span {
        match &self.body[id].kind {
            ExprKind::Block { tail: Some(value), .. } | ExprKind::If(_, value, Some(_)) => self.value_span(*value),
            ExprKind::Match(_, arms) if let Some(first) = arms.first() => self.value_span(first.value),
            _ => self.body[id].span,
        }
    }

    /// If it cannot be done, nothing changes.
    pub(super) fn try_coerce(&mut self, id: ExprId, to: &Ty) -> Checked<bool> {
        let (from, span) = (self.shallow(&self.ty_of(id))?, self.body[id].span);
        // Solving bounds is slow, so it is done here only if the value might be coerced, when the target's type
        // matters.
        let to = if self.may_be_coerced(&from) { self.shallow(to)? } else { self.solver.table.shallow(to) };
        match (from.head(), to.head()) {
            (Head::Never, Head::Never) => Ok(true),
            (Head::Never, _) => {
                if self.is_open(&to) {
                    self.diverging_vars.push(to.clone());
                }
                self.wrap(id, |inner| ExprKind::Coerce(Coercion::Never, inner), to);
                Ok(true)
            }
            (Head::Ref, Head::Ref) | (Head::RefMut, Head::Ref | Head::RefMut) => {
                Ok(self.try_unsize(id, &from, &to)? || self.try_reborrow(id, &from, &to)?)
            }
            (a, b) if a == b && self.items.lang.pointee(&from).is_some() => {
                Ok(self.try_unsize(id, &from, &to)? || self.solver.table.unify(&from, &to))
            }
            (_, Head::FnPointer) if is_function(&from) => {
                let fits = self.pointer_to(&from, span)?.is_some_and(|pointer| self.solver.table.unify(&pointer, &to));
                if fits {
                    self.wrap(id, |inner| ExprKind::Coerce(Coercion::FnPointer, inner), to);
                }
                Ok(fits)
            }
            _ => Ok(self.solver.table.unify(&from, &to)),
        }
    }

    /// `!` aside, only pointers and functions coerce to another type.
    pub(super) fn may_be_coerced(&self, ty: &Ty) -> bool {
        self.is_pointer(ty) || is_function(ty)
    }

    fn is_pointer(&self, ty: &Ty) -> bool {
        ty.referent().or(self.items.lang.pointee(ty)).is_some()
    }

    fn pointer_to(&mut self, function: &Ty, span: Span) -> Checked<Option<Ty>> {
        Ok(self
            .solver
            .signature_of(function, span)?
            .map(|signature| Ty::fn_pointer(&signature.params, &signature.output)))
    }

    /// From a pointer to an array or to any type, to one to a slice or to `dyn`.
    fn try_unsize(&mut self, id: ExprId, from: &Ty, to: &Ty) -> Checked<bool> {
        let target = self.shallow(&to.args()[0])?;
        if !matches!(target.head(), Head::Slice | Head::Dyn(_)) {
            return Ok(false);
        }
        let (source, span) = (self.shallow(&from.args()[0])?, self.body[id].span);
        let coercion = match (source.head(), target.head()) {
            (Head::Array, Head::Slice) if self.solver.table.unify(&source.args()[0], &target.args()[0]) => {
                Coercion::Slice
            }
            (a, b @ Head::Dyn(_)) if a != b && !self.is_open(&source) => {
                let bounds = dyn_bounds(self.items, &target, &source);
                let is_pointer = self.is_pointer(&source);
                let fails = |bound: &Predicate| is_pointer && !self.solver.may_hold(bound.trait_ref());
                if bounds.first().is_some_and(fails) {
                    return Ok(false);
                }
                bounds.iter().for_each(|bound| self.solver.require(bound, span));
                Coercion::Dyn
            }
            _ => return Ok(false),
        };
        if from.head() == Head::RefMut {
            self.dereference(id, std::slice::from_ref(&source));
            self.take_reference(id, to.head() == Head::RefMut);
        }
        self.wrap(id, |inner| ExprKind::Coerce(coercion, inner), to.clone());
        Ok(true)
    }

    /// `&*value`, with as many `*` as it takes.
    fn try_reborrow(&mut self, id: ExprId, from: &Ty, to: &Ty) -> Checked<bool> {
        let mut steps = vec![from.args()[0].clone()];
        while !self.solver.table.unify(&steps[steps.len() - 1], &to.args()[0]) {
            if !self.step_further(&mut steps, self.body[id].span)? {
                return Ok(false);
            }
        }
        if steps.len() > 1 || from.head() == Head::RefMut {
            self.dereference(id, &steps);
            self.take_reference(id, to.head() == Head::RefMut);
        }
        Ok(true)
    }

    pub(super) fn take_reference(&mut self, id: ExprId, mutable: bool) {
        self.wrap(id, |place| ExprKind::Borrow { mutable, place }, Ty::reference(mutable, self.ty_of(id)));
    }

    /// The hint, if values can be coerced to it. An unknown type is no use, and neither is an unsized one: in `let all:
    /// &[u8] = &[1, 2]` the hint for the array is `[u8]`.
    pub(super) fn firm(&mut self, hint: Hint<'_>) -> Option<Ty> {
        Some(self.solver.table.shallow(hint?)).filter(|ty| !ty.is_unsized() && !self.is_open(ty))
    }

    pub(super) fn merge(&mut self, hint: Hint<'_>) -> Merge {
        Merge { hint: self.firm(hint), ty: None, values: Vec::new(), diverging: Vec::new() }
    }

    pub(super) fn merged(&mut self, merge: &mut Merge, expr: &ast::Expr) -> Checked<ExprId> {
        let id = self.expr(expr, merge.hint())?;
        self.join(merge, id)?;
        Ok(id)
    }

    pub(super) fn join(&mut self, merge: &mut Merge, id: ExprId) -> Checked<()> {
        let own = self.solver.table.shallow(&self.ty_of(id));
        if own.head() == Head::Never {
            merge.diverging.push(id);
            return Ok(());
        }
        merge.ty = Some(match (merge.ty.take(), &merge.hint) {
            (None, Some(hint)) if self.try_coerce(id, hint)? => hint.clone(),
            (None, _) => own,
            (Some(ty), _) if self.try_coerce(id, &ty)? => ty,
            (Some(ty), hint) => {
                // The earlier branches may coerce to this one, or all of them to a function pointer.
                let wider = self.pointer_to(&own, self.body[id].span)?.unwrap_or(own.clone());
                let follows_hint = hint.as_ref() == Some(&ty);
                for &value in merge.values.iter().chain([&id]) {
                    if follows_hint || !self.try_coerce(value, &wider)? {
                        return Err(match hint.as_ref().filter(|_| !follows_hint) {
                            Some(hint) => self.solver.mismatch(hint, &ty, self.value_span(value)),
                            None => self.solver.mismatch(&ty, &own, self.value_span(id)),
                        });
                    }
                }
                wider
            }
        });
        merge.values.push(id);
        Ok(())
    }

    pub(super) fn close(&mut self, merge: Merge) -> Checked<Ty> {
        let ty = merge.ty.unwrap_or_else(Ty::never);
        merge.diverging.into_iter().try_for_each(|id| self.coerce(id, &ty))?;
        Ok(ty)
    }
}

fn is_function(ty: &Ty) -> bool {
    matches!(ty.head(), Head::FnItem(_) | Head::Constructor(..) | Head::Closure(..))
}
