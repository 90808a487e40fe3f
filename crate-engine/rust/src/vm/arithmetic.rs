//! Operators and casts on primitives, as a release build for wasm32 does them.

use super::unpaid;
use super::{Halt, Val, VmResult};
use crate::types::{FloatTy, IntTy};
use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Not, Rem, Sub};

/// wasm has no instruction for these, so compiled code calls a routine that takes about this much fuel.
const FLOAT_REMAINDER: u64 = 250;
const WIDE_PRODUCT: u64 = 64;
const WIDE_QUOTIENT: u64 = 400;
/// The routine for a quotient has a quick path for operands that fit in 64 bits.
const SHORT_QUOTIENT: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    /// Ignores its right operand. Multiplying by -1 would not flip the sign of a NaN.
    Negate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int(IntTy),
    Float(FloatTy),
}

/// A set of the outcomes of a comparison, of which the fourth is "unordered".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orderings(u8);

impl Orderings {
    pub const LESS: Orderings = Orderings(0b001);
    pub const EQUAL: Orderings = Orderings(0b010);
    pub const GREATER: Orderings = Orderings(0b100);
    pub const AT_MOST: Orderings = Orderings(0b011);
    pub const AT_LEAST: Orderings = Orderings(0b110);

    #[inline(always)]
    pub fn has(self, order: Option<Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 != 0
    }
}

impl Not for Orderings {
    type Output = Orderings;

    fn not(self) -> Orderings {
        Orderings(!self.0 & 0b1111)
    }
}

/// For integers of at most 64 bits.
pub fn narrow(operator: Operator, ty: IntTy, left: i64, right: i64) -> VmResult<Val> {
    let widen = |bits: i64| if ty.is_signed() { bits as u128 } else { (bits as u64).into() };
    match narrow_bits(operator, ty, left, right) {
        Some(bits) => Ok(Val::wrapping_narrow(ty, bits)),
        None => divide(operator, ty, widen(left), widen(right)),
    }
}

/// The result before it is cut to the type's width. `None` for a division with a sign or a zero.
#[inline(always)]
pub(super) fn narrow_bits(operator: Operator, ty: IntTy, left: i64, right: i64) -> Option<i64> {
    // Many processors divide 32 bits several times as fast as 64.
    let are_short = (left | right) >> 32 == 0;
    Some(match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Sub => left.wrapping_sub(right),
        Operator::Mul => left.wrapping_mul(right),
        Operator::Negate => left.wrapping_neg(),
        Operator::Div | Operator::Rem if right <= 0 || left < 0 => return None,
        Operator::Div if are_short => (left as u32).checked_div(right as u32)?.into(),
        Operator::Rem if are_short => (left as u32).checked_rem(right as u32)?.into(),
        Operator::Div => (left as u64 / right as u64) as i64,
        Operator::Rem => (left as u64 % right as u64) as i64,
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::Shl => left << (right as u32 & (ty.bits() - 1)),
        Operator::Shr if ty.is_signed() => left >> (right as u32 & (ty.bits() - 1)),
        Operator::Shr => (left as u64 >> (right as u32 & (ty.bits() - 1))) as i64,
    })
}

fn divide(operator: Operator, ty: IntTy, left: u128, right: u128) -> VmResult<Val> {
    let overflows = ty.is_signed() && left as i128 == ty.min() && right as i128 == -1;
    let bits = match (operator, ty.is_signed()) {
        (Operator::Div, _) if right == 0 => Err("attempt to divide by zero"),
        (Operator::Div, _) if overflows => Err("attempt to divide with overflow"),
        (Operator::Div, true) => Ok((left as i128 / right as i128) as u128),
        (Operator::Div, false) => Ok(left / right),
        _ if right == 0 => Err("attempt to calculate the remainder with a divisor of zero"),
        _ if overflows => Err("attempt to calculate the remainder with overflow"),
        (_, true) => Ok((left as i128 % right as i128) as u128),
        (_, false) => Ok(left % right),
    };
    bits.map(|bits| Val::wrapping(ty, bits)).map_err(Halt::panic)
}

/// For floats and 128-bit integers, whose values tell their type.
#[inline]
pub fn self_typed(operator: Operator, left: &Val, right: &Val) -> VmResult<Val> {
    match (left, right) {
        (Val::F32(left), Val::F32(right)) => Ok(Val::F32(float(operator, *left, *right))),
        (Val::F64(left), Val::F64(right)) => Ok(Val::F64(float(operator, *left, *right))),
        (Val::I128(left), _) => wide(operator, IntTy::I128, **left as u128, right.as_bits()?),
        _ => wide(operator, IntTy::U128, left.as_bits()?, right.as_bits()?),
    }
}

#[inline(always)]
fn float<F>(operator: Operator, left: F, right: F) -> F
where
    F: Add<Output = F> + Sub<Output = F> + Mul<Output = F> + Div<Output = F> + Rem<Output = F> + Neg<Output = F>,
{
    match operator {
        Operator::Add => left + right,
        Operator::Sub => left - right,
        Operator::Mul => left * right,
        Operator::Div => left / right,
        Operator::Negate => -left,
        _ => {
            unpaid::add(FLOAT_REMAINDER);
            left % right
        }
    }
}

#[inline(never)]
fn wide(operator: Operator, ty: IntTy, left: u128, right: u128) -> VmResult<Val> {
    match operator {
        Operator::Mul => unpaid::add(WIDE_PRODUCT),
        Operator::Div | Operator::Rem if (left | right) >> 64 == 0 => unpaid::add(SHORT_QUOTIENT),
        Operator::Div | Operator::Rem => unpaid::add(WIDE_QUOTIENT),
        _ => {}
    }
    let bits = match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Sub => left.wrapping_sub(right),
        Operator::Mul => left.wrapping_mul(right),
        Operator::Negate => left.wrapping_neg(),
        Operator::Div | Operator::Rem => return divide(operator, ty, left, right),
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::Shl => left.wrapping_shl(right as u32),
        Operator::Shr if ty.is_signed() => (left as i128).wrapping_shr(right as u32) as u128,
        Operator::Shr => left.wrapping_shr(right as u32),
    };
    Ok(Val::wrapping(ty, bits))
}

/// `value as ty`
#[inline]
pub fn cast(value: &Val, ty: Scalar) -> VmResult<Val> {
    macro_rules! to_float {
        ($number:expr, $ty:expr) => {
            match $ty {
                FloatTy::F32 => Val::F32($number as f32),
                FloatTy::F64 => Val::F64($number as f64),
            }
        };
    }
    Ok(match (value, ty) {
        (Val::F32(number), Scalar::Int(ty)) => saturate((*number).into(), ty),
        (Val::F64(number), Scalar::Int(ty)) => saturate(*number, ty),
        (_, Scalar::Int(ty)) => Val::wrapping(ty, value.as_bits()?),
        (Val::F32(number), Scalar::Float(ty)) => to_float!(*number, ty),
        (Val::F64(number), Scalar::Float(ty)) => to_float!(*number, ty),
        (Val::Int(number), Scalar::Float(ty)) => to_float!(*number, ty),
        (Val::I128(number), Scalar::Float(ty)) => to_float!(**number, ty),
        (_, Scalar::Float(ty)) => to_float!(value.as_bits()?, ty),
    })
}

fn saturate(number: f64, ty: IntTy) -> Val {
    match ty {
        IntTy::I128 => Val::wrapping(ty, number as i128 as u128),
        IntTy::U128 => Val::wrapping(ty, number as u128),
        IntTy::U64 => Val::U64(number as u64),
        _ => Val::Int((number as i64).clamp(ty.min() as i64, ty.max() as i64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(result: VmResult<Val>) -> String {
        result.map_or_else(|halt| format!("{halt:?}"), |value| format!("{value:?}"))
    }

    #[test]
    fn narrow_integers_agree_with_the_compiler() {
        for left in i8::MIN..=i8::MAX {
            for right in [-128i8, -7, -1, 1, 3, 9, 127] {
                let run = |operator| narrow(operator, IntTy::I8, left.into(), right.into()).ok()?.as_i64().ok();
                assert_eq!(run(Operator::Mul), Some(left.wrapping_mul(right).into()));
                assert_eq!(run(Operator::Div), left.checked_div(right).map(i64::from));
                assert_eq!(run(Operator::Rem), left.checked_rem(right).map(i64::from));
                assert_eq!(run(Operator::Shr), Some(left.wrapping_shr(right as u32).into()));
            }
        }
    }

    #[test]
    fn the_top_bit_of_a_u64_is_no_sign() {
        assert_eq!(outcome(narrow(Operator::Div, IntTy::U64, -2, -1)), "U64(0)");
        assert_eq!(outcome(narrow(Operator::Shr, IntTy::U64, -1, 63)), "U64(1)");
    }

    #[test]
    fn casts_from_floats_saturate() {
        assert_eq!(outcome(cast(&Val::F32(300.0), Scalar::Int(IntTy::U8))), "Int(255)");
        assert_eq!(outcome(cast(&Val::F64(f64::NAN), Scalar::Int(IntTy::I32))), "Int(0)");
    }
}
