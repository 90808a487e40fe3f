//! 256-bit integers, as four words with the most significant first.

use std::fmt::{self, Debug, Display, Formatter, LowerHex};
use std::hash::{Hash, Hasher};
use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, MulAssign, Neg, Not, Rem, Shl, Shr, Sub, SubAssign};

/// The wrapped result of an operator, and whether it overflowed. The first word's type tells the signedness.
#[native = "spacetimedb::wide_operator"]
fn operate<T>(left: T, operator: char, right: T) -> (T, bool);

#[native = "spacetimedb::wide_digits"]
fn digits<T>(value: T, radix: u32) -> String;

#[native = "spacetimedb::wide_to_be_bytes"]
const fn to_be_bytes<T>(value: T) -> [u8; 32];

#[native = "spacetimedb::wide_from_be_bytes"]
const fn from_be_bytes(bytes: [u8; 32]) -> u256;

const fn reversed(mut bytes: [u8; 32]) -> [u8; 32] {
    bytes.reverse();
    bytes
}

macro_rules! operators {
    ($ty:ident: $($name:ident $method:ident $symbol:literal),*) => {$(
        impl<R: Operand<$ty>> $name<R> for $ty {
            type Output = $ty;

            fn $method(self, other: R) -> $ty {
                operate(self, $symbol, other.widen()).0
            }
        }
    )*};
}

/// What may stand on the right of an operator: the same type, or the 128-bit one.
pub trait Operand<T> {
    fn widen(self) -> T;
}

macro_rules! wide {
    ($ty:ident, $top:ident, $half:ident) => {
        #[partial]
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $ty($top, u64, u64, u64);

        impl $ty {
            pub const ZERO: $ty = $ty(0, 0, 0, 0);
            pub const ONE: $ty = $ty(0, 0, 0, 1);
            pub const MIN: $ty = $ty($top::MIN, 0, 0, 0);
            pub const MAX: $ty = $ty($top::MAX, u64::MAX, u64::MAX, u64::MAX);
            pub const BITS: u32 = 256;

            pub const fn new(value: $half) -> $ty {
                $ty::from_words(value >> 127 >> 1, value)
            }

            pub const fn from_words(high: $half, low: $half) -> $ty {
                $ty((high >> 64) as $top, high as u64, (low >> 64) as u64, low as u64)
            }

            pub const fn into_words(self) -> ($half, $half) {
                ((self.0 as $half) << 64 | self.1 as $half, self.as_u128() as $half)
            }

            pub const fn from_be_bytes(bytes: [u8; 32]) -> $ty {
                let words = from_be_bytes(bytes);
                $ty(words.0 as $top, words.1, words.2, words.3)
            }

            pub const fn from_le_bytes(bytes: [u8; 32]) -> $ty {
                $ty::from_be_bytes(reversed(bytes))
            }

            pub const fn to_be_bytes(self) -> [u8; 32] {
                to_be_bytes(self)
            }

            pub const fn to_le_bytes(self) -> [u8; 32] {
                reversed(to_be_bytes(self))
            }

            pub const fn as_u8(self) -> u8 { self.3 as u8 }
            pub const fn as_u32(self) -> u32 { self.3 as u32 }
            pub const fn as_usize(self) -> usize { self.3 as usize }
            pub const fn as_u64(self) -> u64 { self.3 }
            pub const fn as_i64(self) -> i64 { self.3 as i64 }
            pub const fn as_u128(self) -> u128 { (self.2 as u128) << 64 | self.3 as u128 }
            pub const fn as_i128(self) -> i128 { self.as_u128() as i128 }

            pub fn wrapping_add(self, other: $ty) -> $ty { self + other }
            pub fn wrapping_sub(self, other: $ty) -> $ty { self - other }
            pub fn wrapping_mul(self, other: $ty) -> $ty { self * other }
            pub fn checked_add(self, other: $ty) -> Option<$ty> { checked(self, '+', other) }
            pub fn checked_sub(self, other: $ty) -> Option<$ty> { checked(self, '-', other) }
            pub fn checked_mul(self, other: $ty) -> Option<$ty> { checked(self, '*', other) }

            pub fn checked_div(self, other: $ty) -> Option<$ty> {
                if other == $ty::ZERO { None } else { checked(self, '/', other) }
            }

            pub fn pow(self, exponent: u32) -> $ty {
                operate(self, 'p', $ty(0, 0, 0, exponent as u64)).0
            }
        }

        impl Operand<$ty> for $ty {
            fn widen(self) -> $ty { self }
        }

        impl Operand<$ty> for $half {
            fn widen(self) -> $ty { $ty::new(self) }
        }

        operators!($ty: Add add '+', Sub sub '-', Mul mul '*', Div div '/', Rem rem '%');
        operators!($ty: BitAnd bitand '&', BitOr bitor '|', BitXor bitxor '^');

        impl<R: Operand<$ty>> AddAssign<R> for $ty {
            fn add_assign(&mut self, other: R) { *self = *self + other.widen(); }
        }

        impl<R: Operand<$ty>> SubAssign<R> for $ty {
            fn sub_assign(&mut self, other: R) { *self = *self - other.widen(); }
        }

        impl<R: Operand<$ty>> MulAssign<R> for $ty {
            fn mul_assign(&mut self, other: R) { *self = *self * other.widen(); }
        }

        impl<R: Distance> Shl<R> for $ty {
            type Output = $ty;

            fn shl(self, bits: R) -> $ty { operate(self, '<', $ty(0, 0, 0, bits.bits())).0 }
        }

        impl<R: Distance> Shr<R> for $ty {
            type Output = $ty;

            fn shr(self, bits: R) -> $ty { operate(self, '>', $ty(0, 0, 0, bits.bits())).0 }
        }

        impl Not for $ty {
            type Output = $ty;

            fn not(self) -> $ty { $ty(!self.0, !self.1, !self.2, !self.3) }
        }

        /// The real type is an array of two halves, and a hasher must be fed the same bytes.
        #[structural]
        impl Hash for $ty {
            fn hash<H: Hasher>(&self, state: &mut H) {
                let (high, low) = self.into_words();
                <[$half] as Hash>::hash(&[low, high], state)
            }
        }

        impl Display for $ty {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result {
                let text = digits(*self, 10);
                f.pad_integral(!text.starts_with('-'), "", text.trim_start_matches('-'))
            }
        }

        impl Debug for $ty {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result { Display::fmt(self, f) }
        }

        impl LowerHex for $ty {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result { f.pad_integral(true, "0x", &digits(*self, 16)) }
        }
    };
}

wide!(u256, u64, u128);
wide!(i256, i64, i128);

fn checked<T>(left: T, operator: char, right: T) -> Option<T> {
    let (result, overflowed) = operate(left, operator, right);
    if overflowed { None } else { Some(result) }
}

pub trait Distance {
    fn bits(self) -> u64;
}

impl<T: std::num::Integer> Distance for T {
    fn bits(self) -> u64 {
        self as u64
    }
}

impl<T: std::num::Unsigned> From<T> for u256 {
    fn from(value: T) -> u256 {
        u256::new(value as u128)
    }
}

impl<T: std::num::Integer> From<T> for i256 {
    fn from(value: T) -> i256 {
        i256::from_words(if value < 0 { -1 } else { 0 }, value as i128)
    }
}

impl Neg for i256 {
    type Output = i256;

    fn neg(self) -> i256 {
        i256::ZERO - self
    }
}
