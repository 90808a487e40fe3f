//! A closure is a record of its captures.

use super::assemble::Value;
use super::captures::CaptureMode;
use super::function::{Goal, Lowering};
use super::locations::{Location, Step};
use super::runtime;
use crate::problem::Checked;
use crate::types::{Head, Ty};
use crate::vm::code::{Instruction, Operand};

impl Lowering<'_> {
    pub fn closure(&mut self, ty: &Ty, goal: Goal) -> Checked<Value> {
        let mut fields = Vec::new();
        for capture in self.linker.captures_of(ty)?.iter() {
            let variable = self.locals[capture.local.0 as usize].clone().ok_or_else(|| self.internal("a local"))?;
            fields.push(match capture.mode {
                // A `move` closure may take only some fields of a variable, so the variable is left as it is.
                CaptureMode::Shared => self.read(&variable, &capture.ty, Goal::Any),
                CaptureMode::Moved => self.consume(&variable.borrowed(), &capture.ty, Goal::Any)?,
                CaptureMode::Place => Value::Register(self.borrow(&variable)),
                CaptureMode::Cell => {
                    let value = self.consume(&variable.borrowed(), &capture.ty, Goal::Any)?;
                    self.in_new_cell(value)
                }
            });
        }
        Ok(if fields.is_empty() { Value::UNIT } else { self.record(0, fields, goal) })
    }

    fn in_new_cell(&mut self, value: Value) -> Value {
        self.runtime(runtime::in_new_cell, vec![value], &Ty::reference(true, Ty::unit()), Goal::Any)
    }

    /// Lowers a closure's own function, and gives the number of its parameters.
    pub fn closure_body(&mut self, ty: &Ty) -> Checked<usize> {
        let Head::Closure(_, index) = ty.head() else { return Err(self.internal("a closure")) };
        let (captures, closure) = (self.linker.captures_of(ty)?, &self.body.closures[index as usize]);
        self.move_to(self.body[closure.value].span);
        let parameters = self.with_parameters(&closure.params, closure.value, |this| {
            let record = Operand::Copy(this.code.register(!captures.is_empty()));
            for (field, capture) in (0..).zip(captures.iter()) {
                let is_place = matches!(capture.mode, CaptureMode::Place | CaptureMode::Cell);
                let to = this.code.register(!is_place && this.linker.is_heavy(&capture.ty));
                this.code.emit(Instruction::Field { to, record, field });
                this.locals[capture.local.0 as usize] =
                    Some(if is_place { Location::behind(to) } else { Location::register(to) });
            }
            Ok(())
        })?;
        Ok(parameters + 1)
    }

    /// Copying a closure that changes what it captured also copies those cells, so that the two count apart. Any other
    /// value is given back as it is.
    pub fn copy_closure(&mut self, original: Value, ty: &Ty) -> Checked<Value> {
        let Head::Closure(..) = ty.head() else { return Ok(original) };
        let captures = self.linker.captures_of(ty)?;
        if captures.iter().all(|capture| capture.mode != CaptureMode::Cell) {
            return Ok(original);
        }
        let copy = self.code.copied(original, true);
        for (field, _) in (0..).zip(captures.iter()).filter(|(_, capture)| capture.mode == CaptureMode::Cell) {
            let slot = Location::register(copy).then(Step::Field(field));
            let place = Location::behind(self.read_whole(&slot));
            let state = Value::Register(self.read_whole(&place));
            let cell = self.in_new_cell(state);
            self.write(&slot, cell);
        }
        Ok(Value::Register(copy))
    }
}
