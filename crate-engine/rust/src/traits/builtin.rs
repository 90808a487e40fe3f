//! The impls that no library can write: those of closures and functions.

use super::{Attempt, Cause, Failure, Solver};
use crate::items::Lang;
use crate::problem::Checked;
use crate::syntax::ast::Span;
use crate::types::{Head, Predicate, TraitRef, Ty, substitute_all};

pub struct FnSignature {
    pub params: Vec<Ty>,
    pub output: Ty,
}

impl Solver<'_> {
    pub(super) fn is_builtin(&self, bound: &TraitRef) -> bool {
        let (items, subject) = (self.items, bound.self_ty());
        let is_function =
            matches!(subject.head(), Head::FnItem(_) | Head::Constructor(..) | Head::FnPointer | Head::Closure(..));
        match items.lang.is_fn_trait(bound.id) {
            true => is_function || self.callable_behind(subject).is_some(),
            false => is_function && items.lang.is_any(bound.id, &[Lang::Clone, Lang::Copy]),
        }
    }

    fn callable_behind<'t>(&self, pointer: &'t Ty) -> Option<&'t Ty> {
        pointer.referent().or_else(|| self.items.lang.args_of(pointer, Lang::Box)?.first())
    }

    /// For a function trait, returns the `Output`.
    pub(super) fn confirm_builtin(&mut self, bound: &TraitRef, cause: Cause) -> Attempt<Option<Ty>> {
        let ([subject, wanted], true) = (&bound.args[..], self.items.lang.is_fn_trait(bound.id)) else {
            return Ok(None);
        };
        if let Some(inner) = self.callable_behind(subject) {
            let args = [inner.clone(), wanted.clone()];
            self.push(&Predicate::Implements(TraitRef::new(bound.id, args.clone())), cause.deeper());
            let output = self.items.defs.type_member(self.items.lang.id(Lang::FnOnce), "Output");
            return Ok(
                output.map(|output| self.normalize_for(&Ty::new(Head::Projection(output), args), cause.deeper()))
            );
        }
        let signature = self.signature_of(subject, cause.span)?.ok_or_else(|| Failure::Unimplemented(bound.clone()))?;
        let params = Ty::new(Head::Tuple, signature.params);
        match self.table.unify(wanted, &params) {
            true => Ok(Some(signature.output)),
            false => Err(Failure::Mismatch { expected: wanted.clone(), found: params }),
        }
    }

    /// The signature of a function, a constructor, a function pointer or a closure.
    pub fn signature_of(&mut self, callee: &Ty, span: Span) -> Checked<Option<FnSignature>> {
        let items = self.items;
        let (params, output) = match (callee.head(), callee.args().split_last()) {
            (Head::FnItem(id), _) => {
                let signature = items.signature(id)?;
                (substitute_all(&signature.params, callee.args()), signature.output.substitute(callee.args()))
            }
            (Head::Constructor(adt, variant), _) => {
                let output = Ty::new(Head::Adt(adt), callee.args());
                (items.field_types(&output, variant as usize)?, output)
            }
            (Head::FnPointer, Some((output, params))) => {
                return Ok(Some(FnSignature { params: params.to_vec(), output: output.clone() }));
            }
            (Head::Closure(..), Some((pointer, _))) => return self.signature_of(pointer, span),
            _ => return Ok(None),
        };
        let params = params.iter().map(|param| self.normalize(param, span)).collect();
        Ok(Some(FnSignature { params, output: self.normalize(&output, span) }))
    }
}
