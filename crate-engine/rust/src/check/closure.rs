//! Closures. What they capture is left to the lowering.

use super::{Checker, Hint};
use crate::items::dyn_bounds;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Span};
use crate::tree::{Closure, ExprId, ExprKind, LocalId};
use crate::types::{Head, Predicate, Ty};

impl Checker<'_> {
    pub(super) fn closure(&mut self, syntax: &ast::Closure, hint: Hint<'_>, span: Span) -> Checked<ExprId> {
        let (expected_params, expected_output) = self.expected_signature(hint)?;
        let params = expected_params.unwrap_or_else(|| self.solver.table.fresh_args(syntax.params.len()));
        if params.len() != syntax.params.len() {
            let message =
                format!("closure is expected to take {} arguments, but it takes {}", params.len(), syntax.params.len());
            return Err(Problem::error(span, message));
        }
        let written_output = syntax.output.as_ref().map(|ty| self.written(ty)).transpose()?;
        let output = written_output.or(expected_output).unwrap_or_else(|| self.fresh());

        let (outer_scope, first_local) = (self.scope.len(), LocalId(self.body.locals.len() as u32));
        let mut patterns = Vec::new();
        for ((pattern, written), ty) in syntax.params.iter().zip(&params) {
            if let Some(written) = written {
                let declared = self.written(written)?;
                self.unify(ty, &declared, written.span)?;
            }
            patterns.push(self.declare(pattern, ty)?);
        }
        let outer = (self.returns.replace(output.clone()), std::mem::take(&mut self.targets), self.diverges);
        let value = self.coerced(&syntax.body, &output)?;
        (self.returns, self.targets, self.diverges) = outer;
        self.scope.truncate(outer_scope);

        let head = Head::Closure(self.owner, self.body.closures.len() as u32);
        let locals = first_local..LocalId(self.body.locals.len() as u32);
        self.body.closures.push(Closure { is_move: syntax.is_move, params: patterns, value, locals });
        let args: Vec<_> = self.args.iter().cloned().chain([Ty::fn_pointer(&params, &output)]).collect();
        Ok(self.add(ExprKind::Closure, Ty::new(head, args), span))
    }

    /// The parameters and the result that the context asks for.
    fn expected_signature(&mut self, hint: Hint<'_>) -> Checked<(Option<Vec<Ty>>, Option<Ty>)> {
        let Some(hint) = hint.map(|hint| self.shallow(hint)).transpose()? else { return Ok((None, None)) };
        let mut bounds: Vec<Predicate> = match (hint.head(), hint.args().split_last()) {
            (Head::FnPointer, Some((output, params))) => return Ok((Some(params.to_vec()), Some(output.clone()))),
            (Head::Dyn(_), _) => dyn_bounds(self.items, &hint, &hint),
            _ => self.solver.waiting().map(|(predicate, _)| predicate.clone()).collect(),
        };
        bounds.retain(|bound| self.solver.table.shallow(bound.trait_ref().self_ty()) == hint);
        let (mut params, mut output) = (None, None);
        for bound in self.items.elaborate(bounds) {
            let of = bound.trait_ref();
            if self.items.lang.is_fn_trait(of.id) {
                let tuple = self.solver.table.shallow(&of.args[1]);
                params = params.or((tuple.head() == Head::Tuple).then(|| tuple.args().to_vec()));
                if let Predicate::Projects { value, .. } = bound {
                    output = Some(value);
                }
            }
        }
        Ok((params, output))
    }
}
