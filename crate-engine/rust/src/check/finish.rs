//! Settles what inference left open, and writes the final types into the tree.

use super::{Checker, known, uninferred};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::Span;
use crate::traits::{Solver, VarKind};
use crate::tree::{Body, Expr, ExprId, ExprKind};
use crate::types::{FloatTy, Head, IntTy, Ty};

impl Checker<'_> {
    pub(super) fn finish(mut self) -> Checked<Body> {
        self.solver.solve()?;
        self.fall_back()?;
        let ids = (0..self.body.exprs.len() as u32).map(ExprId);
        ids.clone().try_for_each(|id| self.check_cast(id))?;
        self.solver.solve()?;

        let (body, solver) = (&mut self.body, &mut self.solver);
        for Expr { kind, ty, span } in &mut body.exprs {
            *ty = settle(solver, ty, *span)?;
            match kind {
                ExprKind::Const(_, args) => {
                    *args = args.iter().map(|arg| settle(solver, arg, *span)).collect::<Checked<_>>()?
                }
                ExprKind::For { iterator: ty, .. } | ExprKind::Try { returns: ty, .. } => {
                    *ty = settle(solver, ty, *span)?
                }
                _ => {}
            }
        }
        let span = self.items.def(self.owner).span;
        let locals = body.locals.iter_mut().map(|local| (&mut local.ty, local.span));
        for (ty, span) in locals.chain(body.hidden_types.iter_mut().map(|ty| (ty, span))) {
            *ty = settle(solver, ty, span)?;
        }
        // A field that is not looked at may have a type that Rehearsal lacks.
        body.patterns.iter_mut().for_each(|pattern| pattern.ty = solver.table.resolve(&pattern.ty));
        Ok(self.body)
    }

    /// A literal that nothing constrains is an `i32` or an `f64`.
    fn fall_back(&mut self) -> Checked<()> {
        let table = &mut self.solver.table;
        for var in (0..table.var_count()).map(|index| Ty::simple(Head::Var(index))) {
            match table.open_kind(&var) {
                Some(VarKind::Int) => table.unify(&var, &Ty::int(IntTy::I32)),
                Some(VarKind::Float) => table.unify(&var, &Ty::simple(Head::Float(FloatTy::F64))),
                _ => continue,
            };
        }
        self.solver.solve()?;
        let diverging = if self.items.defs.config_of(self.module).edition >= 2024 { Ty::never() } else { Ty::unit() };
        for var in std::mem::take(&mut self.diverging_vars) {
            if self.is_open(&var) {
                self.solver.table.unify(&var, &diverging);
            }
        }
        self.solver.solve()
    }

    fn check_cast(&mut self, id: ExprId) -> Checked<()> {
        let Expr { kind: ExprKind::Cast(operand), span, .. } = self.body[id] else { return Ok(()) };
        let (from, to) = (self.shallow(&self.ty_of(operand))?, self.shallow(&self.ty_of(id))?);
        known(&from, span)?;
        let is_valid = match (from.head(), to.head()) {
            (Head::Int(_) | Head::Float(_), Head::Int(_) | Head::Float(_)) => true,
            (Head::Bool | Head::Char, Head::Int(_)) | (Head::Int(IntTy::U8), Head::Char) => true,
            (Head::Adt(adt), Head::Int(_)) => {
                self.items.defs.is_enum(adt)
                    && self.items.defs.variants(adt).iter().all(|variant| variant.fields.is_empty())
            }
            _ => false,
        };
        if is_valid {
            return Ok(());
        }
        if self.try_coerce(operand, &to)? {
            self.body.exprs[id.0 as usize].kind =
                ExprKind::Block { label: None, statements: Vec::new(), tail: Some(operand) };
            return Ok(());
        }
        let is_certain =
            self.solver.is_ordinary(&from) && !matches!(from.head(), Head::FnItem(_) | Head::Constructor(..));
        let (from, to) = (self.solver.show(&from), self.solver.show(&to));
        Err(Problem::error_if(is_certain, span, format!("casting `{from}` as `{to}` is invalid")))
    }
}

fn settle(solver: &mut Solver<'_>, ty: &Ty, span: Span) -> Checked<Ty> {
    let ty = solver.table.resolve(ty);
    known(&ty, span)?;
    if ty.has_vars() { Err(uninferred(span)) } else { Ok(ty) }
}
