//! Arithmetic under a profile with `overflow-checks`, where `0u32 - 1` panics.
//!
//! The standard library is compiled without the checks, but a few of its functions take their caller's setting. The
//! library marks those with `#[inherits_overflow_checks]`, or names a stand-in with `#[with_overflow_checks = "..."]`.

use super::assemble::Value;
use super::function::{Goal, Lowering};
use crate::types::{DefId, IntTy, Ty};
use crate::vm::arithmetic::{self, Operator, Scalar};
use crate::vm::{Halt, Instantiation, Machine, Val, VmResult};
use std::rc::Rc;

/// The operation, a comparison and a branch, each with its operands.
const FUEL: u64 = 8;

impl Lowering<'_> {
    /// An operator of the source, as opposed to one that the lowerer needs for itself.
    pub fn written_arithmetic(
        &mut self,
        operator: Operator,
        ty: Scalar,
        left: Value,
        right: Value,
        goal: Goal,
    ) -> Value {
        // `-128i8` is a literal, although 128 is no `i8`.
        let is_literal = operator == Operator::Negate && left.as_constant().is_some();
        match ty {
            Scalar::Int(ty) if self.checks_overflow && verb(operator).is_some() && !is_literal => {
                let operation = Value::Constant(Val::Opaque(Rc::new((operator, ty))));
                self.runtime(checked, vec![operation, left, right], &Ty::bool(), goal)
            }
            _ => self.arithmetic(operator, ty, left, right, goal),
        }
    }

    /// The function that a call of `def` means here.
    pub fn under_profile(&self, def: DefId) -> DefId {
        let written = self.items.def(def);
        let name = written.attribute("with_overflow_checks").filter(|_| self.checks_overflow);
        name.and_then(|name| self.items.defs.value_member(written.parent?, name)).unwrap_or(def)
    }
}

/// `None` for an operator that is the same under every profile.
fn verb(operator: Operator) -> Option<&'static str> {
    Some(match operator {
        Operator::Add => "add",
        Operator::Sub => "subtract",
        Operator::Mul => "multiply",
        Operator::Negate => "negate",
        Operator::Shl => "shift left",
        Operator::Shr => "shift right",
        _ => return None,
    })
}

fn checked(machine: &mut Machine, _: &Instantiation, args: &mut [Val]) -> VmResult<Val> {
    let [operation, left, right] = &*args else { return Err(Halt::mismatch("an operator and its operands")) };
    let &(operator, ty) = operation.as_opaque::<(Operator, IntTy)>()?;
    machine.charge(FUEL)?;
    if let Some(verb) = verb(operator)
        && !fits(operator, ty, left.as_bits()?, right.as_bits()?)
    {
        return Err(Halt::panic(&*format!("attempt to {verb} with overflow")));
    }
    match ty.bits() {
        ..=64 => arithmetic::narrow(operator, ty, left.as_i64()?, right.as_i64()?),
        _ => arithmetic::self_typed(operator, left, right),
    }
}

/// The operands are sign-extended.
fn fits(operator: Operator, ty: IntTy, left: u128, right: u128) -> bool {
    let signed = |result: Option<i128>| result.is_some_and(|it| ty.min() <= it && it <= ty.max() as i128);
    let unsigned = |result: Option<u128>| result.is_some_and(|it| it <= ty.max());
    match (operator, ty.is_signed()) {
        (Operator::Add, true) => signed((left as i128).checked_add(right as i128)),
        (Operator::Sub, true) => signed((left as i128).checked_sub(right as i128)),
        (Operator::Mul, true) => signed((left as i128).checked_mul(right as i128)),
        (Operator::Negate, _) => signed((left as i128).checked_neg()),
        (Operator::Add, false) => unsigned(left.checked_add(right)),
        (Operator::Sub, false) => unsigned(left.checked_sub(right)),
        (Operator::Mul, false) => unsigned(left.checked_mul(right)),
        _ => right < u128::from(ty.bits()),
    }
}
