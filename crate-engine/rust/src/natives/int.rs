//! The integer methods that are more than an instruction or two. Values are handled as 128 sign-extended bits.

use super::cost::effort;
use super::{Instantiation, Native, bytes, cost, list};
use crate::types::IntTy;
use crate::vm::{Halt, Machine, Val, VmResult};

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "low_bits" => |_, of, args| Ok(Val::wrapping(of.int()?, args[0].as_bits()?)),
        "convert" => |_, of, args| convert(of.int()?, &args[0]),
        "count_ones" => |_, of, args| count(top_aligned(of, &args[0])?.count_ones()),
        "leading_zeros" => |_, of, args| count(top_aligned(of, &args[0])?.leading_zeros().min(of.int()?.bits())),
        "trailing_zeros" => |_, of, args| count(args[0].as_bits()?.trailing_zeros().min(of.int()?.bits())),
        "swap_bytes" => |_, of, args| Ok(Val::wrapping(of.int()?, top_aligned(of, &args[0])?.swap_bytes())),
        "reverse_bits" => |_, of, args| Ok(Val::wrapping(of.int()?, top_aligned(of, &args[0])?.reverse_bits())),
        "rotate_left" => |_, of, args| {
            let ty = of.int()?;
            let rotated = top_aligned(of, &args[0])?.rotate_left(args[1].as_i64()? as u32 % ty.bits());
            Ok(Val::wrapping(ty, rotated >> (128 - ty.bits()) | rotated))
        },
        "to_le_bytes" => |machine, of, args| {
            machine.exert(effort::FEW_BYTES)?;
            Ok(bytes::list(&little_endian(of.int()?, &args[..1])?))
        },
        "little_endian" => |machine, of, args| {
            let (ty, values) = (of.int()?, args[0].as_slice()?);
            let len = values.len().saturating_mul(ty.bits() as usize / 8);
            list::reserve(machine, len)?;
            machine.charge(cost::of(len, cost::COPIED_BYTE))?;
            Ok(bytes::list(&little_endian(ty, values)?))
        },
        "from_le_bytes" => |machine, of, args| {
            machine.exert(effort::FEW_BYTES)?;
            let bits = bytes::of(&args[0])?.iter().rfold(0, |bits, byte| bits << 8 | u128::from(*byte));
            Ok(Val::wrapping(of.int()?, bits))
        },
        "checked_add" => |_, of, args| checked(of.int()?, args, i128::checked_add, u128::checked_add),
        "checked_sub" => |_, of, args| checked(of.int()?, args, i128::checked_sub, u128::checked_sub),
        "checked_mul" => |machine, of, args| {
            machine.charge(if of.int()?.bits() < 64 { 0 } else { cost::CHECKED_WIDE_PRODUCT })?;
            checked(of.int()?, args, i128::checked_mul, u128::checked_mul)
        },
        "checked_pow" => |machine, of, args| {
            step_through(machine, &args[1])?;
            checked(of.int()?, args, |a, b| a.checked_pow(b as u32), |a, b| a.checked_pow(b as u32))
        },
        "pow" => |machine, of, args| {
            let exponent = step_through(machine, &args[1])? as u32;
            Ok(Val::wrapping(of.int()?, args[0].as_bits()?.wrapping_pow(exponent)))
        },
        "square_root" => |machine, _, args| Ok(Val::wrapping(IntTy::U128, step_through(machine, &args[0])?.isqrt())),
        "parse" => |machine, of, args| {
            let text = args[0].as_str()?;
            machine.charge(cost::of(text.len(), cost::TEXT_BYTE))?;
            let number = parse(of.int()?, text, args[1].as_i64()? as u32);
            Ok(Val::result(number.map_err(|kind| Val::Int(kind as i64))))
        },
        _ => return None,
    })
}

impl Instantiation {
    fn int(&self) -> VmResult<IntTy> {
        self.ints.first().copied().ok_or_else(|| Halt::mismatch("an integer type"))
    }
}

/// Gives the bits of a number, and counts a step for each of them that a power or a root goes through.
fn step_through(machine: &mut Machine, number: &Val) -> VmResult<u128> {
    let bits = number.as_bits()?;
    machine.exert(u64::from((128 - bits.leading_zeros()).min(32)) * effort::WIDE_STEP)?;
    Ok(bits)
}

fn count(bits: u32) -> VmResult<Val> {
    Ok(Val::Int(bits.into()))
}

/// The value's own bits at the top, and zeros below.
fn top_aligned(of: &Instantiation, value: &Val) -> VmResult<u128> {
    Ok(value.as_bits()? << (128 - of.int()?.bits()))
}

fn from_signed(ty: IntTy, value: i128) -> Option<Val> {
    let fits = if value < 0 { value >= ty.min() } else { value as u128 <= ty.max() };
    fits.then(|| Val::wrapping(ty, value as u128))
}

fn from_unsigned(ty: IntTy, value: u128) -> Option<Val> {
    (value <= ty.max()).then(|| Val::wrapping(ty, value))
}

fn convert(ty: IntTy, value: &Val) -> VmResult<Val> {
    Ok(Val::option(match value {
        Val::U128(value) => from_unsigned(ty, **value),
        _ => from_signed(ty, value.as_bits()? as i128),
    }))
}

fn checked(
    ty: IntTy,
    args: &[Val],
    signed: fn(i128, i128) -> Option<i128>,
    unsigned: fn(u128, u128) -> Option<u128>,
) -> VmResult<Val> {
    let (a, b) = (args[0].as_bits()?, args[1].as_bits()?);
    Ok(Val::option(if ty.is_signed() {
        signed(a as i128, b as i128).and_then(|value| from_signed(ty, value))
    } else {
        unsigned(a, b).and_then(|value| from_unsigned(ty, value))
    }))
}

fn little_endian(ty: IntTy, values: &[Val]) -> VmResult<Vec<u8>> {
    let mut bytes = Vec::new();
    for value in values {
        bytes.extend(value.as_bits()?.to_le_bytes().into_iter().take(ty.bits() as usize / 8));
    }
    Ok(bytes)
}

/// Reports whichever fault comes first in the text, so it cannot parse widely and narrow afterwards.
fn parse(ty: IntTy, text: &str, radix: u32) -> Result<Val, ParseFault> {
    let (digits, is_negative) = match text.as_bytes() {
        [] => return Err(ParseFault::Empty),
        [b'-', digits @ ..] if ty.is_signed() && !digits.is_empty() => (digits, true),
        [b'+', digits @ ..] if !digits.is_empty() => (digits, false),
        digits => (digits, false),
    };
    let (limit, overflow) = if is_negative {
        (ty.min().unsigned_abs(), ParseFault::NegOverflow)
    } else {
        (ty.max(), ParseFault::PosOverflow)
    };
    let mut magnitude = 0u128;
    for byte in digits {
        let digit = char::from(*byte).to_digit(36).filter(|digit| *digit < radix).ok_or(ParseFault::InvalidDigit)?;
        let next = magnitude.checked_mul(radix.into()).and_then(|shifted| shifted.checked_add(digit.into()));
        magnitude = next.filter(|next| *next <= limit).ok_or(overflow)?;
    }
    Ok(Val::wrapping(ty, if is_negative { magnitude.wrapping_neg() } else { magnitude }))
}

/// The library's `IntErrorKind`, in its order.
#[derive(Clone, Copy)]
enum ParseFault {
    Empty,
    InvalidDigit,
    PosOverflow,
    NegOverflow,
}
