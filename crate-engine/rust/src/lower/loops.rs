//! Loops. A `for` over a range of integers or over a list counts for itself, with no iterator.

use super::assemble::{Label, Value};
use super::facts::SOME;
use super::function::{Exit, Goal, Lowering};
use super::locations::{Location, Step};
use crate::items::Lang;
use crate::problem::Checked;
use crate::tree::{self, ExprId, ExprKind, PatternId};
use crate::types::{Head, IntTy, Ty};
use crate::vm::Val;
use crate::vm::arithmetic::{Operator, Orderings, Scalar};
use crate::vm::code::{Instruction, Reg};

/// What a `for` does with each item.
#[derive(Clone, Copy)]
struct Round {
    label: tree::Label,
    pattern: PatternId,
    body: ExprId,
    end: Label,
}

impl Lowering<'_> {
    pub fn repeat_while(
        &mut self,
        label: tree::Label,
        condition: Option<ExprId>,
        body: ExprId,
        ty: &Ty,
        goal: Goal,
    ) -> Checked<Value> {
        let (goal, value) = self.joined(goal, ty);
        let (scope, is_false, end, start) =
            (self.scope(), self.code.label(), self.code.label(), self.code.label_here());
        self.exits.push(Exit { label, on_break: end, on_continue: start, goal, scope });
        if let Some(condition) = condition {
            self.branch(condition, false, is_false)?;
        }
        self.statement(body)?;
        self.leave(scope);
        self.code.jump(start);
        self.exits.pop();
        self.code.bind(is_false);
        self.close(scope);
        self.deliver(Value::UNIT, goal);
        self.code.bind(end);
        Ok(value)
    }

    pub fn for_each(
        &mut self,
        label: tree::Label,
        pattern: PatternId,
        iterable: ExprId,
        iterator: &Ty,
        body: ExprId,
    ) -> Checked<Value> {
        let (scope, source, iterator) = (self.scope(), self.ty(iterable)?, self.concrete(iterator)?);
        let round = Round { label, pattern, body, end: self.code.label() };
        let counts =
            |range| self.items.lang.args_of(&source, range).is_some_and(|args| args.iter().all(is_narrow_integer));
        let (is_exclusive, is_inclusive) = (counts(Lang::Range), counts(Lang::RangeInclusive));
        match &self.body[iterable].kind {
            ExprKind::Record { fields, base: None, .. }
                if let (&[(0, start), (1, end), ..], true) = (&fields[..], is_exclusive || is_inclusive) =>
            {
                self.over_range(start, end, is_inclusive, round)?;
            }
            _ if self.items.lang.list_element(source.referent().unwrap_or(&source)).is_some() => {
                let list = self.value(iterable)?;
                let list = self.code.copied(list, source.head() != Head::RefMut);
                self.over_list(list, source.head() == Head::RefMut, None, round)?;
            }
            _ => self.over_iterator(iterable, &source, &iterator, round)?,
        }
        self.code.bind(round.end);
        self.close(scope);
        Ok(Value::UNIT)
    }

    fn over_range(&mut self, start: ExprId, end: ExprId, is_inclusive: bool, round: Round) -> Checked<()> {
        let (counter, mut limit) = (self.code.register(false), self.code.register(false));
        self.lower(start, Goal::Into(counter))?;
        self.lower(end, Goal::Into(limit))?;
        let is_empty = if is_inclusive { Orderings::GREATER } else { Orderings::AT_LEAST };
        self.compare_and_jump(is_empty, Value::Register(counter), Value::Register(limit), round.end);
        if is_inclusive {
            // The counter has 64 bits and is only tested for equality, so a loop over `0..=u8::MAX` can count to 256
            // without wrapping.
            let (last, one) = (Value::Register(limit), Value::Constant(Val::Int(1)));
            let after = self.arithmetic(Operator::Add, Scalar::Int(IntTy::I64), last, one, Goal::Any);
            limit = self.code.in_register(after);
        }
        let start = self.code.label_here();
        self.round(round, &Location::register(counter))?;
        self.code.emit(Instruction::Step { counter, end: limit, target: start.into() });
        Ok(())
    }

    fn over_list(&mut self, list: Reg, is_place: bool, part: Option<[Reg; 2]>, round: Round) -> Checked<()> {
        let list = if is_place { Location::behind(list) } else { Location::register(list) };
        let [index, end] =
            part.unwrap_or_else(|| [self.code.copied(Value::Constant(Val::Int(0)), false), self.length(&list)]);
        let item_ty = self.concrete(&self.body[round.pattern].ty)?;
        self.count_up(index, end, |this| {
            let element = list.then(Step::Element(index));
            let item = if is_place {
                Value::Register(this.borrow(&element))
            } else {
                this.read(&element, &item_ty, Goal::Any)
            };
            let item = this.code.in_register(item);
            this.round(round, &Location::register(item))
        })
    }

    pub fn count_up(&mut self, counter: Reg, end: Reg, body: impl FnOnce(&mut Self) -> Checked<()>) -> Checked<()> {
        let done = self.code.label();
        self.compare_and_jump(Orderings::AT_LEAST, Value::Register(counter), Value::Register(end), done);
        let start = self.code.label_here();
        body(self)?;
        self.code.emit(Instruction::Step { counter, end, target: start.into() });
        self.code.bind(done);
        Ok(())
    }

    fn over_iterator(&mut self, iterable: ExprId, source: &Ty, ty: &Ty, round: Round) -> Checked<()> {
        let mut value = self.value(iterable)?;
        if source != ty {
            let into_iter = (Lang::IntoIterator, "into_iter");
            value = self.call_trait(into_iter, std::slice::from_ref(source), vec![value], ty, Goal::Any)?;
        }
        let iterator = self.register(ty);
        self.code.assign(iterator, value);
        if let Some(is_place) = self.walks_a_list(ty) {
            let [items, front, back] = [(0, !is_place), (1, false), (2, false)].map(|(field, is_heavy)| {
                let to = self.code.register(is_heavy);
                self.read(&Location::register(iterator).then(Step::Field(field)), ty, Goal::Into(to));
                to
            });
            return self.over_list(items, is_place, Some([front, back]), round);
        }
        self.hold(iterator, ty);
        let place = Value::Register(self.borrow(&Location::register(iterator)));
        let option = self.items.lang.ty(Lang::Option, [self.concrete(&self.body[round.pattern].ty)?]);
        let start = self.code.label_here();
        let next =
            self.call_trait((Lang::Iterator, "next"), std::slice::from_ref(ty), vec![place], &option, Goal::Any)?;
        let next = self.code.in_register(next);
        self.jump_unless_variant(next, &option, SOME, round.end);
        self.round(round, &self.field_of_variant(Location::register(next), &option, 0))?;
        self.code.jump(start);
        Ok(())
    }

    /// For the library's iterators over `items[front..back]`, whether `items` is a `&mut`.
    fn walks_a_list(&self, iterator: &Ty) -> Option<bool> {
        let Head::Adt(id) = iterator.head() else { return None };
        self.items.def(id).has_attribute("list_iterator").then_some(())?;
        Some(self.items.field_types(iterator, 0).ok()?.first()?.head() == Head::RefMut)
    }

    fn round(&mut self, Round { label, pattern, body, end }: Round, item: &Location) -> Checked<()> {
        let (scope, next) = (self.scope(), self.code.label());
        self.exits.push(Exit { label, on_break: end, on_continue: next, goal: Goal::Discard, scope });
        self.bind_irrefutably(pattern, item)?;
        self.statement(body)?;
        self.close(scope);
        self.exits.pop();
        self.code.bind(next);
        Ok(())
    }
}

fn is_narrow_integer(ty: &Ty) -> bool {
    matches!(ty.head(), Head::Int(ty) if ty.bits() <= 64)
}
