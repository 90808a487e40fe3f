//! Collects a function's instructions, and makes them ready to run.

mod liveness;
mod price;
mod roles;

use crate::problem::{Checked, Problem};
use crate::syntax::ast::{Name, Span};
use crate::vm::code::{Function, Instruction, Operand, Operands, Reg, Released, Target};
use crate::vm::{Instantiation, Native, Val};
use roles::roles;

/// What is left above this is for the arguments of calls.
const MAX_REGISTERS: usize = 60_000;
const MAX_ARGUMENTS: usize = 4_000;

/// The result of an expression.
#[derive(Clone)]
pub enum Value {
    Register(Reg),
    /// The register is not read again.
    Moved(Reg),
    Constant(Val),
}

impl Value {
    pub const UNIT: Value = Value::Constant(Val::Unit);

    pub fn as_constant(&self) -> Option<&Val> {
        if let Value::Constant(value) = self { Some(value) } else { None }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Register {
    /// It may share an allocation, which another owner would have to copy in order to change it.
    pub is_heavy: bool,
    /// It may be assigned again.
    pub is_mutable: bool,
    /// It is borrowed or holds a loan, so its scope and not its last use says when it is released.
    pub is_pinned: bool,
    pub is_guard: bool,
}

#[derive(Clone, Copy)]
pub struct Label(u32);

#[derive(Default)]
struct LabelState {
    position: usize,
    is_used: bool,
}

#[derive(Default)]
pub struct Assembler {
    function: Function,
    registers: Vec<Register>,
    labels: Vec<LabelState>,
    /// Nothing is emitted while it is set.
    is_unreachable: bool,
    is_too_large: bool,
    /// Where the next instructions come from.
    pub span: Span,
}

impl std::ops::Index<Reg> for Assembler {
    type Output = Register;

    fn index(&self, register: Reg) -> &Register {
        &self.registers[usize::from(register)]
    }
}

impl std::ops::IndexMut<Reg> for Assembler {
    fn index_mut(&mut self, register: Reg) -> &mut Register {
        &mut self.registers[usize::from(register)]
    }
}

impl Assembler {
    pub fn register(&mut self, is_heavy: bool) -> Reg {
        if self.registers.len() == MAX_REGISTERS {
            self.is_too_large = true;
        } else {
            self.registers.push(Register { is_heavy, ..Register::default() });
        }
        (self.registers.len() - 1) as Reg
    }

    pub fn is_reachable(&self) -> bool {
        !self.is_unreachable
    }

    /// Notes that the last instruction never goes on to the next.
    pub fn diverge(&mut self) {
        self.is_unreachable = true;
    }

    pub fn emit(&mut self, mut instruction: Instruction) {
        if self.is_unreachable {
            return;
        }
        let roles = roles(&mut instruction);
        if let Some(target) = roles.target {
            self.labels[target.pc as usize].is_used = true;
        }
        self.is_unreachable = !roles.goes_on;
        self.function.code.push(instruction);
        self.function.spans.push(self.span);
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, Label(label): Label) {
        let label = &mut self.labels[label as usize];
        label.position = self.function.code.len();
        self.is_unreachable &= !label.is_used;
    }

    pub fn label_here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(Instruction::Jump { target: label.into() });
    }

    pub fn operand(&mut self, value: Value) -> Operand {
        match value {
            Value::Register(register) => Operand::Copy(register),
            Value::Moved(register) => Operand::Take(register),
            Value::Constant(value) => {
                let index = u16::try_from(self.function.constants.len());
                self.is_too_large |= index.is_err();
                self.function.constants.push(value);
                Operand::Constant(index.unwrap_or_default())
            }
        }
    }

    pub fn operands(&mut self, values: Vec<Value>) -> Operands {
        let start = self.function.operands.len() as u32;
        for value in values {
            let operand = self.operand(value);
            self.function.operands.push(operand);
        }
        Operands { start, end: self.function.operands.len() as u32 }
    }

    pub fn arguments(&mut self, values: Vec<Value>) -> Operands {
        self.is_too_large |= values.len() > MAX_ARGUMENTS;
        self.operands(values)
    }

    pub fn assign(&mut self, to: Reg, value: Value) {
        if !matches!(value, Value::Register(from) | Value::Moved(from) if from == to) {
            let value = self.operand(value);
            self.emit(Instruction::Move { to, value });
        }
    }

    /// A register from which the value can be read.
    pub fn in_register(&mut self, value: Value) -> Reg {
        match &value {
            Value::Register(register) | Value::Moved(register) => *register,
            // A constant is shared with the function in any case.
            Value::Constant(_) => self.copied(value, false),
        }
    }

    pub fn copied(&mut self, value: Value, is_heavy: bool) -> Reg {
        let to = self.register(is_heavy);
        self.assign(to, value);
        to
    }

    pub fn native(&mut self, to: Reg, native: Native, instantiation: Instantiation, args: Vec<Value>) -> Value {
        let (args, index) = (self.arguments(args), self.function.natives.len() as u32);
        self.function.natives.push((native, instantiation));
        self.emit(Instruction::Native { to, native: index, args });
        Value::Register(to)
    }

    pub fn return_value(&mut self, value: Value) {
        let value = self.operand(value);
        self.emit(Instruction::Return { value, released: Released::default(), fuel: 0 });
    }

    /// `name` is that of a function of the user's.
    pub fn finish(mut self, name: Option<Name>, parameters: usize) -> Checked<Function> {
        // Every label, and every call that never returns, needs an instruction after it.
        self.is_unreachable = false;
        self.return_value(Value::UNIT);
        self.register(false);
        if self.is_too_large {
            return Err(Problem::unsupported(self.span, "a function this long, which is past Rehearsal's limit"));
        }
        let Assembler { mut function, registers, labels, .. } = self;
        for instruction in &mut function.code {
            if let Some(target) = roles(instruction).target {
                target.pc = labels[target.pc as usize].position as u32;
            }
        }
        (function.name, function.registers) = (name, registers.len() as Reg);
        liveness::release_dead_values(&mut function, &registers, parameters);
        price::charge(&mut function);
        Ok(function)
    }
}

impl From<Label> for Target {
    fn from(Label(label): Label) -> Target {
        Target { pc: label, fuel: 0 }
    }
}
