//! Lowers an expression by its kind, and those that build values.

use super::assemble::Value;
use super::facts::{Fact, NONE, Shape};
use super::function::{Goal, Lowering};
use super::locations::{Location, Step};
use super::reach::Reached;
use super::{Key, runtime};
use crate::check::Instance;
use crate::items::Lang;
use crate::problem::Checked;
use crate::tree::{Coercion, ExprId, ExprKind};
use crate::types::{DefId, FloatTy, Head, IntTy, Ty};
use crate::vm::Val;
use crate::vm::code::{INDIRECT, Instruction, Selector};

impl Lowering<'_> {
    pub fn value(&mut self, expr: ExprId) -> Checked<Value> {
        self.lower(expr, Goal::Any)
    }

    /// Code that cannot be reached is not lowered, so the library may guard a call with a constant.
    pub fn lower(&mut self, expr: ExprId, goal: Goal) -> Checked<Value> {
        if !self.code.is_reachable() {
            return Ok(Value::UNIT);
        }
        let outer = self.move_to(self.body[expr].span);
        let ty = self.ty(expr)?;
        if let ExprKind::Call(..) | ExprKind::Record { .. } | ExprKind::Array(_) | ExprKind::Repeat(_) =
            self.body[expr].kind
        {
            self.make_room_for(&ty);
        }
        let value = self.by_kind(expr, &ty, goal)?;
        if ty.head() == Head::Never {
            self.code.diverge();
        }
        let value = self.deliver(value, goal);
        self.code.span = outer;
        Ok(value)
    }

    fn by_kind(&mut self, expr: ExprId, ty: &Ty, goal: Goal) -> Checked<Value> {
        match self.body[expr].kind {
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Str(_)
            | ExprKind::Bytes(_)
            | ExprKind::Function
            | ExprKind::ConstParam(_) => self.literal(expr, ty).map(Value::Constant),
            ExprKind::Const(def, ref args) => self.constant(def, args, ty, goal),
            ExprKind::Closure => self.closure(ty, goal),

            ExprKind::Local(_)
            | ExprKind::Static(_)
            | ExprKind::Field(..)
            | ExprKind::Deref(_)
            | ExprKind::Index(..) => self.location(expr, false).and_then(|location| self.consume(&location, ty, goal)),
            ExprKind::Borrow { mutable, place } => self.borrow_of(place, mutable, goal),
            ExprKind::Call(callee, ref args) => self.call(callee, args, ty, goal),
            ExprKind::Record { variant, ref fields, base } => self.record_literal(ty, variant, fields, base, goal),
            ExprKind::Array(ref items) => self.array(items, ty, goal),
            ExprKind::Repeat(item) => self.repeat(item, ty),

            ExprKind::Not(_) | ExprKind::Let(..) if ty.head() == Head::Bool && self.is_test(expr)? => {
                self.test(expr, goal)
            }
            ExprKind::Not(operand) => self.unary(Lang::Not, operand, ty, goal),
            ExprKind::Neg(operand) => self.unary(Lang::Neg, operand, ty, goal),
            ExprKind::Binary(..) if self.is_test(expr)? => self.test(expr, goal),
            ExprKind::Binary(op, left, right) => self.binary(op, [left, right], ty, goal),
            ExprKind::Assign(place, value) => self.assign(place, value),
            ExprKind::CompoundAssign(op, place, value) => self.compound_assign(op, place, value),
            ExprKind::Cast(operand) => self.cast(operand, ty, goal),
            ExprKind::Coerce(coercion, operand) => self.coerce(coercion, operand, ty, goal),

            ExprKind::Block { label, ref statements, tail } => self.block(label, statements, tail, ty, goal),
            ExprKind::If(condition, then, otherwise) => self.if_else(condition, then, otherwise, ty, goal),
            ExprKind::Let(..) => Err(self.internal("a condition")),
            ExprKind::Match(scrutinee, ref arms) => self.match_arms(scrutinee, arms, ty, goal),
            ExprKind::Loop(label, body) => self.repeat_while(label, None, body, ty, goal),
            ExprKind::While { label, condition, body } => self.repeat_while(label, Some(condition), body, ty, goal),
            ExprKind::For { label, pattern, iterable, ref iterator, body } => {
                self.for_each(label, pattern, iterable, iterator, body)
            }
            ExprKind::Break(label, value) => self.break_out(label, value),
            ExprKind::Continue(label) => self.continue_loop(label),
            ExprKind::Return(Some(value)) => self.lower(value, Goal::Return),
            ExprKind::Return(None) => Ok(self.deliver(Value::UNIT, Goal::Return)),
            ExprKind::Try { operand, ref returns } => self.question_mark(operand, returns, ty, goal),
        }
    }

    fn literal(&self, expr: ExprId, ty: &Ty) -> Checked<Val> {
        let integer = |bits| Val::wrapping(if let Head::Int(ty) = ty.head() { ty } else { IntTy::U32 }, bits);
        let value = match &self.body[expr].kind {
            ExprKind::Int(bits) => Some(integer(*bits)),
            ExprKind::Float(digits) if ty.head() == Head::Float(FloatTy::F32) => digits.parse().ok().map(Val::F32),
            ExprKind::Float(digits) => digits.parse().ok().map(Val::F64),
            ExprKind::Str(text) => Some(Val::str(&**text)),
            ExprKind::Bytes(bytes) => Some(Val::list(bytes.iter().map(|&byte| Val::Int(byte.into())))),
            ExprKind::ConstParam(param) => match self.concrete(param)?.head() {
                Head::Const(value) => Some(integer(value as u128)),
                _ => None,
            },
            _ => Some(Val::Unit),
        };
        value.ok_or_else(|| self.internal("a number"))
    }

    fn constant(&mut self, def: DefId, args: &[Ty], ty: &Ty, goal: Goal) -> Checked<Value> {
        let args = args.iter().map(|arg| self.concrete(arg)).collect::<Checked<Vec<_>>>()?;
        let Instance::Item(def, args) = self.linker.instances.resolve(def, &args, self.code.span)? else {
            return Err(self.internal("a constant"));
        };
        self.require_body(def)?;
        let initializer = self.function_id(Key::Item(def, args))?;
        if let Some(value) = self.linker.literal(initializer) {
            return Ok(Value::Constant(value));
        }
        let to = self.destination(goal, ty);
        self.code.emit(Instruction::Global { to, initializer, is_static: false });
        Ok(Value::Register(to))
    }

    /// Evaluates expressions in order.
    pub fn values(&mut self, exprs: &[ExprId]) -> Checked<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len() + 1);
        for (index, &expr) in exprs.iter().enumerate() {
            let value = self.value(expr)?;
            values.push(self.kept_across(value, &exprs[index + 1..]));
        }
        Ok(values)
    }

    /// Copies a variable's value aside if the `later` expressions might change it: in `(n, bump(&mut n))`, the first
    /// field is the old `n`.
    pub fn kept_across(&mut self, value: Value, later: &[ExprId]) -> Value {
        match value {
            Value::Register(register) | Value::Moved(register)
                if self.code[register].is_mutable && !later.iter().all(|&expr| self.is_inert(expr)) =>
            {
                Value::Register(self.code.copied(value, self.code[register].is_heavy))
            }
            _ => value,
        }
    }

    /// Whether it is plain to see that an expression changes no variable.
    fn is_inert(&self, expr: ExprId) -> bool {
        match self.body[expr].kind {
            ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Str(_) | ExprKind::Const(..) | ExprKind::Local(_) => true,
            ExprKind::Field(inner, _) | ExprKind::Deref(inner) | ExprKind::Cast(inner) => self.is_inert(inner),
            ExprKind::Borrow { mutable: false, place } => self.is_inert(place),
            ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => {
                self.is_inert(right) && self.is_inert(left)
            }
            _ => false,
        }
    }

    fn record_literal(
        &mut self,
        ty: &Ty,
        variant: u32,
        fields: &[(u32, ExprId)],
        base: Option<ExprId>,
        goal: Goal,
    ) -> Checked<Value> {
        let (positions, exprs): (Vec<u32>, Vec<ExprId>) = fields.iter().copied().unzip();
        let mut fields: Vec<(u32, Value)> = positions.iter().copied().zip(self.values(&exprs)?).collect();
        if let Some(base) = base {
            for (_, value) in &mut fields {
                *value = self.kept_across(value.clone(), &[base]);
            }
            let base = self.location(base, false)?;
            for (field, ty) in (0..).zip(self.linker.instances.field_types(ty, 0, self.code.span)?) {
                if !positions.contains(&field) {
                    fields.push((field, self.consume(&base.clone().then(Step::Field(field)), &ty, Goal::Any)?));
                }
            }
        }
        let mut ordered = vec![Value::UNIT; fields.len()];
        for (position, value) in fields {
            *ordered.get_mut(position as usize).ok_or_else(|| self.internal("every field"))? = value;
        }
        self.construct(ty, variant, ordered, goal)
    }

    /// A tuple, a struct or a variant.
    pub fn construct(&mut self, ty: &Ty, variant: u32, mut fields: Vec<Value>, goal: Goal) -> Checked<Value> {
        if let Head::Adt(id) = ty.head()
            && !self.items.defs.is_library(id)
            && !self.linker.impls_of(id, self.items.lang.id(Lang::Drop)).is_empty()
        {
            return Err(self.unsupported(format!("`{}`, which implements `Drop`", self.items.def(id).name)));
        }
        Ok(match (self.linker.shape(ty), fields.len()) {
            (Shape::Option | Shape::NestedOption, _) if variant == NONE => Value::Constant(Val::None),
            (Shape::Option, 1) => fields.remove(0),
            (Shape::Struct, 0) => Value::UNIT,
            (Shape::Enum, 0) => Value::Constant(Val::Int(variant.into())),
            _ => self.record(variant, fields, goal),
        })
    }

    pub fn record(&mut self, variant: u32, fields: Vec<Value>, goal: Goal) -> Value {
        if let Some(fields) = constants(&fields) {
            return Value::Constant(Val::Record(variant, fields.into()));
        }
        let to = if let Goal::Into(to) = goal { to } else { self.code.register(true) };
        let fields = self.code.operands(fields);
        self.code.emit(Instruction::Record { to, variant, fields });
        Value::Register(to)
    }

    fn array(&mut self, items: &[ExprId], ty: &Ty, goal: Goal) -> Checked<Value> {
        let items = self.values(items)?;
        if let Some(items) = constants(&items) {
            return Ok(Value::Constant(Val::list(items)));
        }
        let (to, items) = (self.destination(goal, ty), self.code.operands(items));
        self.code.emit(Instruction::List { to, items });
        Ok(Value::Register(to))
    }

    fn repeat(&mut self, item: ExprId, ty: &Ty) -> Checked<Value> {
        let Some(Head::Const(length)) = ty.args().get(1).map(Ty::head) else { return Err(self.internal("a length")) };
        let (length, is_copy) = (Value::Constant(Val::Int(length)), self.holds(Fact::Copy, &self.ty(item)?));
        let first = if is_copy { self.value(item)? } else { Value::UNIT };
        let list = self.runtime(self.native_named("list::filled")?, vec![first, length.clone()], ty, Goal::Any);
        if !is_copy {
            // The repeated value is a constant, as in `[const { Cell::new(0) }; 3]`, and each element must get cells of
            // its own.
            let (list, end) = (self.code.in_register(list.clone()), self.code.in_register(length));
            let index = self.code.copied(Value::Constant(Val::Int(0)), false);
            self.count_up(index, end, |this| {
                let value = this.value(item)?;
                this.write(&Location::register(list).then(Step::Element(index)), value);
                Ok(())
            })?;
        }
        Ok(list)
    }

    fn coerce(&mut self, coercion: Coercion, operand: ExprId, ty: &Ty, goal: Goal) -> Checked<Value> {
        let source = self.ty(operand)?;
        match coercion {
            Coercion::Never => {
                self.lower(operand, Goal::Discard)?;
                self.code.diverge();
                Ok(Value::UNIT)
            }
            Coercion::Slice => self.lower(operand, goal),
            Coercion::Dyn => self.trait_object(operand, &source, ty, goal),
            Coercion::FnPointer => {
                self.lower(operand, Goal::Discard)?;
                let function = self.linker.pointer_to(&source, ty, self.generation, self.code.span)?;
                self.reach(Reached::Function(function));
                Ok(Value::Constant(Val::Int(function.0.into())))
            }
        }
    }

    fn trait_object(&mut self, operand: ExprId, source: &Ty, ty: &Ty, goal: Goal) -> Checked<Value> {
        let ([concrete, ..], [object, ..]) = (source.args(), ty.args()) else { return Err(self.internal("a pointer")) };
        let value = self.value(operand)?;
        if let Head::Dyn(_) = concrete.head() {
            return Ok(value);
        }
        let number = self.linker.objects.borrow_mut().number(concrete, object, self.generation);
        self.reach(Reached::Object(number));
        if matches!(object.head(), Head::Dyn(id) if self.items.lang.is_fn_trait(id)) {
            self.reach(Reached::Function(self.linker.method_of(number, Selector::CALL)?));
        }
        if source.head() != Head::RefMut {
            return Ok(self.record(number, vec![value], goal));
        }
        let object = self.record(number | INDIRECT, vec![value], Goal::Any);
        Ok(self.runtime(runtime::in_new_cell, vec![object], ty, goal))
    }
}

fn constants(values: &[Value]) -> Option<Vec<Val>> {
    values.iter().map(|value| value.as_constant().cloned()).collect()
}
