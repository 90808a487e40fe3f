//! Blocks, statements and branches.

use super::assemble::Value;
use super::facts::{ERR, NONE, Shape};
use super::function::{Exit, Goal, Lowering};
use super::locations::{Location, Step};
use crate::items::Lang;
use crate::problem::Checked;
use crate::tree::{self, Arm, BindingMode, ExprId, ExprKind, LocalId, PatternId, PatternKind, Statement};
use crate::types::Ty;
use crate::vm::Val;

impl Lowering<'_> {
    pub fn block(
        &mut self,
        label: Option<tree::Label>,
        statements: &[Statement],
        tail: Option<ExprId>,
        ty: &Ty,
        goal: Goal,
    ) -> Checked<Value> {
        let (scope, end) = (self.scope(), self.code.label());
        let (goal, joined) = if label.is_some() { self.joined(goal, ty) } else { (goal, Value::UNIT) };
        self.exits.extend(label.map(|label| Exit { label, on_break: end, on_continue: end, goal, scope }));
        for statement in statements {
            match *statement {
                _ if !self.code.is_reachable() => break,
                Statement::Let { pattern, value, otherwise } => self.let_statement(pattern, value, otherwise)?,
                Statement::Expr(expr) => self.statement(expr)?,
            }
        }
        let value = match tail {
            Some(tail) => self.lower(tail, goal)?,
            None => self.deliver(Value::UNIT, goal),
        };
        let value = self.out_of_scope(value, scope);
        match tail {
            // A borrow in the tail may be of a temporary, but never of a guard that the block declares.
            Some(tail) if !statements.is_empty() && !matches!(self.body[tail].kind, ExprKind::Local(_)) => {
                self.release_guards(scope);
                self.close_around(scope, tail);
            }
            Some(tail) => self.close_around(scope, tail),
            None => self.close(scope),
        }
        self.code.bind(end);
        self.exits.pop_if(|_| label.is_some());
        Ok(if label.is_some() { joined } else { value })
    }

    pub fn statement(&mut self, expr: ExprId) -> Checked<()> {
        let scope = self.scope();
        if let Value::Moved(register) = self.value(expr)? {
            self.code.assign(register, Value::UNIT);
        }
        self.close(scope);
        Ok(())
    }

    fn let_statement(&mut self, pattern: PatternId, value: Option<ExprId>, otherwise: Option<ExprId>) -> Checked<()> {
        let Some(value) = value else { return self.declare_bindings(pattern) };
        if let PatternKind::Bind { local, mode: BindingMode::Move, sub: None } = self.body[pattern].kind {
            return self.let_local(local, value);
        }
        let (scope, mismatch, matched) = (self.scope(), self.code.label(), self.code.label());
        let location = self.scrutinee(value, [pattern])?;
        let temporaries = self.guards_since(scope);
        self.pattern(pattern, &location, mismatch)?;
        if let Some(otherwise) = otherwise {
            self.code.jump(matched);
            self.code.bind(mismatch);
            self.leave(scope);
            self.lower(otherwise, Goal::Discard)?;
            self.code.diverge();
            self.code.bind(matched);
        } else {
            self.code.bind(mismatch);
        }
        temporaries.into_iter().for_each(|guard| self.code.assign(guard, Value::UNIT));
        Ok(())
    }

    fn let_local(&mut self, local: LocalId, value: ExprId) -> Checked<()> {
        let (scope, ty) = (self.scope(), self.concrete(&self.body[local].ty)?);
        if self.is_nameable(local, &ty) {
            let result = self.value(value)?;
            self.name(local, result, &ty);
            self.close_around(scope, value);
        } else {
            let register = self.register(&ty);
            self.lower(value, Goal::Into(register))?;
            self.close_around(scope, value);
            self.declare(local, register, &ty);
        }
        Ok(())
    }

    pub fn if_else(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
        ty: &Ty,
        goal: Goal,
    ) -> Checked<Value> {
        let (goal, value) = self.joined(goal, ty);
        let (scope, is_false, end) = (self.scope(), self.code.label(), self.code.label());
        self.branch(condition, false, is_false)?;
        let guards = self.guards_since(scope);
        self.lower(then, goal)?;
        self.code.jump(end);
        self.code.bind(is_false);
        if self.edition >= 2024 {
            guards.into_iter().for_each(|guard| self.code.assign(guard, Value::UNIT));
        }
        match otherwise {
            Some(otherwise) => self.lower(otherwise, goal)?,
            None => self.deliver(Value::UNIT, goal),
        };
        self.code.bind(end);
        Ok(value)
    }

    pub fn match_arms(&mut self, scrutinee: ExprId, arms: &[Arm], ty: &Ty, goal: Goal) -> Checked<Value> {
        let (goal, value) = self.joined(goal, ty);
        let location = self.scrutinee(scrutinee, arms.iter().map(|arm| arm.pattern))?;
        let end = self.code.label();
        for arm in arms {
            let (scope, next) = (self.scope(), self.code.label());
            self.retry = arm.guard.and(Some(next));
            self.pattern(arm.pattern, &location, next)?;
            if let Some((guard, retry)) = arm.guard.zip(self.retry.take()) {
                self.branch(guard, false, retry)?;
            }
            self.lower(arm.value, goal)?;
            self.close_around(scope, arm.value);
            self.code.jump(end);
            self.code.bind(next);
        }
        self.halt_unmatched();
        self.code.bind(end);
        Ok(value)
    }

    pub fn break_out(&mut self, label: tree::Label, value: Option<ExprId>) -> Checked<Value> {
        let exit = self.exit(label)?;
        match value {
            Some(value) => self.lower(value, exit.goal)?,
            None => self.deliver(Value::UNIT, exit.goal),
        };
        self.leave(exit.scope);
        self.code.jump(exit.on_break);
        Ok(Value::UNIT)
    }

    pub fn continue_loop(&mut self, label: tree::Label) -> Checked<Value> {
        let exit = self.exit(label)?;
        self.leave(exit.scope);
        self.code.jump(exit.on_continue);
        Ok(Value::UNIT)
    }

    fn exit(&self, label: tree::Label) -> Checked<Exit> {
        self.exits.iter().rfind(|exit| exit.label == label).copied().ok_or_else(|| self.internal("a label"))
    }

    pub fn question_mark(&mut self, operand: ExprId, returns: &Ty, ty: &Ty, goal: Goal) -> Checked<Value> {
        let (source, returns, value) = (self.ty(operand)?, self.concrete(returns)?, self.value(operand)?);
        let whole = match value {
            Value::Moved(_) => self.code.copied(value, true),
            _ => self.code.in_register(value),
        };
        let (location, goes_on) = (Location::register(whole), self.code.label());
        let is_result = self.linker.shape(&source) == Shape::Enum;
        self.jump_unless_variant(whole, &source, if is_result { ERR } else { NONE }, goes_on);
        let failure = match (source.args(), returns.args()) {
            ([_, from], [_, to]) if from == to => Value::Register(whole),
            ([_, from], [_, to]) => {
                let error = self.read(&location.clone().then(Step::Field(0)), from, Goal::Any);
                let error =
                    self.call_trait((Lang::From, "from"), &[to.clone(), from.clone()], vec![error], to, Goal::Any)?;
                self.record(ERR, vec![error], Goal::Any)
            }
            _ => Value::Constant(Val::None),
        };
        self.code.return_value(failure);
        self.code.bind(goes_on);
        let payload = self.field_of_variant(location, &source, 0);
        Ok(self.read(&payload, ty, goal))
    }
}
