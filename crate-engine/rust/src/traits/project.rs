//! Replaces associated types with what they stand for.

use super::select::{Candidate, may_unify_all};
use super::{Attempt, Cause, Obligation, Solver, VarKind};
use crate::problem::Problem;
use crate::syntax::ast::Span;
use crate::types::{DefId, Head, Predicate, TraitRef, Ty};

impl Solver<'_> {
    /// Each associated type becomes its value, or a variable that will take it. Inference unifies only such types.
    pub fn normalize(&mut self, ty: &Ty, span: Span) -> Ty {
        self.normalize_for(ty, Cause::at(span))
    }

    pub(super) fn normalize_for(&mut self, ty: &Ty, cause: Cause) -> Ty {
        if !ty.has_aliases() {
            return ty.clone();
        }
        let ty = ty.map_args(|arg| self.normalize_for(arg, cause));
        let Head::Projection(item) = ty.head() else { return ty };
        let Some(trait_id) = self.items.defs.trait_of(item) else { return ty };
        let of = TraitRef::new(trait_id, ty.args()).map(|arg| self.table.resolve(arg));
        let value = self.table.fresh();
        let predicate = Predicate::Projects { of, item, value: value.clone() };
        // A failure is met again, and reported, when the obligation is solved.
        if !matches!(self.step(&predicate, cause), Ok(super::Step::Done)) {
            self.pending.push(Obligation { predicate, cause, is_stalled: false });
        }
        self.table.shallow(&value)
    }

    /// `<of>::item`, or `None` while it waits for inference.
    pub(super) fn project(&mut self, of: &TraitRef, item: DefId, cause: Cause) -> Attempt<Option<Ty>> {
        if self.table.open_kind(of.self_ty()) == Some(VarKind::Any) {
            return Ok(None);
        }
        let items = self.items;
        let value = match self.select(of, cause)? {
            None => return Ok(None),
            Some(Candidate::Assumed(assumed)) => {
                self.match_bound(&assumed, of, cause)?;
                let of = of.map(|ty| self.table.resolve(ty));
                match self.assumed_value(&of, item, cause) {
                    Some(value) => value,
                    None => return Ok(Some(Ty::new(Head::Projection(item), &of.args[..]))),
                }
            }
            Some(Candidate::Builtin) => return self.confirm_builtin(of, cause),
            Some(Candidate::Impl(id)) => {
                let name = &items.def(item).name;
                let lacking = || Problem::unsupported(cause.span, format!("the associated type `{name}`"));
                let value = items.type_of(items.defs.type_member(id, name).ok_or_else(lacking)?)?;
                value.substitute(&self.confirm_impl(id, of, cause)?)
            }
        };
        Ok(Some(self.normalize_for(&value, cause.deeper())))
    }

    fn assumed_value(&mut self, of: &TraitRef, item: DefId, cause: Cause) -> Option<Ty> {
        let own = self.own_bounds(of.self_ty());
        let values = self.env.iter().chain(&own).filter_map(|assumption| match assumption {
            Predicate::Projects { of: assumed, item: named, value } if *named == item => Some((assumed, value)),
            _ => None,
        });
        let is_circular = |value: &Ty| value.head() == Head::Projection(item) && value.args() == &of.args[..];
        let values = values.filter(|(assumed, value)| may_unify_all(&assumed.args, &of.args) && !is_circular(value));
        let values: Vec<_> = values.map(|(assumed, value)| (assumed.clone(), value.clone())).collect();
        let mut fits =
            |assumed: &TraitRef| assumed == of || self.could(|it| it.match_bound(assumed, of, cause).is_ok());
        values.into_iter().find(|(assumed, _)| fits(assumed)).map(|(_, value)| value)
    }
}
