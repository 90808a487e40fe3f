//! Blocks, branches, loops and the ways out of them.

use super::coerce::Merge;
use super::{Checker, Hint};
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Ident, Span};
use crate::tree::{Arm, ExprId, ExprKind, Label, Statement};
use crate::types::{Head, Ty};

/// What a `break` can leave.
pub(super) struct Target {
    label: Label,
    name: Option<Ident>,
    is_loop: bool,
    values: Merge,
    is_left: bool,
}

impl Checker<'_> {
    pub(super) fn block(&mut self, block: &ast::Block, hint: Hint<'_>) -> Checked<ExprId> {
        let (outer_module, outer_scope) = (self.module, self.scope.len());
        if let Some(&module) = block.item_scope.and_then(|index| self.items.def(self.owner).scopes.get(index)) {
            self.module = module;
        }
        let diverged_before = std::mem::take(&mut self.diverges);
        let mut statements = Vec::new();
        block.statements.iter().try_for_each(|statement| self.statement(statement, &mut statements))?;
        let tail = block.tail.as_ref().map(|tail| self.expr(tail, hint)).transpose()?;
        let ty = match tail {
            Some(tail) => {
                if let Some(wanted) = self.firm(hint).filter(|_| self.body[tail].ty.head() != Head::Never) {
                    self.try_coerce(tail, &wanted)?;
                }
                self.ty_of(tail)
            }
            None if self.diverges => Ty::never(),
            None => Ty::unit(),
        };
        self.diverges |= diverged_before;
        self.module = outer_module;
        self.scope.truncate(outer_scope);
        Ok(self.add(ExprKind::Block { label: None, statements, tail }, ty, block.span))
    }

    fn statement(&mut self, statement: &ast::Statement, out: &mut Vec<Statement>) -> Checked<()> {
        match statement {
            ast::Statement::Let(syntax) => out.push(self.let_statement(syntax)?),
            ast::Statement::Expr { expr, semicolon } => self.expr_statement(expr, *semicolon, out)?,
        }
        Ok(())
    }

    fn expr_statement(&mut self, expr: &ast::Expr, semicolon: bool, out: &mut Vec<Statement>) -> Checked<()> {
        if let ast::ExprKind::Macro(call) = &expr.kind {
            let expansion = self.items.resolver.expander.statements(&*self.macro_of(call)?, call)?;
            expansion.statements.iter().try_for_each(|statement| self.statement(statement, out))?;
            return expansion.tail.iter().try_for_each(|tail| self.expr_statement(tail, semicolon, out));
        }
        out.push(Statement::Expr(if semicolon { self.expr(expr, None)? } else { self.coerced(expr, &Ty::unit())? }));
        Ok(())
    }

    fn let_statement(&mut self, syntax: &ast::Let) -> Checked<Statement> {
        let written = syntax.ty.as_ref().map(|ty| self.written(ty)).transpose()?;
        let ty = written.unwrap_or_else(|| self.fresh());
        let value = syntax.value.as_ref().map(|value| self.coerced(value, &ty)).transpose()?;
        let diverges = self.diverges;
        let otherwise = syntax.otherwise.as_ref().map(|block| self.coerced(block, &Ty::never())).transpose()?;
        self.diverges = diverges;
        Ok(Statement::Let { pattern: self.declare(&syntax.pattern, &ty)?, value, otherwise })
    }

    pub(super) fn let_condition(&mut self, pattern: &ast::Pattern, value: &ast::Expr, span: Span) -> Checked<ExprId> {
        let value = self.scrutinee(value)?;
        let pattern = self.declare(pattern, &self.ty_of(value))?;
        Ok(self.add(ExprKind::Let(pattern, value), Ty::bool(), span))
    }

    fn scrutinee(&mut self, value: &ast::Expr) -> Checked<ExprId> {
        let ty = self.fresh();
        self.coerced(value, &ty)
    }

    pub(super) fn if_else(
        &mut self,
        condition: &ast::Expr,
        then: &ast::Block,
        otherwise: Option<&ast::Expr>,
        hint: Hint<'_>,
        span: Span,
    ) -> Checked<ExprId> {
        let outer_scope = self.scope.len();
        let condition = self.coerced(condition, &Ty::bool())?;
        let condition_diverges = std::mem::take(&mut self.diverges);
        let mut merge = self.merge(hint);
        let then = self.block(then, merge.hint())?;
        self.scope.truncate(outer_scope);
        let then_diverges = std::mem::take(&mut self.diverges);
        let (otherwise, ty) = match otherwise {
            Some(otherwise) => {
                self.join(&mut merge, then)?;
                (Some(self.merged(&mut merge, otherwise)?), self.close(merge)?)
            }
            None if self.try_coerce(then, &Ty::unit())? => (None, Ty::unit()),
            None if merge.hint().is_some_and(Ty::is_unit) => {
                (None, self.coerce(then, &Ty::unit()).map(|()| Ty::unit())?)
            }
            None => return Err(Problem::error(span, "`if` may be missing an `else` clause")),
        };
        self.diverges = condition_diverges || (then_diverges && self.diverges);
        Ok(self.add(ExprKind::If(condition, then, otherwise), ty, span))
    }

    pub(super) fn match_arms(
        &mut self,
        scrutinee: &ast::Expr,
        arms: &[ast::Arm],
        hint: Hint<'_>,
        span: Span,
    ) -> Checked<ExprId> {
        let scrutinee = self.scrutinee(scrutinee)?;
        let (scrutinee_diverges, outer_scope) = (self.diverges, self.scope.len());
        // All the patterns are checked before any arm, because a later pattern can reveal the type that an earlier arm
        // needs.
        let mut patterns = Vec::new();
        for arm in arms {
            patterns.push((self.declare(&arm.pattern, &self.ty_of(scrutinee))?, self.scope.split_off(outer_scope)));
        }
        let (mut merge, mut checked, mut all_diverge) = (self.merge(hint), Vec::new(), true);
        for (arm, (pattern, bindings)) in arms.iter().zip(patterns) {
            self.scope.extend(bindings);
            let guard = arm.guard.as_ref().map(|guard| self.coerced(guard, &Ty::bool())).transpose()?;
            self.diverges = false;
            checked.push(Arm { pattern, guard, value: self.merged(&mut merge, &arm.body)? });
            all_diverge &= self.diverges;
            self.scope.truncate(outer_scope);
        }
        self.diverges = scrutinee_diverges || all_diverge;
        let ty = self.close(merge)?;
        Ok(self.add(ExprKind::Match(scrutinee, checked), ty, span))
    }

    /// Checks something that a `break` can leave.
    fn breakable<T>(
        &mut self,
        name: Option<&Ident>,
        is_loop: bool,
        hint: Hint<'_>,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(T, Target)> {
        let (label, values) = (Label(self.label_count), self.merge(hint));
        self.label_count += 1;
        self.targets.push(Target { label, name: name.cloned(), is_loop, values, is_left: false });
        let outer_scope = self.scope.len();
        let checked = check(self)?;
        self.scope.truncate(outer_scope);
        Ok((checked, self.targets.remove(self.targets.len() - 1)))
    }

    fn loop_body(&mut self, body: &ast::Block) -> Checked<ExprId> {
        let body = self.block(body, Some(&Ty::unit()))?;
        self.coerce(body, &Ty::unit())?;
        self.diverges = false;
        Ok(body)
    }

    pub(super) fn labelled_block(&mut self, name: &Ident, block: &ast::Block, hint: Hint<'_>) -> Checked<ExprId> {
        let (tail, mut target) = self.breakable(Some(name), false, hint, |checker| checker.block(block, hint))?;
        self.join(&mut target.values, tail)?;
        self.diverges &= !target.is_left;
        let ty = self.close(target.values)?;
        Ok(self.add(
            ExprKind::Block { label: Some(target.label), statements: Vec::new(), tail: Some(tail) },
            ty,
            block.span,
        ))
    }

    pub(super) fn endless_loop(
        &mut self,
        name: Option<&Ident>,
        body: &ast::Block,
        hint: Hint<'_>,
        span: Span,
    ) -> Checked<ExprId> {
        let (body, target) = self.breakable(name, true, hint, |checker| checker.loop_body(body))?;
        let ty = self.close(target.values)?;
        Ok(self.add(ExprKind::Loop(target.label, body), ty, span))
    }

    pub(super) fn while_loop(
        &mut self,
        name: Option<&Ident>,
        condition: &ast::Expr,
        body: &ast::Block,
        span: Span,
    ) -> Checked<ExprId> {
        let check = |checker: &mut Self| Ok((checker.coerced(condition, &Ty::bool())?, checker.loop_body(body)?));
        let ((condition, body), target) = self.breakable(name, true, None, check)?;
        let label = self.without_value(target, span)?;
        Ok(self.add(ExprKind::While { label, condition, body }, Ty::unit(), span))
    }

    pub(super) fn for_loop(
        &mut self,
        name: Option<&Ident>,
        pattern: &ast::Pattern,
        iterable: &ast::Expr,
        body: &ast::Block,
        span: Span,
    ) -> Checked<ExprId> {
        let at = iterable.span;
        let iterable = self.scrutinee(iterable)?;
        let iterator = self.projected(Lang::IntoIterator, "IntoIter", &[self.ty_of(iterable)], at);
        let item = self.projected(Lang::Iterator, "Item", std::slice::from_ref(&iterator), at);
        let check = |checker: &mut Self| Ok((checker.declare(pattern, &item)?, checker.loop_body(body)?));
        let ((pattern, body), target) = self.breakable(name, true, None, check)?;
        let label = self.without_value(target, span)?;
        Ok(self.add(ExprKind::For { label, pattern, iterable, iterator, body }, Ty::unit(), span))
    }

    fn without_value(&mut self, target: Target, span: Span) -> Checked<Label> {
        let ty = self.close(target.values)?;
        match ty.is_unit() || ty.head() == Head::Never {
            true => Ok(target.label),
            false => Err(Problem::error(span, "`break` with a value can only leave a `loop` or a labelled block")),
        }
    }

    fn target_index(&self, name: Option<&Ident>, span: Span) -> Checked<usize> {
        let is_named = |target: &Target, name: &Ident| target.name.as_ref().is_some_and(|own| own.name == name.name);
        let Some(name) = name else {
            let innermost = self.targets.iter().rposition(|target| target.is_loop);
            return innermost.ok_or_else(|| Problem::error(span, "`break` or `continue` outside of a loop"));
        };
        let has_mark = |target: &Target| target.name.as_ref().is_some_and(|own| own.mark == name.mark);
        (self.targets.iter().rposition(|target| is_named(target, name) && has_mark(target)))
            .or_else(|| self.targets.iter().rposition(|target| is_named(target, name)))
            .ok_or_else(|| Problem::error(span, format!("use of undeclared label `{}`", name.name)))
    }

    pub(super) fn break_out(&mut self, name: Option<&Ident>, value: Option<&ast::Expr>, span: Span) -> Checked<ExprId> {
        let index = self.target_index(name, span)?;
        let hint = self.targets[index].values.hint().cloned();
        let value = value.map(|value| self.expr(value, hint.as_ref())).transpose()?;
        let joined = value.unwrap_or_else(|| self.unit(span));
        let mut target = self.targets.remove(index);
        self.join(&mut target.values, joined)?;
        let label = target.label;
        self.targets.insert(index, Target { is_left: true, ..target });
        Ok(self.add(ExprKind::Break(label, value), Ty::never(), span))
    }

    fn unit(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Record { variant: 0, fields: Vec::new(), base: None }, Ty::unit(), span)
    }

    pub(super) fn continue_loop(&mut self, name: Option<&Ident>, span: Span) -> Checked<ExprId> {
        match &self.targets[self.target_index(name, span)?] {
            Target { is_loop: true, label, .. } => Ok(self.add(ExprKind::Continue(*label), Ty::never(), span)),
            _ => Err(Problem::error(span, "`continue` pointing to a labelled block")),
        }
    }

    fn returned_ty(&self, span: Span) -> Checked<Ty> {
        self.returns.clone().ok_or_else(|| Problem::error(span, "`return` or `?` outside of a function body"))
    }

    pub(super) fn return_value(&mut self, value: Option<&ast::Expr>, span: Span) -> Checked<ExprId> {
        let returns = self.returned_ty(span)?;
        let value = value.map(|value| self.coerced(value, &returns)).transpose()?;
        if value.is_none() {
            self.unify(&returns, &Ty::unit(), span)?;
        }
        Ok(self.add(ExprKind::Return(value), Ty::never(), span))
    }

    pub(super) fn try_operator(&mut self, operand: &ast::Expr, span: Span) -> Checked<ExprId> {
        let (items, operand) = (self.items, self.expr(operand, None)?);
        let at = Span { line: span.end_line, column: span.end_column.saturating_sub(1), ..span };
        let (ty, returns) = (self.settled(&self.ty_of(operand), at)?, self.returned_ty(span)?);
        let Some(lang) = [Lang::Option, Lang::Result].into_iter().find(|&lang| items.lang.args_of(&ty, lang).is_some())
        else {
            let message = format!("the `?` operator cannot be applied to type `{}`", self.solver.show(&ty));
            return Err(Problem::error_if(self.solver.is_ordinary(&ty), at, message));
        };
        let args = self.solver.table.fresh_args(ty.args().len());
        if !self.solver.table.unify(&returns, &items.lang.ty(lang, args.clone())) {
            let returns = self.solver.show(&returns);
            return Err(Problem::error(
                at,
                format!("the `?` operator cannot be used on {lang:?} in a function that returns `{returns}`"),
            ));
        }
        if let ([_, from], [_, to]) = (ty.args(), &args[..]) {
            self.require(Lang::From, &[to.clone(), from.clone()], at);
        }
        Ok(self.add(ExprKind::Try { operand, returns }, ty.args()[0].clone(), span))
    }
}
