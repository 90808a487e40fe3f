//! What each instruction reads and writes, and where it goes.

use crate::vm::code::{Instruction, Operand, Operands, Reg, Target};

#[derive(Default)]
pub struct Roles<'i> {
    pub writes: Option<Reg>,
    /// Registers that are read or changed where they are.
    pub reads: [Option<Reg>; 2],
    pub operand: Option<&'i mut Operand>,
    pub operands: Operands,
    pub target: Option<&'i mut Target>,
    /// The next instruction may follow.
    pub goes_on: bool,
}

pub fn roles(instruction: &mut Instruction) -> Roles<'_> {
    use Instruction::*;
    let none = Roles { goes_on: true, ..Roles::default() };
    let one = |register: &Reg| [Some(*register), None];
    let two = |first: &Reg, second: &Reg| [Some(*first), Some(*second)];
    match instruction {
        Release { .. } => none,
        Borrow { to, .. } | Global { to, .. } => Roles { writes: Some(*to), ..none },
        IntegerWith { to, left: from, .. }
        | Cast { to, value: from, .. }
        | Variant { to, value: from }
        | TakeField { to, record: from, .. }
        | BorrowField { to, place: from, .. }
        | Load { to, place: from }
        | LoadField { to, place: from, .. }
        | LoadLength { to, place: from }
        | Method { to, object: from, .. } => Roles { writes: Some(*to), reads: one(from), ..none },
        Integer { to, left, right, .. }
        | Arithmetic { to, left, right, .. }
        | Compare { to, left, right }
        | BorrowElement { to, place: left, index: right }
        | LoadElement { to, place: left, index: right } => Roles { writes: Some(*to), reads: two(left, right), ..none },
        Move { to, value: from } | Field { to, record: from, .. } | Length { to, list: from } => {
            Roles { writes: Some(*to), operand: Some(from), ..none }
        }
        Element { to, list, index } => Roles { writes: Some(*to), reads: one(index), operand: Some(list), ..none },
        Record { to, fields: operands, .. }
        | List { to, items: operands }
        | Call { to, args: operands, .. }
        | Native { to, args: operands, .. } => Roles { writes: Some(*to), operands: *operands, ..none },
        CallPointer { to, pointer, args } => Roles { writes: Some(*to), reads: one(pointer), operands: *args, ..none },
        SetField { record: whole, value, .. }
        | Store { place: whole, value }
        | StoreField { place: whole, value, .. } => Roles { reads: one(whole), operand: Some(value), ..none },
        SetElement { list, index, value } | StoreElement { place: list, index, value } => {
            Roles { reads: two(list, index), operand: Some(value), ..none }
        }
        Jump { target } => Roles { target: Some(target), goes_on: false, ..none },
        Branch { left, right, target, .. } | Step { counter: left, end: right, target } => {
            Roles { reads: two(left, right), target: Some(target), ..none }
        }
        BranchWith { left: value, target, .. }
        | BranchNone { value, target, .. }
        | BranchUnlessVariant { value, target, .. } => Roles { reads: one(value), target: Some(target), ..none },
        Return { value, .. } => Roles { operand: Some(value), goes_on: false, ..none },
    }
}
