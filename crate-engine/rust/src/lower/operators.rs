//! Operators and casts: an instruction for primitives, and a trait's method for the rest.

use super::assemble::{Label, Value};
use super::facts::Fact;
use super::function::{Goal, Lowering};
use crate::items::Lang;
use crate::problem::Checked;
use crate::syntax::ast::BinaryOp;
use crate::tree::{ExprId, ExprKind};
use crate::types::{FloatTy, Head, IntTy, Ty};
use crate::vm::Val;
use crate::vm::arithmetic::{self, Operator, Orderings, Scalar};
use crate::vm::code::Instruction;

fn operator(op: BinaryOp) -> Option<Operator> {
    Some(match op {
        BinaryOp::Add => Operator::Add,
        BinaryOp::Sub => Operator::Sub,
        BinaryOp::Mul => Operator::Mul,
        BinaryOp::Div => Operator::Div,
        BinaryOp::Rem => Operator::Rem,
        BinaryOp::BitAnd => Operator::And,
        BinaryOp::BitOr => Operator::Or,
        BinaryOp::BitXor => Operator::Xor,
        BinaryOp::Shl => Operator::Shl,
        BinaryOp::Shr => Operator::Shr,
        _ => return None,
    })
}

fn orderings(op: BinaryOp) -> Option<Orderings> {
    Some(match op {
        BinaryOp::Eq => Orderings::EQUAL,
        BinaryOp::Ne => !Orderings::EQUAL,
        BinaryOp::Lt => Orderings::LESS,
        BinaryOp::Le => Orderings::AT_MOST,
        BinaryOp::Gt => Orderings::GREATER,
        BinaryOp::Ge => Orderings::AT_LEAST,
        _ => return None,
    })
}

fn scalar(ty: &Ty) -> Option<Scalar> {
    match ty.without_shared_refs().head() {
        Head::Int(ty) => Some(Scalar::Int(ty)),
        Head::Float(ty) => Some(Scalar::Float(ty)),
        Head::Bool | Head::Char => Some(Scalar::Int(IntTy::U32)),
        _ => None,
    }
}

impl Lowering<'_> {
    pub fn binary(&mut self, op: BinaryOp, operands: [ExprId; 2], ty: &Ty, goal: Goal) -> Checked<Value> {
        let left = self.value(operands[0])?;
        let left = self.kept_across(left, &operands[1..]);
        let right = self.value(operands[1])?;
        let types = [self.ty(operands[0])?, self.ty(operands[1])?];
        if let (Some(operator), Some(ty), Some(right_ty)) = (operator(op), scalar(&types[0]), scalar(&types[1])) {
            let right = self.shift_amount(operator, right, right_ty);
            return Ok(self.written_arithmetic(operator, ty, left, right, goal));
        }
        let method = Lang::of_operator(op).ok_or_else(|| self.internal("an operator"))?;
        self.call_trait(method, &types, vec![left, right], ty, goal)
    }

    fn shift_amount(&mut self, operator: Operator, amount: Value, ty: Scalar) -> Value {
        match (operator, ty) {
            (Operator::Shl | Operator::Shr, Scalar::Int(IntTy::I128 | IntTy::U128)) => {
                self.convert(amount, Scalar::Int(IntTy::U32), Goal::Any)
            }
            _ => amount,
        }
    }

    pub fn arithmetic(&mut self, operator: Operator, ty: Scalar, left: Value, right: Value, goal: Goal) -> Value {
        let narrow = if let Scalar::Int(ty) = ty { Some(ty).filter(|ty| ty.bits() <= 64) } else { None };
        if let (Value::Constant(left), Value::Constant(right)) = (&left, &right)
            && let Ok(value) = match (narrow, left.as_i64(), right.as_i64()) {
                (Some(ty), Ok(left), Ok(right)) => arithmetic::narrow(operator, ty, left, right),
                _ => arithmetic::self_typed(operator, left, right),
            }
        {
            return Value::Constant(value);
        }
        let commutes = narrow.is_some() && matches!(operator, Operator::Add | Operator::Mul);
        let (left, right) = if commutes && left.as_constant().is_some() { (right, left) } else { (left, right) };
        let (left, to) = (self.code.in_register(left), self.destination(goal, &Ty::bool()));
        let instruction = match (narrow, right.as_constant().and_then(|right| right.as_i64().ok())) {
            (Some(ty), Some(right)) => Instruction::IntegerWith { operator, ty, to, left, right },
            (Some(ty), None) => Instruction::Integer { operator, ty, to, left, right: self.code.in_register(right) },
            (None, _) => Instruction::Arithmetic { operator, to, left, right: self.code.in_register(right) },
        };
        self.code.emit(instruction);
        Value::Register(to)
    }

    /// `which` is `Not` or `Neg`.
    pub fn unary(&mut self, which: Lang, operand: ExprId, ty: &Ty, goal: Goal) -> Checked<Value> {
        let (operand_ty, value) = (self.ty(operand)?, self.value(operand)?);
        let Some(scalar) = scalar(&operand_ty) else {
            let method = if which == Lang::Not { "not" } else { "neg" };
            return self.call_trait((which, method), &[operand_ty], vec![value], ty, goal);
        };
        let minus_one = match scalar {
            _ if ty.head() == Head::Bool => Val::Int(1),
            Scalar::Int(ty) => Val::wrapping(ty, u128::MAX),
            Scalar::Float(FloatTy::F32) => Val::F32(-1.0),
            Scalar::Float(FloatTy::F64) => Val::F64(-1.0),
        };
        let operator = if which == Lang::Not { Operator::Xor } else { Operator::Negate };
        Ok(self.written_arithmetic(operator, scalar, value, Value::Constant(minus_one), goal))
    }

    pub fn assign(&mut self, place: ExprId, value: ExprId) -> Checked<Value> {
        if let ExprKind::Local(_) = self.body[place].kind
            && let Some(register) = self.location(place, true)?.as_register()
        {
            self.lower(value, Goal::Into(register))?;
            return Ok(Value::UNIT);
        }
        let value = self.value(value)?;
        let value = self.kept_across(value, &[place]);
        let location = self.location(place, true)?;
        self.write(&location, value);
        Ok(Value::UNIT)
    }

    pub fn compound_assign(&mut self, op: BinaryOp, place: ExprId, operand: ExprId) -> Checked<Value> {
        let types = [self.ty(place)?, self.ty(operand)?];
        let (Some(operator), Some(ty), Some(right_ty)) = (operator(op), scalar(&types[0]), scalar(&types[1])) else {
            let method = Lang::of_assignment(op).ok_or_else(|| self.internal("an operator"))?;
            let args = vec![self.borrow_of(place, true, Goal::Any)?, self.value(operand)?];
            return self.call_trait(method, &types, args, &Ty::unit(), Goal::Any);
        };
        let right = self.value(operand)?;
        let right = self.kept_across(right, &[place]);
        let right = self.shift_amount(operator, right, right_ty);
        let location = self.location(place, true)?;
        let left = self.read(&location, &types[0], Goal::Any);
        let result =
            self.written_arithmetic(operator, ty, left, right, location.as_register().map_or(Goal::Any, Goal::Into));
        self.write(&location, result);
        Ok(Value::UNIT)
    }

    pub fn cast(&mut self, operand: ExprId, ty: &Ty, goal: Goal) -> Checked<Value> {
        let (source, mut value) = (self.ty(operand)?, self.value(operand)?);
        if let Head::Adt(_) = source.head() {
            value = self.discriminant(value, &source)?;
        }
        let target = scalar(ty).ok_or_else(|| self.internal("a cast to a scalar"))?;
        Ok(match (scalar(&source), target) {
            (Some(Scalar::Int(from)), Scalar::Int(to)) if keeps_its_form(from, to) => value,
            _ => self.convert(value, target, goal),
        })
    }

    pub fn convert(&mut self, value: Value, ty: Scalar, goal: Goal) -> Value {
        if let Some(value) = value.as_constant().and_then(|value| arithmetic::cast(value, ty).ok()) {
            return Value::Constant(value);
        }
        let (value, to) = (self.code.in_register(value), self.destination(goal, &Ty::bool()));
        self.code.emit(Instruction::Cast { ty, to, value });
        Value::Register(to)
    }

    /// Whether an expression is better lowered as jumps than as a value.
    pub fn is_test(&self, expr: ExprId) -> Checked<bool> {
        Ok(match self.body[expr].kind {
            ExprKind::Let(..) | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => true,
            ExprKind::Binary(op, ..) => orderings(op).is_some(),
            ExprKind::Not(operand) => self.ty(operand)?.head() == Head::Bool && self.is_test(operand)?,
            _ => false,
        })
    }

    /// The value of a condition.
    pub fn test(&mut self, condition: ExprId, goal: Goal) -> Checked<Value> {
        let is_false = self.code.label();
        self.branch(condition, false, is_false)?;
        Ok(self.either(Val::bool(true), is_false, Val::bool(false), goal))
    }

    /// Ends a condition with a value: the first on the path that falls through to here, and the second on the path that
    /// jumps to the label.
    pub fn either(&mut self, first: Val, label: Label, second: Val, goal: Goal) -> Value {
        let ((goal, value), end) = (self.joined(goal, &Ty::bool()), self.code.label());
        self.deliver(Value::Constant(first), goal);
        self.code.jump(end);
        self.code.bind(label);
        self.deliver(Value::Constant(second), goal);
        self.code.bind(end);
        value
    }

    /// Jumps if the condition is `when`.
    pub fn branch(&mut self, condition: ExprId, when: bool, to: Label) -> Checked<()> {
        if !self.code.is_reachable() {
            return Ok(());
        }
        let outer = self.move_to(self.body[condition].span);
        match self.body[condition].kind {
            ExprKind::Not(operand) if self.ty(operand)?.head() == Head::Bool => self.branch(operand, !when, to)?,
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let (decisive, undecided) = (op == BinaryOp::Or, self.code.label());
                self.branch(left, decisive, if when == decisive { to } else { undecided })?;
                self.branch(right, when, to)?;
                self.code.bind(undecided);
            }
            ExprKind::Let(pattern, scrutinee) => {
                let (location, mismatch) = (self.scrutinee(scrutinee, [pattern])?, self.code.label());
                self.pattern(pattern, &location, if when { mismatch } else { to })?;
                if when {
                    self.code.jump(to);
                }
                self.code.bind(mismatch);
            }
            _ => self.branch_on_leaf(condition, when, to)?,
        }
        self.code.span = outer;
        Ok(())
    }

    fn branch_on_leaf(&mut self, condition: ExprId, when: bool, to: Label) -> Checked<()> {
        let scope = self.scope();
        let (holds, left, right) = match self.body[condition].kind {
            ExprKind::Binary(op, left, right) if orderings(op).is_some() => {
                let types = [self.ty(left)?, self.ty(right)?];
                let left = self.shared(left, Goal::Any)?;
                let left = self.kept_across(left, &[right]);
                let right = self.shared(right, Goal::Any)?;
                self.comparison(op, &types, left, right)?
            }
            _ => (!Orderings::EQUAL, self.value(condition)?, Value::Constant(Val::bool(false))),
        };
        let [left, right] = [left, right].map(|value| self.out_of_scope(value, scope));
        self.close(scope);
        self.compare_and_jump(if when { holds } else { !holds }, left, right, to);
        Ok(())
    }

    /// The orderings of two values for which a comparison holds.
    pub fn comparison(
        &mut self,
        op: BinaryOp,
        types: &[Ty; 2],
        left: Value,
        right: Value,
    ) -> Checked<(Orderings, Value, Value)> {
        let (method, holds) = Lang::of_operator(op).zip(orderings(op)).ok_or_else(|| self.internal("a comparison"))?;
        if self.compares_structurally(method.0, types) {
            return Ok((holds, left, right));
        }
        let result = self.call_trait(method, types, vec![left, right], &Ty::bool(), Goal::Any)?;
        Ok((!Orderings::EQUAL, result, Value::Constant(Val::bool(false))))
    }

    pub fn compares_structurally(&self, comparison: Lang, types: &[Ty]) -> bool {
        let [left, right] = [types.first(), types.last()].map(|ty| ty.map(Ty::without_shared_refs));
        let is_text = |ty: &Ty| ty.head() == Head::Str || self.items.lang.args_of(ty, Lang::String).is_some();
        left.zip(right).is_some_and(|(left, right)| {
            is_text(left) && is_text(right)
                || left == right && self.holds(Fact::Structural(self.items.lang.id(comparison)), left)
        })
    }

    pub fn compare_and_jump(&mut self, when: Orderings, left: Value, right: Value, to: Label) {
        let target = to.into();
        let immediate = match right.as_constant() {
            Some(Val::Int(value)) => i32::try_from(*value).ok(),
            Some(Val::U64(value)) => i32::try_from(*value).ok(),
            _ => None,
        };
        let instruction = match (&left, &right, immediate) {
            (Value::Constant(left), Value::Constant(right), _) if when.has(left.compare(right)) => {
                Instruction::Jump { target }
            }
            (Value::Constant(_), Value::Constant(_), _) => return,
            (_, _, Some(right)) => Instruction::BranchWith { when, left: self.code.in_register(left), right, target },
            _ => Instruction::Branch {
                when,
                left: self.code.in_register(left),
                right: self.code.in_register(right),
                target,
            },
        };
        self.code.emit(instruction);
    }
}

/// Whether every value of one type is the same machine value in the other.
fn keeps_its_form(from: IntTy, to: IntTy) -> bool {
    let is_plain = |ty: IntTy| ty.bits() <= 64 && ty != IntTy::U64;
    from == to || is_plain(from) && is_plain(to) && to.min() <= from.min() && from.max() <= to.max()
}
