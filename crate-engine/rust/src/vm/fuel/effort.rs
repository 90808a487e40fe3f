//! What the interpreter itself spends, which fuel does not tell: a call or a tuple that the compiler dissolves is nearly
//! free on the server, and dear here.
//!
//! Effort is in about nanoseconds of an optimized build. It is sampled, so that the loop has nothing more to count: a
//! sample takes all the fuel since the last one to have been spent on code like that which reached it.

use crate::vm::code::{Function, Instruction};
use crate::vm::{Machine, Val, VmResult, unpaid};
use std::ops::Range;

/// How many instructions or values one sample looks at.
const SAMPLE: usize = 128;
/// For each fuel that a native charges. One that is slower says so with [`Machine::exert`].
const NATIVE_FUEL: u64 = 2;

impl Machine<'_> {
    /// Counts work that takes the interpreter far longer than its fuel suggests.
    pub fn exert(&mut self, effort: u64) -> VmResult<()> {
        unpaid::exert(effort);
        self.fuel.check_effort()
    }

    /// The effort that `fuel` takes in the code that has just paid.
    pub(super) fn effort_of(&mut self, fuel: u64) -> VmResult<u64> {
        use Instruction::*;
        let Some(frame) = self.frames.last() else { return Ok(0) };
        let (function, pc, base) = (frame.function, frame.pc, frame.base);
        let top = base + usize::from(function.registers);
        let (function, code) = match function.code.get(pc.wrapping_sub(1)) {
            Some(Native { .. }) => return Ok(fuel.saturating_mul(NATIVE_FUEL)),
            // The fuel was paid by a function that has just returned, so its frame is rebuilt to see which code it ran.
            Some(&Call { function: id, to, .. }) => {
                let callee = self.enter(id, top, to)?;
                self.frames.pop();
                (callee, 0..callee.code.len())
            }
            Some(
                Jump { target }
                | Branch { target, .. }
                | BranchWith { target, .. }
                | BranchNone { target, .. }
                | BranchUnlessVariant { target, .. }
                | Step { target, .. },
            ) if (target.pc as usize) < pc => (function, target.pc as usize..pc),
            _ => (function, 0..pc),
        };
        // An instruction does not say whether it works on floats or on 128 bits, but the values nearby do.
        let mut nearby = self.stack[base..top].iter().take(SAMPLE).chain(function.constants.iter().take(SAMPLE));
        let is_wide = nearby.any(|value| matches!(value, Val::I128(_) | Val::U128(_)));
        Ok(effort_in(function, code, is_wide, fuel))
    }
}

fn effort_in(function: &Function, Range { start, end }: Range<usize>, is_wide: bool, fuel: u64) -> u64 {
    let end = end.min(start + SAMPLE);
    let effort: u64 = function.code[start..end].iter().map(|instruction| effort(instruction, is_wide)).sum();
    let price = function.fuel_before[end] - function.fuel_before[start];
    fuel.saturating_mul(effort) / u64::from(price.max(1))
}

fn effort(instruction: &Instruction, is_wide: bool) -> u64 {
    use Instruction::*;
    match *instruction {
        Arithmetic { .. } | Cast { .. } if is_wide => 40,
        Integer { .. } | IntegerWith { .. } | Cast { .. } | Step { .. } | Jump { .. } => 4,
        Branch { .. } | BranchWith { .. } | BranchNone { .. } | BranchUnlessVariant { .. } => 4,
        Move { .. } | Release { .. } | Variant { .. } | Borrow { .. } | Length { .. } => 5,
        Arithmetic { .. } | Compare { .. } | Field { .. } | TakeField { .. } | SetField { .. } => 8,
        Element { .. } | SetElement { .. } | BorrowField { .. } | Global { .. } => 8,
        Load { .. } | LoadField { .. } | LoadElement { .. } | LoadLength { .. } | BorrowElement { .. } => 14,
        Store { .. } | StoreField { .. } | StoreElement { .. } => 18,
        Return { .. } | Method { .. } => 14,
        Call { args, .. } | CallPointer { args, .. } => 8 + 4 * args.range().len() as u64,
        Native { args, .. } => 20 + 6 * args.range().len() as u64,
        Record { fields: parts, .. } | List { items: parts, .. } => 30 + 6 * parts.range().len() as u64,
    }
}
