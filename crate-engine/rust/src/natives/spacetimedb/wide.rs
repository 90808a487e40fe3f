//! Arithmetic on `u256` and `i256`, which the library holds as four words, the most significant first.

use crate::vm::{Halt, Val, VmResult};
use ethnum::U256;

/// A `u256`, an `i256` or an `Identity`, in two's complement.
pub(crate) fn bits_of(value: &Val) -> VmResult<U256> {
    let [a, b, c, d] = value.fields() else { return Err(Halt::mismatch("a 256-bit integer")) };
    let join = |high: &Val, low: &Val| -> VmResult<u128> { Ok(high.as_bits()? << 64 | low.as_bits()?) };
    Ok(U256::from_words(join(a, b)?, join(c, d)?))
}

pub(crate) fn from_bits(bits: U256, is_signed: bool) -> Val {
    let (high, low) = bits.into_words();
    let top = if is_signed { Val::Int((high >> 64) as i64) } else { Val::U64((high >> 64) as u64) };
    Val::record([top, Val::U64(high as u64), Val::U64((low >> 64) as u64), Val::U64(low as u64)])
}

pub(super) fn is_signed(value: &Val) -> bool {
    matches!(value.fields().first(), Some(Val::Int(_)))
}

/// The wrapped result, and whether it overflowed.
pub(super) fn operate(left: &Val, operator: char, right: &Val) -> VmResult<Val> {
    let (a, b) = (bits_of(left)?, bits_of(right)?);
    macro_rules! arithmetic {
        ($a:expr, $b:expr) => {
            match operator {
                '+' => $a.overflowing_add($b),
                '-' => $a.overflowing_sub($b),
                '*' => $a.overflowing_mul($b),
                '/' if b == 0 => return Err(Halt::panic("attempt to divide by zero")),
                '%' if b == 0 => return Err(Halt::panic("attempt to calculate the remainder with a divisor of zero")),
                '/' => $a.overflowing_div($b),
                '%' => $a.overflowing_rem($b),
                'p' => $a.overflowing_pow(b.as_u32()),
                '<' => $a.overflowing_shl(b.as_u32()),
                '>' => $a.overflowing_shr(b.as_u32()),
                '&' => ($a & $b, false),
                '|' => ($a | $b, false),
                _ => ($a ^ $b, false),
            }
        };
    }
    let (bits, overflowed) = if is_signed(left) {
        let (result, overflowed) = arithmetic!(a.as_i256(), b.as_i256());
        (result.as_u256(), overflowed)
    } else {
        arithmetic!(a, b)
    };
    Ok(Val::record([from_bits(bits, is_signed(left)), Val::bool(overflowed)]))
}

pub(super) fn digits(value: &Val, radix: i64) -> VmResult<Val> {
    let bits = bits_of(value)?;
    Ok(Val::str(match radix {
        16 => format!("{bits:x}"),
        _ if is_signed(value) => bits.as_i256().to_string(),
        _ => bits.to_string(),
    }))
}
