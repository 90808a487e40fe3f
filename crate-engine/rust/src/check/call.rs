//! Calls, and their arguments.

use super::{Checker, Hint};
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Span};
use crate::traits::FnSignature;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Head, TraitRef, Ty};

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: &ast::Expr,
        args: &[ast::Expr],
        hint: Hint<'_>,
        span: Span,
    ) -> Checked<ExprId> {
        let callee = self.expr(callee, None)?;
        let signature = self.callable(callee, args.len())?;
        self.apply(callee, &signature, None, args, hint, span)
    }

    /// Dereferences the callee until it can be called.
    fn callable(&mut self, callee: ExprId, arity: usize) -> Checked<FnSignature> {
        let (steps, span) = (self.deref_steps(callee)?, self.body[callee].span);
        for (count, ty) in steps.iter().enumerate() {
            let signature = match ty.head() {
                Head::Param(_) | Head::Dyn(_) | Head::Opaque(..) | Head::Projection(_) | Head::Var(_) => {
                    let params = self.solver.table.fresh_args(arity);
                    let bound = [ty.clone(), Ty::new(Head::Tuple, params.clone())];
                    let is_callable =
                        self.solver.may_hold(&TraitRef::new(self.items.lang.id(Lang::FnOnce), bound.clone()));
                    is_callable
                        .then(|| FnSignature { params, output: self.projected(Lang::FnOnce, "Output", &bound, span) })
                }
                _ => self.solver.signature_of(ty, span)?,
            };
            if let Some(signature) = signature {
                self.dereference(callee, &steps[1..=count]);
                return Ok(signature);
            }
        }
        let is_certain = steps.iter().all(|ty| self.solver.is_ordinary(ty));
        let message = format!("`{}` cannot be called with {}", self.solver.show(&steps[0]), arguments(arity));
        Err(Problem::error_if(is_certain, span, message))
    }

    /// Checks the arguments that follow the `receiver`, if there is one.
    pub(super) fn apply(
        &mut self,
        callee: ExprId,
        signature: &FnSignature,
        receiver: Option<ExprId>,
        args: &[ast::Expr],
        hint: Hint<'_>,
        span: Span,
    ) -> Checked<ExprId> {
        let params = &signature.params[usize::from(receiver.is_some())..];
        if params.len() != args.len() {
            let message = format!("this function takes {} but was given {}", arguments(params.len()), args.len());
            return Err(Problem::error(self.body[callee].span, message));
        }
        let hints = self.hints_for(params, &signature.output, hint);
        let mut values = vec![ExprId::default(); args.len()];
        // Closures go last, so that the other arguments have said what their parameters are.
        for closures in [false, true] {
            for (index, arg) in args.iter().enumerate() {
                if matches!(arg.kind, ast::ExprKind::Closure(_)) == closures {
                    self.solver.solve()?;
                    values[index] = self.argument(arg, &params[index], &hints[index])?;
                }
            }
        }
        let values = receiver.into_iter().chain(values).collect();
        Ok(self.add(ExprKind::Call(callee, values), signature.output.clone(), span))
    }

    /// Hints for the arguments, from the type that the context expects of the result. In `let f: Option<&[u8]> =
    /// Some(&[1])`, the argument gets the hint `&[u8]`.
    pub(super) fn hints_for(&mut self, params: &[Ty], output: &Ty, hint: Hint<'_>) -> Vec<Ty> {
        let Some(hint) = self.firm(hint).filter(|_| params.iter().any(Ty::has_vars)) else { return params.to_vec() };
        self.solver.probe(|solver| {
            solver.table.unify(output, &hint);
            params.iter().map(|param| solver.table.resolve(param)).collect()
        })
    }

    pub(super) fn argument(&mut self, arg: &ast::Expr, param: &Ty, hint: &Ty) -> Checked<ExprId> {
        let value = self.expr(arg, Some(hint))?;
        let (from, span) = (self.solver.table.shallow(&self.ty_of(value)), self.body[value].span);
        if let Some(hint) = self.firm(Some(hint)).filter(|hint| self.may_be_coerced(&from) && hint != param) {
            self.try_coerce(value, &hint)?;
        }
        // rustc blames a bound that an argument fails on the argument.
        let is_generic = self.is_open(param);
        self.coerce(value, param)?;
        if is_generic {
            self.solver.solve().map_err(|problem| Box::new(Problem { span, ..*problem }))?;
        }
        Ok(value)
    }
}

fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}
