//! The digits of numbers, before any padding.

use crate::expand::format_spec::Spec;
use crate::types::IntTy;
use std::fmt::{Debug, Display, LowerExp};

pub(super) struct Digits<'a> {
    pub is_negative: bool,
    /// False for NaN, which gets no `+`.
    pub has_sign: bool,
    /// What `#` adds.
    pub prefix: &'a str,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Radix {
    Decimal,
    LowerHex,
    UpperHex,
    Octal,
    Binary,
    LowerExp,
    UpperExp,
}

impl Radix {
    pub fn for_debug(spec: &Spec) -> Radix {
        match (spec.lower_hex, spec.upper_hex) {
            (true, _) => Radix::LowerHex,
            (_, true) => Radix::UpperHex,
            _ => Radix::Decimal,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FloatStyle {
    Display,
    Debug,
    LowerExp,
    UpperExp,
}

/// `bits` is the value in two's complement, sign-extended.
pub(super) fn integer(bits: u128, ty: IntTy, radix: Radix, spec: &Spec) -> Digits<'static> {
    let is_below_zero = ty.is_signed() && (bits as i128) < 0;
    let magnitude = if is_below_zero { bits.wrapping_neg() } else { bits };
    let pattern = bits & u128::MAX >> (u128::BITS - ty.bits());
    let (prefix, text) = match radix {
        Radix::Decimal => ("", u64::try_from(magnitude).map_or_else(|_| magnitude.to_string(), |it| it.to_string())),
        Radix::LowerExp | Radix::UpperExp => ("", exponential(&magnitude, spec, radix == Radix::UpperExp)),
        Radix::LowerHex => ("0x", format!("{pattern:x}")),
        Radix::UpperHex => ("0x", format!("{pattern:X}")),
        Radix::Octal => ("0o", format!("{pattern:o}")),
        Radix::Binary => ("0b", format!("{pattern:b}")),
    };
    Digits { is_negative: is_below_zero && prefix.is_empty(), has_sign: true, prefix, text }
}

pub(super) fn float(value: impl Display + Debug + LowerExp, style: FloatStyle, spec: &Spec) -> Digits<'static> {
    let signed = match (style, spec.precision.map(usize::from)) {
        (FloatStyle::LowerExp | FloatStyle::UpperExp, _) => exponential(&value, spec, style == FloatStyle::UpperExp),
        (_, Some(digits)) => format!("{value:.digits$}"),
        (FloatStyle::Display, None) => format!("{value}"),
        (FloatStyle::Debug, None) => format!("{value:?}"),
    };
    let text = signed.trim_start_matches('-').to_owned();
    Digits { is_negative: signed.starts_with('-'), has_sign: text != "NaN", prefix: "", text }
}

fn exponential(value: &dyn LowerExp, spec: &Spec, is_upper: bool) -> String {
    // At the very largest precision std's own count of digits overflows.
    let text = match spec.precision.map(|digits| usize::from(digits.min(u16::MAX - 1))) {
        Some(digits) => format!("{value:.digits$e}"),
        None => format!("{value:e}"),
    };
    if is_upper { text.replace('e', "E") } else { text }
}
