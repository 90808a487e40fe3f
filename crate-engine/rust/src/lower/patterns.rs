//! Patterns: tests that jump on a mismatch, and the bindings made on the way.

use super::assemble::{Label, Value};
use super::facts::{Fact, SOME, Shape};
use super::function::{Goal, Lowering};
use super::locations::{Location, Step};
use super::runtime;
use crate::problem::Checked;
use crate::tree::{BindingMode, Body, ExprId, LocalId, PatternId, PatternKind};
use crate::types::{Head, IntTy, Ty};
use crate::vm::Val;
use crate::vm::arithmetic::{Operator, Orderings, Scalar};
use crate::vm::code::{Instruction, Reg};

pub(super) fn subpatterns(kind: &PatternKind) -> Vec<PatternId> {
    match kind {
        PatternKind::Wild | PatternKind::Value(_) | PatternKind::Range { .. } => Vec::new(),
        PatternKind::Bind { sub, .. } => sub.iter().copied().collect(),
        PatternKind::Deref(inner) => vec![*inner],
        PatternKind::Record { fields, .. } => fields.iter().map(|field| field.1).collect(),
        PatternKind::List { before, rest, after } => before.iter().chain(rest).chain(after).copied().collect(),
        PatternKind::Or(alternatives) => alternatives.clone(),
    }
}

/// Whether a pattern takes a `&mut` to the place that it matches, or to a part of it that is behind no reference.
pub(super) fn borrows_mutably(body: &Body, pattern: PatternId) -> bool {
    match &body[pattern].kind {
        PatternKind::Bind { mode: BindingMode::RefMut, .. } => true,
        PatternKind::Deref(_) => false,
        kind => subpatterns(kind).into_iter().any(|sub| borrows_mutably(body, sub)),
    }
}

impl Lowering<'_> {
    pub fn scrutinee(&mut self, expr: ExprId, patterns: impl IntoIterator<Item = PatternId>) -> Checked<Location> {
        let mutable = patterns.into_iter().any(|pattern| borrows_mutably(self.body, pattern));
        let (location, ty) = (self.location(expr, mutable)?, self.ty(expr)?);
        if !mutable {
            let value = self.read(&location, &ty, Goal::Any);
            return Ok(location
                .as_register()
                .map_or_else(|| Location::register(self.code.in_register(value)), |_| location));
        }
        Ok(if location.may_be_out_of_bounds() { Location::behind(self.borrow(&location)) } else { location })
    }

    pub fn bind_irrefutably(&mut self, pattern: PatternId, location: &Location) -> Checked<()> {
        let never = self.code.label();
        self.pattern(pattern, location, never)?;
        self.code.bind(never);
        Ok(())
    }

    /// Where a `match` has no arm left.
    pub fn halt_unmatched(&mut self) {
        if self.code.is_reachable() {
            self.runtime(runtime::unmatched, Vec::new(), &Ty::never(), Goal::Any);
            self.code.diverge();
        }
    }

    pub fn pattern(&mut self, pattern: PatternId, location: &Location, mismatch: Label) -> Checked<()> {
        if !self.code.is_reachable() {
            return Ok(());
        }
        let ty = self.concrete(&self.body[pattern].ty)?;
        match self.body[pattern].kind {
            PatternKind::Wild => {}
            PatternKind::Bind { local, mode, sub } => {
                if let Some(sub) = sub {
                    self.pattern(sub, location, mismatch)?;
                }
                self.bind(local, mode, location)?;
            }
            PatternKind::Deref(inner) if ty.head() == Head::RefMut => {
                let place = self.read(location, &ty, Goal::Any);
                let pointee = Location::behind(self.code.in_register(place));
                self.pattern(inner, &pointee, mismatch)?;
            }
            PatternKind::Deref(inner) => self.pattern(inner, &location.clone().borrowed(), mismatch)?,
            PatternKind::Value(expected) => self.require(location, &ty, Orderings::EQUAL, Some(expected), mismatch)?,
            PatternKind::Range { start, end, inclusive } => {
                self.require(location, &ty, Orderings::AT_LEAST, start, mismatch)?;
                self.require(
                    location,
                    &ty,
                    if inclusive { Orderings::AT_MOST } else { Orderings::LESS },
                    end,
                    mismatch,
                )?;
            }
            PatternKind::Record { variant, ref fields } => {
                let mut location = location.clone();
                let is_refutable = self.linker.shape(&ty) != Shape::Struct;
                if is_refutable || fields.len() > 1 {
                    let is_borrowed = borrows_mutably(self.body, pattern);
                    if is_refutable || !is_borrowed {
                        let value = self.read(&location, &ty, Goal::Any);
                        let value = self.code.in_register(value);
                        self.jump_unless_variant(value, &ty, variant, mismatch);
                        if !is_borrowed && location.as_register().is_none() {
                            location = Location::register(value).borrowed();
                        }
                    }
                }
                for &(field, sub) in fields {
                    self.pattern(sub, &self.field_of_variant(location.clone(), &ty, field), mismatch)?;
                }
            }
            PatternKind::List { ref before, rest, ref after } => {
                self.list_pattern(before, rest, after, location, mismatch)?
            }
            PatternKind::Or(ref alternatives) => {
                self.declare_bindings(pattern)?;
                self.alternatives(alternatives, location, mismatch)?;
            }
        }
        Ok(())
    }

    fn alternatives(&mut self, alternatives: &[PatternId], location: &Location, mismatch: Label) -> Checked<()> {
        let (matched, outer) = (self.code.label(), self.retry.take());
        // Under a guard, this counts the alternatives that have been tried.
        let tried = outer.map(|_| self.code.copied(Value::Constant(Val::usize(0)), false));
        let retry = self.code.label_here();
        for (index, &alternative) in alternatives.iter().enumerate() {
            let (next, count) = (self.code.label(), Value::Constant(Val::usize(index + 1)));
            if let Some(tried) = tried {
                self.compare_and_jump(Orderings::AT_LEAST, Value::Register(tried), count.clone(), next);
                self.code.assign(tried, count);
            }
            self.pattern(alternative, location, next)?;
            self.code.jump(matched);
            self.code.bind(next);
        }
        self.code.jump(outer.unwrap_or(mismatch));
        self.code.bind(matched);
        self.retry = outer.and(Some(retry));
        Ok(())
    }

    fn require(
        &mut self,
        at: &Location,
        ty: &Ty,
        holds: Orderings,
        bound: Option<ExprId>,
        mismatch: Label,
    ) -> Checked<()> {
        if let Some(bound) = bound {
            let (value, bound) = (self.read(at, ty, Goal::Any), self.value(bound)?);
            self.compare_and_jump(!holds, value, bound, mismatch);
        }
        Ok(())
    }

    pub fn jump_unless_variant(&mut self, value: Reg, ty: &Ty, variant: u32, to: Label) {
        let target = to.into();
        match self.linker.shape(ty) {
            Shape::Struct => {}
            Shape::Enum => self.code.emit(Instruction::BranchUnlessVariant { value, variant, target }),
            Shape::Option | Shape::NestedOption => {
                self.code.emit(Instruction::BranchNone { is_none: variant == SOME, value, target });
            }
        }
    }

    pub fn field_of_variant(&self, whole: Location, ty: &Ty, field: u32) -> Location {
        if self.linker.shape(ty) == Shape::Option { whole } else { whole.then(Step::Field(field)) }
    }

    fn list_pattern(
        &mut self,
        before: &[PatternId],
        rest: Option<PatternId>,
        after: &[PatternId],
        list: &Location,
        mismatch: Label,
    ) -> Checked<()> {
        let count = |count| Value::Constant(Val::usize(count));
        let length = Value::Register(self.length(list));
        let fits = if rest.is_some() { Orderings::AT_LEAST } else { Orderings::EQUAL };
        self.compare_and_jump(!fits, length.clone(), count(before.len() + after.len()), mismatch);
        let from_end = |this: &mut Self, back| {
            this.arithmetic(Operator::Sub, Scalar::Int(IntTy::Usize), length.clone(), count(back), Goal::Any)
        };
        for (position, &sub) in before.iter().chain(after).enumerate() {
            let back = before.len() + after.len() - position;
            let index = if position < before.len() { count(position) } else { from_end(self, back) };
            let element = list.clone().then(Step::Element(self.code.in_register(index)));
            self.pattern(sub, &element, mismatch)?;
        }
        let Some(rest) = rest.filter(|&rest| !matches!(self.body[rest].kind, PatternKind::Wild)) else { return Ok(()) };
        let (end, is_borrowed) = (from_end(self, after.len()), borrows_mutably(self.body, rest));
        let (native, whole) =
            if is_borrowed { ("list::window_mut", self.borrow(list)) } else { ("list::window", self.read_whole(list)) };
        let (to, args) = (self.code.register(!is_borrowed), vec![Value::Register(whole), count(before.len()), end]);
        self.code.native(to, self.native_named(native)?, Default::default(), args);
        self.pattern(rest, &if is_borrowed { Location::behind(to) } else { Location::register(to) }, mismatch)
    }

    /// Gives each local of a pattern a register, ahead of the code that assigns it.
    pub fn declare_bindings(&mut self, pattern: PatternId) -> Checked<()> {
        let kind = &self.body[pattern].kind;
        if let PatternKind::Bind { local, .. } = *kind
            && self.locals[local.0 as usize].is_none()
        {
            let ty = self.concrete(&self.body[local].ty)?;
            let register = self.register(&ty);
            self.declare(local, register, &ty);
        }
        subpatterns(kind).into_iter().try_for_each(|sub| self.declare_bindings(sub))
    }

    fn bind(&mut self, local: LocalId, mode: BindingMode, location: &Location) -> Checked<()> {
        let ty = self.concrete(&self.body[local].ty)?;
        let mut register = self.locals[local.0 as usize].as_ref().and_then(Location::as_register);
        if register.is_none() && !self.is_nameable(local, &ty) {
            register = Some(self.register(&ty)).inspect(|&register| self.declare(local, register, &ty));
        }
        let goal = register.map_or(Goal::Any, Goal::Into);
        let value = match mode {
            BindingMode::RefMut => Value::Register(self.borrow(location)),
            // Other values are left in place, for the arms that follow if this one's guard fails.
            BindingMode::Move if self.holds(Fact::Guard, &ty) => self.consume(location, &ty, goal)?,
            BindingMode::Move | BindingMode::Ref => self.read(location, &ty, goal),
        };
        match register {
            Some(register) => self.code.assign(register, value),
            None => self.name(local, value, &ty),
        }
        Ok(())
    }

    /// Whether a local can be just a name for a value, with no register of its own.
    pub fn is_nameable(&self, local: LocalId, ty: &Ty) -> bool {
        !self.body[local].is_mutable && !self.holds(Fact::Guard, ty)
    }

    pub fn name(&mut self, local: LocalId, value: Value, ty: &Ty) {
        self.make_room_for(ty);
        let register = match value {
            Value::Register(register) if !self.code[register].is_mutable && !self.code[register].is_pinned => register,
            _ => self.code.copied(value, self.linker.is_heavy(ty)),
        };
        self.locals[local.0 as usize] = Some(Location::register(register));
    }
}
