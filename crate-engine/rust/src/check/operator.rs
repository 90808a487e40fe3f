//! Operators and assignment.

use super::{Checker, Hint};
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, BinaryOp, Ident, PatternKind, Span, UnaryOp};
use crate::traits::VarKind;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Head, Ty};

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, hint: Hint<'_>, span: Span) -> Checked<ExprId> {
        let (lang, node): (_, fn(ExprId) -> ExprKind) = match op {
            UnaryOp::Deref => return self.explicit_deref(operand, span),
            UnaryOp::Not => (Lang::Not, ExprKind::Not),
            UnaryOp::Neg => (Lang::Neg, ExprKind::Neg),
        };
        let is_literal = matches!(operand.kind, ast::ExprKind::Literal(_));
        let value = self.expr(operand, hint)?;
        let ty = self.shallow(&self.ty_of(value))?;
        let output = match (op, self.number_kind(&ty)) {
            (UnaryOp::Neg, Some(VarKind::Int)) => {
                self.require(lang, std::slice::from_ref(&ty), span);
                ty
            }
            (UnaryOp::Neg, Some(_)) | (UnaryOp::Not, Some(VarKind::Int)) => ty,
            (UnaryOp::Not, _) if ty.head() == Head::Bool => ty,
            _ => self.projected(lang, "Output", &[ty], span),
        };
        let kind = match &self.body[value].kind {
            ExprKind::Int(magnitude) if is_literal && op == UnaryOp::Neg => ExprKind::Int(magnitude.wrapping_neg()),
            ExprKind::Float(digits) if is_literal && op == UnaryOp::Neg => ExprKind::Float(format!("-{digits}").into()),
            _ => return Ok(self.add(node(value), output, span)),
        };
        let literal = &mut self.body.exprs[value.0 as usize];
        (literal.kind, literal.span) = (kind, span);
        Ok(value)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &ast::Expr, right: &ast::Expr, span: Span) -> Checked<ExprId> {
        let Some((lang, _)) = Lang::of_operator(op) else {
            let left = self.coerced(left, &Ty::bool())?;
            let diverges = self.diverges;
            let right = self.coerced(right, &Ty::bool())?;
            self.diverges = diverges;
            return Ok(self.add(ExprKind::Binary(op, left, right), Ty::bool(), span));
        };
        let left_ty = self.fresh();
        let left = self.coerced(left, &left_ty)?;
        let (right, primitive) = self.operands(op, lang, left, right, span)?;
        let ty = match (lang, primitive) {
            (Lang::PartialEq | Lang::PartialOrd, _) => Ty::bool(),
            (_, Some(primitive)) => primitive,
            (_, None) => self.projected(lang, "Output", &[left_ty, self.ty_of(right)], span),
        };
        Ok(self.add(ExprKind::Binary(op, left, right), ty, span))
    }

    pub(super) fn compound_assign(
        &mut self,
        op: BinaryOp,
        target: &ast::Expr,
        value: &ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let (lang, _) = Lang::of_assignment(op).ok_or_else(|| Problem::unsupported(span, "this operator"))?;
        let target = self.assigned_place(target)?;
        let (value, _) = self.operands(op, lang, target, value, span)?;
        Ok(self.add(ExprKind::CompoundAssign(op, target, value), Ty::unit(), span))
    }

    /// Checks the right operand. If both are numbers, or references to numbers, also returns the left one's type.
    fn operands(
        &mut self,
        op: BinaryOp,
        lang: Lang,
        left: ExprId,
        right: &ast::Expr,
        span: Span,
    ) -> Checked<(ExprId, Option<Ty>)> {
        let left_ty = self.shallow(&self.ty_of(left))?;
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        let is_number = self.number_kind(&left_ty).is_some();
        let right_ty = self.fresh();
        let bound = [left_ty.clone(), right_ty.clone()];
        // Any other type may have a single impl, whose argument the right operand must be coerced to.
        if !is_number {
            self.require(lang, &bound, span);
            self.solver.solve()?;
        }
        let right = self.expr(right, Some(if is_number && !is_shift { &left_ty } else { &right_ty }))?;
        self.coerce(right, &right_ty)?;
        let right_ty = self.shallow(&right_ty)?;
        let [a, b] = [&left_ty, &right_ty].map(Ty::without_shared_refs);
        let kinds = self.number_kind(a).zip(self.number_kind(b));
        let is_bitwise = is_shift || matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor);
        let is_builtin = right_ty.referent().is_none()
            && kinds.is_some_and(|kinds| !is_bitwise || kinds == (VarKind::Int, VarKind::Int));
        if is_number && !is_builtin {
            self.require(lang, &bound, span);
        }
        if kinds.is_some() && !is_shift {
            self.unify(a, b, self.body[right].span)?;
        }
        Ok((right, kinds.map(|_| a.clone())))
    }

    fn assigned_place(&mut self, target: &ast::Expr) -> Checked<ExprId> {
        let place = self.expr(target, None)?;
        match &self.body[place].kind {
            kind if kind.is_place() => Ok(place),
            _ => Err(Problem::error(target.span, "invalid left-hand side of assignment")),
        }
    }

    pub(super) fn assign(&mut self, target: &ast::Expr, value: &ast::Expr, span: Span) -> Checked<ExprId> {
        let mut assignments = Vec::new();
        let pattern = assignee(target, &mut assignments);
        if !matches!(pattern.kind, PatternKind::Ident { .. }) {
            let binding = ast::Let { pattern, ty: None, value: Some(value.clone()), otherwise: None };
            assignments.insert(0, ast::Statement::Let(Box::new(binding)));
            return self.block(&ast::Block { statements: assignments, tail: None, item_scope: None, span }, None);
        }
        let place = self.assigned_place(target)?;
        let value = self.coerced(value, &self.ty_of(place))?;
        Ok(self.add(ExprKind::Assign(place, value), Ty::unit(), span))
    }
}

/// Reads `(a, b) = value` as `let (x, y) = value; a = x; b = y;`, with names that no source can spell.
fn assignee(target: &ast::Expr, assignments: &mut Vec<ast::Statement>) -> ast::Pattern {
    use ast::ExprKind as Syntax;
    let span = target.span;
    let mut all = |parts: &[ast::Expr]| parts.iter().map(|part| assignee(part, assignments)).collect();
    let kind = match &target.kind {
        Syntax::Underscore => PatternKind::Wild,
        Syntax::Range { start: None, end: None, .. } => PatternKind::Rest,
        Syntax::Tuple(parts) => PatternKind::Tuple(all(parts)),
        Syntax::Array(parts) => PatternKind::Slice(all(parts)),
        Syntax::Call(callee, parts) if let Syntax::Path(path) = &callee.kind => {
            PatternKind::TupleStruct(path.clone(), all(parts))
        }
        Syntax::Struct { path, fields, .. } => {
            let fields = fields.iter().map(|(name, part)| (name.clone(), assignee(part, assignments))).collect();
            PatternKind::Struct { path: path.clone(), fields, has_rest: true }
        }
        _ => {
            let name =
                Ident { name: format!("assigned {}", assignments.len()).into(), span, mark: ast::Mark::default() };
            let segment = ast::Segment { ident: name.clone(), args: Vec::new(), bindings: Vec::new() };
            let path = ast::QualifiedPath {
                qualifier: None,
                path: ast::Path { global: false, segments: vec![segment], span },
            };
            let value = ast::Expr { kind: Syntax::Path(path), span };
            let expr = ast::Expr { kind: Syntax::Assign(Box::new(target.clone()), Box::new(value)), span };
            assignments.push(ast::Statement::Expr { expr, semicolon: true });
            PatternKind::Ident { name, by_ref: false, mutable: false, sub: None }
        }
    };
    ast::Pattern { kind, span }
}
