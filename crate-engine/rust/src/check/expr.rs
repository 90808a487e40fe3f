//! Sends each kind of expression to its rule, and has the rules for the simplest.

use super::coerce::Merge;
use super::{Checker, Hint};
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Literal, Span};
use crate::traits::VarKind;
use crate::tree::{ExprId, ExprKind};
use crate::types::{FloatTy, Head, IntTy, Ty};

impl Checker<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr, hint: Hint<'_>) -> Checked<ExprId> {
        let hint = hint.map(|ty| self.solver.table.shallow(ty));
        let diverged_before = std::mem::take(&mut self.diverges);
        let id = self.dispatch(expr, hint.as_ref())?;
        let ty = self.solver.table.shallow(&self.body[id].ty);
        self.diverges |= diverged_before || ty.head() == Head::Never;
        Ok(id)
    }

    pub(super) fn coerced(&mut self, expr: &ast::Expr, ty: &Ty) -> Checked<ExprId> {
        let id = self.expr(expr, Some(ty))?;
        self.coerce(id, ty)?;
        Ok(id)
    }

    /// Each arm is one call, which keeps the frame small in a long chain of operators or methods.
    fn dispatch(&mut self, expr: &ast::Expr, hint: Hint<'_>) -> Checked<ExprId> {
        use ast::ExprKind as Syntax;
        let span = expr.span;
        match &expr.kind {
            Syntax::Literal(literal) => self.literal(literal, hint, span),
            Syntax::Path(path) => self.path(path, span),
            Syntax::Unary(op, operand) => self.unary(*op, operand, hint, span),
            Syntax::Binary(op, left, right) => self.binary(*op, left, right, span),
            Syntax::Assign(target, value) => self.assign(target, value, span),
            Syntax::CompoundAssign(op, target, value) => self.compound_assign(*op, target, value, span),
            Syntax::Borrow { mutable, inner } => self.borrow(*mutable, inner, hint, span),
            Syntax::Cast(operand, ty) => self.cast(operand, ty, span),
            Syntax::Call(callee, args) => self.call(callee, args, hint, span),
            Syntax::MethodCall { receiver, method, args } => self.method_call(receiver, method, args, hint, span),
            Syntax::Field(base, name) => self.field(base, name, span),
            Syntax::Index(base, index) => self.index(base, index, span),
            Syntax::Try(operand) => self.try_operator(operand, span),
            Syntax::Tuple(fields) => self.tuple(fields, hint, span),
            Syntax::Array(elements) => self.array(elements, hint, span),
            Syntax::Repeat(element, length) => self.repeat(element, length, hint, span),
            Syntax::Struct { path, fields, base } => self.struct_literal(path, fields, base.as_deref(), hint, span),
            Syntax::Range { start, end, inclusive } => self.range(start.as_deref(), end.as_deref(), *inclusive, span),
            Syntax::Closure(closure) => self.closure(closure, hint, span),
            Syntax::Block(None, block) => self.block(block, hint),
            Syntax::Block(Some(label), block) => self.labelled_block(label, block, hint),
            Syntax::If(condition, then, otherwise) => self.if_else(condition, then, otherwise.as_deref(), hint, span),
            Syntax::Let(pattern, value) => self.let_condition(pattern, value, span),
            Syntax::Match(scrutinee, arms) => self.match_arms(scrutinee, arms, hint, span),
            Syntax::Loop(label, body) => self.endless_loop(label.as_ref(), body, hint, span),
            Syntax::While(label, condition, body) => self.while_loop(label.as_ref(), condition, body, span),
            Syntax::For(label, pattern, iterable, body) => self.for_loop(label.as_ref(), pattern, iterable, body, span),
            Syntax::Break(label, value) => self.break_out(label.as_ref(), value.as_deref(), span),
            Syntax::Continue(label) => self.continue_loop(label.as_ref(), span),
            Syntax::Return(value) => self.return_value(value.as_deref(), span),
            Syntax::Macro(call) => self.macro_call(call, hint),
            Syntax::Underscore => {
                Err(Problem::error(span, "`_` can only be used on the left-hand side of an assignment"))
            }
            Syntax::Unsupported(what) => Err(Problem::unsupported(span, *what)),
        }
    }

    fn macro_call(&mut self, call: &ast::MacroCall, hint: Hint<'_>) -> Checked<ExprId> {
        let expansion = self.items.resolver.expander.expr(&*self.macro_of(call)?, call)?;
        self.expr(&expansion, hint)
    }

    fn literal(&mut self, literal: &Literal, hint: Hint<'_>, span: Span) -> Checked<ExprId> {
        let shared = |ty| Ty::reference(false, ty);
        let (kind, ty) = match literal {
            Literal::Int { value, suffix } => (
                ExprKind::Int(*value),
                self.number(suffix, IntTy::named(suffix).map(Head::Int), VarKind::Int, hint, span)?,
            ),
            Literal::Float { digits, suffix } => {
                let named = FloatTy::named(suffix).map(Head::Float);
                (ExprKind::Float(digits.clone()), self.number(suffix, named, VarKind::Float, hint, span)?)
            }
            Literal::Bool(value) => (ExprKind::Int((*value).into()), Ty::bool()),
            Literal::Char(value) => (ExprKind::Int((*value).into()), Ty::simple(Head::Char)),
            Literal::Byte(value) => (ExprKind::Int((*value).into()), Ty::int(IntTy::U8)),
            Literal::Str(text) => (ExprKind::Str(text.clone()), shared(Ty::simple(Head::Str))),
            Literal::Bytes(bytes) => {
                (ExprKind::Bytes(bytes.clone()), shared(Ty::array(Ty::int(IntTy::U8), bytes.len())))
            }
        };
        Ok(self.add(kind, ty, span))
    }

    fn number(&mut self, suffix: &str, named: Option<Head>, kind: VarKind, hint: Hint<'_>, span: Span) -> Checked<Ty> {
        match (named, hint) {
            (Some(head), _) => Ok(Ty::simple(head)),
            _ if !suffix.is_empty() => Err(Problem::error(span, format!("invalid suffix `{suffix}` for a number"))),
            (_, Some(hint)) if self.number_kind(hint) == Some(kind) => Ok(hint.clone()),
            _ => Ok(self.solver.table.fresh_of(kind)),
        }
    }

    /// Whether the type is an integer or a float, even if its width is still open.
    pub(super) fn number_kind(&mut self, ty: &Ty) -> Option<VarKind> {
        match self.solver.table.shallow(ty).head() {
            Head::Int(_) => Some(VarKind::Int),
            Head::Float(_) => Some(VarKind::Float),
            _ => self.solver.table.open_kind(ty).filter(|&kind| kind != VarKind::Any),
        }
    }

    fn borrow(&mut self, mutable: bool, inner: &ast::Expr, hint: Hint<'_>, span: Span) -> Checked<ExprId> {
        let place = self.expr(inner, hint.and_then(Ty::referent))?;
        Ok(self.add(ExprKind::Borrow { mutable, place }, Ty::reference(mutable, self.ty_of(place)), span))
    }

    fn tuple(&mut self, fields: &[ast::Expr], hint: Hint<'_>, span: Span) -> Checked<ExprId> {
        let hints = hint.filter(|ty| ty.head() == Head::Tuple).map_or(&[][..], Ty::args);
        let mut values = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let value = self.expr(field, hints.get(index))?;
            let wanted = hints.get(index).cloned().unwrap_or_else(|| self.fresh());
            self.try_coerce(value, &wanted)?;
            values.push(value);
        }
        let ty = Ty::new(Head::Tuple, values.iter().map(|&value| self.ty_of(value)).collect::<Vec<_>>());
        Ok(self.add(ExprKind::Record { variant: 0, fields: (0..).zip(values).collect(), base: None }, ty, span))
    }

    fn array(&mut self, elements: &[ast::Expr], hint: Hint<'_>, span: Span) -> Checked<ExprId> {
        let mut merge = self.merge(element_hint(hint));
        let values = elements.iter().map(|element| self.merged(&mut merge, element)).collect::<Checked<Vec<_>>>()?;
        let element = if values.is_empty() {
            Merge::hint(&merge).cloned().unwrap_or_else(|| self.fresh())
        } else {
            self.close(merge)?
        };
        let ty = Ty::array(element, values.len());
        Ok(self.add(ExprKind::Array(values), ty, span))
    }

    fn repeat(&mut self, element: &ast::Expr, length: &ast::Expr, hint: Hint<'_>, span: Span) -> Checked<ExprId> {
        let mut merge = self.merge(element_hint(hint));
        let value = self.merged(&mut merge, element)?;
        let length = self.reading(|scope| scope.const_arg(length))?;
        let ty = Ty::new(Head::Array, [self.close(merge)?, length]);
        Ok(self.add(ExprKind::Repeat(value), ty, span))
    }

    fn range(
        &mut self,
        start: Option<&ast::Expr>,
        end: Option<&ast::Expr>,
        inclusive: bool,
        span: Span,
    ) -> Checked<ExprId> {
        let lang = match (start, end, inclusive) {
            (Some(_), Some(_), false) => Lang::Range,
            (Some(_), Some(_), true) => Lang::RangeInclusive,
            (Some(_), None, _) => Lang::RangeFrom,
            (None, Some(_), false) => Lang::RangeTo,
            (None, Some(_), true) => Lang::RangeToInclusive,
            (None, None, _) => Lang::RangeFull,
        };
        let index = self.fresh();
        let mut values =
            start.into_iter().chain(end).map(|bound| self.coerced(bound, &index)).collect::<Checked<Vec<_>>>()?;
        if lang == Lang::RangeInclusive {
            // A `RangeInclusive` has a third field, which says whether it is exhausted.
            values.push(self.add(ExprKind::Int(0), Ty::bool(), span));
        }
        let ty = self.items.lang.ty(lang, if values.is_empty() { Vec::new() } else { vec![index] });
        Ok(self.add(ExprKind::Record { variant: 0, fields: (0..).zip(values).collect(), base: None }, ty, span))
    }

    /// Whether it is a valid cast is checked at the end, when the operand's type is known.
    fn cast(&mut self, operand: &ast::Expr, ty: &ast::Type, span: Span) -> Checked<ExprId> {
        let ty = self.written(ty)?;
        if !ty.is_scalar() && !self.is_open(&ty) {
            let value = self.coerced(operand, &ty)?;
            // The result is a value, even where the operand is a place.
            return Ok(self.add(ExprKind::Block { label: None, statements: Vec::new(), tail: Some(value) }, ty, span));
        }
        let literal_ty = if ty.head() == Head::Char { Ty::int(IntTy::U8) } else { ty.clone() };
        let value = self.expr(operand, Some(&literal_ty).filter(|_| is_literal(operand)))?;
        Ok(self.add(ExprKind::Cast(value), ty, span))
    }
}

fn element_hint(hint: Hint<'_>) -> Hint<'_> {
    hint.filter(|ty| matches!(ty.head(), Head::Array | Head::Slice)).and_then(|ty| ty.args().first())
}

fn is_literal(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ast::ExprKind::Unary(_, operand) => is_literal(operand),
        kind => matches!(kind, ast::ExprKind::Literal(_)),
    }
}
