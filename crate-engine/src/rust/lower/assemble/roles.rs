//! What each instruction reads and writes, and where it goes.

use crate::rust::vm::code::{Instruction, Operand, Operands, Reg, Target};

#[derive(Default)]
pub struct Roles<'i> {
    pub writes: Option<Reg>,
    /// Registers that are read or changed where they are, other than those that only ever hold scalars or places.
    pub reads: [Option<Reg>; 2],
    pub operand: Option<&'i mut Operand>,
    pub operands: Operands,
    pub target: Option<&'i mut Target>,
    /// The next instruction may follow.
    pub goes_on: bool,
}

pub fn roles(instruction: &mut Instruction) -> Roles<'_> {
    use Instruction::*;
    let base = Roles { goes_on: true, ..Roles::default() };
    match instruction {
        Release { .. } => base,
        Integer { to, .. }
        | IntegerWith { to, .. }
        | Arithmetic { to, .. }
        | Cast { to, .. }
        | Borrow { to, .. }
        | BorrowField { to, .. }
        | BorrowElement { to, .. }
        | Load { to, .. }
        | LoadField { to, .. }
        | LoadElement { to, .. }
        | LoadLength { to, .. }
        | Global { to, .. } => Roles { writes: Some(*to), ..base },
        Compare { to, left, right } => Roles { writes: Some(*to), reads: [Some(*left), Some(*right)], ..base },
        Variant { to, value: from } | TakeField { to, record: from, .. } | Method { to, object: from, .. } => {
            Roles { writes: Some(*to), reads: [Some(*from), None], ..base }
        }
        Move { to, value: from }
        | Field { to, record: from, .. }
        | Element { to, list: from, .. }
        | Length { to, list: from } => Roles { writes: Some(*to), operand: Some(from), ..base },
        Record { to, fields: operands, .. }
        | List { to, items: operands }
        | Call { to, args: operands, .. }
        | CallPointer { to, args: operands, .. }
        | Native { to, args: operands, .. } => Roles { writes: Some(*to), operands: *operands, ..base },
        SetField { record: whole, value, .. } | SetElement { list: whole, value, .. } => {
            Roles { reads: [Some(*whole), None], operand: Some(value), ..base }
        }
        Store { value, .. } | StoreField { value, .. } | StoreElement { value, .. } => {
            Roles { operand: Some(value), ..base }
        }
        Jump { target } => Roles { target: Some(target), goes_on: false, ..base },
        Branch { left, right, target, .. } => {
            Roles { reads: [Some(*left), Some(*right)], target: Some(target), ..base }
        }
        BranchWith { left: value, target, .. }
        | BranchNone { value, target, .. }
        | BranchUnlessVariant { value, target, .. } => {
            Roles { reads: [Some(*value), None], target: Some(target), ..base }
        }
        Step { target, .. } => Roles { target: Some(target), ..base },
        Return { value, .. } => Roles { operand: Some(value), goes_on: false, ..base },
    }
}
