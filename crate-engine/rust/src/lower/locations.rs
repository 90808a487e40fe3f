//! Place expressions: where they are, and the instructions that read, write and borrow them.

use super::Key;
use super::assemble::Value;
use super::facts::Fact;
use super::function::{Goal, Lowering};
use crate::items::Lang;
use crate::problem::Checked;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Head, IntTy, Ty};
use crate::vm::code::{Instruction, Operand, Reg};

#[derive(Clone)]
pub(super) struct Location {
    root: Reg,
    /// The root holds a `&mut` to where the steps start.
    is_indirect: bool,
    /// No borrow is on the way, so a value may be moved out.
    is_owned: bool,
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Field(u32),
    Element(Reg),
}

impl Location {
    pub fn register(root: Reg) -> Location {
        Location { root, is_indirect: false, is_owned: true, steps: Vec::new() }
    }

    pub fn behind(place: Reg) -> Location {
        Location { root: place, is_indirect: true, is_owned: false, steps: Vec::new() }
    }

    pub fn then(mut self, step: Step) -> Location {
        self.is_owned &= matches!(step, Step::Field(_));
        self.steps.push(step);
        self
    }

    pub fn borrowed(self) -> Location {
        Location { is_owned: false, ..self }
    }

    pub fn as_register(&self) -> Option<Reg> {
        (!self.is_indirect && self.steps.is_empty()).then_some(self.root)
    }

    pub fn may_be_out_of_bounds(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Element(_)))
    }

    fn split_last(&self) -> Option<(Location, Step)> {
        let mut parent = self.clone();
        parent.steps.pop().map(|last| (parent, last))
    }
}

impl Lowering<'_> {
    /// Any other expression is put in a temporary. `mutable` chooses between `Deref` and `DerefMut`, and the like.
    pub fn location(&mut self, expr: ExprId, mutable: bool) -> Checked<Location> {
        let outer = self.move_to(self.body[expr].span);
        let location = match self.body[expr].kind {
            _ if !self.code.is_reachable() => Ok(Location::register(self.code.register(false))),
            ExprKind::Local(local) => self.locals[local.0 as usize].clone().ok_or_else(|| self.internal("a local")),
            ExprKind::Static(def) => {
                let (to, initializer) = (self.code.register(true), self.function_id(Key::Item(def, [].into()))?);
                self.code.emit(Instruction::Global { to, initializer, is_static: true });
                Ok(Location::register(to).borrowed())
            }
            ExprKind::Field(record, field) => self.location(record, mutable).map(|it| it.then(Step::Field(field))),
            ExprKind::Deref(pointer) => self.pointee(expr, pointer, mutable),
            ExprKind::Index(list, index) => self.element(expr, list, index, mutable),
            _ => self.temporary(expr, mutable),
        };
        self.code.span = outer;
        location
    }

    fn temporary(&mut self, expr: ExprId, mutable: bool) -> Checked<Location> {
        let ty = self.ty(expr)?;
        if !mutable && !self.holds(Fact::Guard, &ty) {
            let value = self.value(expr)?;
            return Ok(Location::register(self.code.in_register(value)).borrowed());
        }
        let register = self.register(&ty);
        self.lower(expr, Goal::Into(register))?;
        self.code[register].is_mutable = true;
        self.hold(register, &ty);
        Ok(Location::register(register))
    }

    fn pointee(&mut self, whole: ExprId, pointer: ExprId, mutable: bool) -> Checked<Location> {
        let ty = self.ty(pointer)?;
        match (ty.head(), &self.body[pointer].kind) {
            (_, &ExprKind::Borrow { mutable: is_unique, place }) => {
                Ok(self.location(place, mutable && is_unique)?.borrowed())
            }
            (Head::Ref, _) => Ok(self.location(pointer, false)?.borrowed()),
            (Head::RefMut, _) => {
                let place = self.shared(pointer, Goal::Any)?;
                Ok(Location::behind(self.code.in_register(place)))
            }
            (Head::Adt(id), _) if self.items.lang.is_any(id, &[Lang::Box]) => self.location(pointer, mutable),
            (Head::Adt(id), _) if self.items.lang.is_any(id, &[Lang::Rc, Lang::Arc, Lang::Vec, Lang::String]) => {
                Ok(self.location(pointer, mutable)?.borrowed())
            }
            _ => {
                let method = if mutable { (Lang::DerefMut, "deref_mut") } else { (Lang::Deref, "deref") };
                let receiver = self.borrow_of(pointer, mutable, Goal::Any)?;
                self.overloaded(whole, mutable, method, &[ty], vec![receiver])
            }
        }
    }

    fn element(&mut self, whole: ExprId, list: ExprId, index: ExprId, mutable: bool) -> Checked<Location> {
        let types = [self.ty(list)?, self.ty(index)?];
        if self.items.lang.list_element(&types[0]).is_none() || types[1].head() != Head::Int(IntTy::Usize) {
            let method = if mutable { (Lang::IndexMut, "index_mut") } else { (Lang::Index, "index") };
            let args = vec![self.borrow_of(list, mutable, Goal::Any)?, self.value(index)?];
            return self.overloaded(whole, mutable, method, &types, args);
        }
        let mut location = self.location(list, mutable)?;
        for step in &mut location.steps {
            if let Step::Element(earlier) = step {
                let kept = self.kept_across(Value::Register(*earlier), &[index]);
                *earlier = self.code.in_register(kept);
            }
        }
        let index = self.value(index)?;
        Ok(location.then(Step::Element(self.code.in_register(index))))
    }

    fn overloaded(
        &mut self,
        whole: ExprId,
        mutable: bool,
        method: (Lang, &str),
        types: &[Ty],
        args: Vec<Value>,
    ) -> Checked<Location> {
        let reference = self.call_trait(method, types, args, &Ty::reference(mutable, self.ty(whole)?), Goal::Any)?;
        let reference = self.code.in_register(reference);
        Ok(if mutable { Location::behind(reference) } else { Location::register(reference).borrowed() })
    }

    /// `&expr`, which is the value itself.
    pub fn shared(&mut self, expr: ExprId, goal: Goal) -> Checked<Value> {
        let ty = self.ty(expr)?;
        match self.body[expr].kind {
            ExprKind::Deref(pointer) if self.body[pointer].ty.head() == Head::Ref => self.shared(pointer, goal),
            ref kind if !kind.is_place() && !self.holds(Fact::Guard, &ty) => {
                self.lower(expr, if let Goal::Into(_) = goal { goal } else { Goal::Any })
            }
            _ => {
                let location = self.location(expr, false)?;
                Ok(self.read(&location, &ty, goal))
            }
        }
    }

    pub fn borrow_of(&mut self, expr: ExprId, mutable: bool, goal: Goal) -> Checked<Value> {
        if !mutable {
            return self.shared(expr, goal);
        }
        let location = self.location(expr, true)?;
        Ok(Value::Register(self.borrow(&location)))
    }

    /// Uses the value at a location: moves it, or copies it if its type is `Copy`.
    pub fn consume(&mut self, location: &Location, ty: &Ty, goal: Goal) -> Checked<Value> {
        let root = self.code[location.root];
        // The last use of any other register is found later, with no need to know its type.
        let may_move = location.is_owned && (root.is_mutable || root.is_pinned) && self.linker.is_heavy(ty);
        if may_move && !self.holds(Fact::Copy, ty) {
            match location.steps[..] {
                [] => return Ok(Value::Moved(location.root)),
                [Step::Field(field)] => {
                    let to = self.destination(goal, ty);
                    self.code.emit(Instruction::TakeField { to, record: location.root, field });
                    return Ok(Value::Register(to));
                }
                _ => {}
            }
        }
        let value = self.read(location, ty, goal);
        if matches!(ty.head(), Head::Closure(..)) && self.holds(Fact::Copy, ty) {
            return self.copy_closure(value, ty);
        }
        Ok(value)
    }

    pub fn read(&mut self, location: &Location, ty: &Ty, goal: Goal) -> Value {
        Value::Register(location.as_register().unwrap_or_else(|| {
            let to = self.destination(goal, ty);
            self.read_into(location, to);
            to
        }))
    }

    /// A register with the value of a record or a list.
    pub fn read_whole(&mut self, location: &Location) -> Reg {
        location.as_register().unwrap_or_else(|| {
            let to = self.code.register(true);
            self.read_into(location, to);
            to
        })
    }

    fn read_into(&mut self, location: &Location, to: Reg) {
        let instruction = match location.split_last() {
            None => Instruction::Load { to, place: location.root },
            Some((parent, last)) if location.is_indirect => match (self.borrow(&parent), last) {
                (place, Step::Field(field)) => Instruction::LoadField { to, place, field },
                (place, Step::Element(index)) => Instruction::LoadElement { to, place, index },
            },
            Some((parent, last)) => match (Operand::Copy(self.read_whole(&parent)), last) {
                (record, Step::Field(field)) => Instruction::Field { to, record, field },
                (list, Step::Element(index)) => Instruction::Element { to, list, index },
            },
        };
        self.code.emit(instruction);
    }

    pub fn length(&mut self, list: &Location) -> Reg {
        let to = self.code.register(false);
        let instruction = if list.is_indirect {
            Instruction::LoadLength { to, place: self.borrow(list) }
        } else {
            Instruction::Length { to, list: Operand::Copy(self.read_whole(list)) }
        };
        self.code.emit(instruction);
        to
    }

    /// A register with a `&mut` to the location.
    pub fn borrow(&mut self, location: &Location) -> Reg {
        let mut place = location.root;
        if !location.is_indirect {
            place = self.code.register(false);
            self.code[location.root].is_pinned = true;
            self.code.emit(Instruction::Borrow { to: place, register: location.root });
        }
        for &step in &location.steps {
            let to = self.code.register(false);
            self.code.emit(match step {
                Step::Field(field) => Instruction::BorrowField { to, place, field },
                Step::Element(index) => Instruction::BorrowElement { to, place, index },
            });
            place = to;
        }
        place
    }

    pub fn write(&mut self, location: &Location, value: Value) {
        if let Some(register) = location.as_register() {
            return self.code.assign(register, value);
        }
        let value = self.code.operand(value);
        let instruction = match location.split_last() {
            None => Instruction::Store { place: location.root, value },
            Some((parent, last)) => match (parent.as_register(), last) {
                (Some(record), Step::Field(field)) => Instruction::SetField { record, field, value },
                (Some(list), Step::Element(index)) => Instruction::SetElement { list, index, value },
                (None, Step::Field(field)) => Instruction::StoreField { place: self.borrow(&parent), field, value },
                (None, Step::Element(index)) => Instruction::StoreElement { place: self.borrow(&parent), index, value },
            },
        };
        self.code.emit(instruction);
    }
}
