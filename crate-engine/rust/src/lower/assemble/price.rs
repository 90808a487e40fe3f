//! What Wasmtime would charge for the code that an instruction stands for.

use super::roles::roles;
use crate::vm::arithmetic::Operator;
use crate::vm::code::{Function, Instruction};

/// Prices are in these parts of a fuel.
const PARTS: u32 = 4;
/// The optimizer dissolves most of the library's adapters and wrappers, but little of the user's own work.
const USER_WEIGHT: u32 = PARTS;
const LIBRARY_WEIGHT: u32 = 2;

fn price(instruction: &Instruction) -> u32 {
    use Instruction::*;
    match *instruction {
        Release { .. } | Borrow { .. } | Global { .. } => 0,
        Move { .. } | Cast { .. } | Jump { .. } | BorrowField { .. } | Return { .. } => 1,
        Variant { .. } | Field { .. } | TakeField { .. } | Length { .. } | Load { .. } | LoadField { .. } => 2,
        Integer { operator: Operator::Div | Operator::Rem, .. } => 8,
        IntegerWith { operator: Operator::Div | Operator::Rem, .. } => 5,
        Integer { .. } | IntegerWith { .. } | Arithmetic { .. } => 3,
        SetField { .. } | Store { .. } | StoreField { .. } | LoadLength { .. } | Method { .. } => 3,
        Branch { .. } | BranchWith { .. } | BranchNone { .. } | BranchUnlessVariant { .. } => 3,
        Step { .. } | Compare { .. } => 6,
        Element { .. } | LoadElement { .. } | BorrowElement { .. } | SetElement { .. } | StoreElement { .. } => 8,
        Record { fields: parts, .. } | List { items: parts, .. } => 2 * parts.range().len() as u32,
        Call { args, .. } | Native { args, .. } => 2 + args.range().len() as u32,
        CallPointer { args, .. } => 8 + args.range().len() as u32,
    }
}

/// Gives each jump and each return the fuel that it pays.
pub(super) fn charge(function: &mut Function) {
    let weight = if function.name.is_some() { USER_WEIGHT } else { LIBRARY_WEIGHT };
    let totals = function.code.iter().scan(0, |parts, instruction| {
        *parts += price(instruction) * weight;
        Some(parts.div_ceil(PARTS))
    });
    let before: Vec<u32> = std::iter::once(0).chain(totals).collect();
    for (at, instruction) in function.code.iter_mut().enumerate() {
        if let Instruction::Return { fuel, .. } = instruction {
            *fuel = before[at + 1];
        } else if let Some(target) = roles(instruction).target {
            // Rounding must never make a loop free.
            let least = if target.pc as usize <= at { 1 } else { i32::MIN };
            target.fuel = (before[at + 1] as i32 - before[target.pc as usize] as i32).max(least);
        }
    }
    function.fuel_before = before;
}
