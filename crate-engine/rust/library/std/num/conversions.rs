//! `From` where every value fits on every platform, and `TryFrom` between all other pairs of integers.

use super::{Float, Integer, TryFromIntError, convert};

macro_rules! conversions {
    ($($to:ident: $($fits:ident)* | $($may_fit:ident)*;)*) => {$(
        $(impl From<$fits> for $to {
            fn from(value: $fits) -> $to { value as $to }
        })*

        $(impl TryFrom<$may_fit> for $to {
            type Error = TryFromIntError;
            fn try_from(value: $may_fit) -> Result<$to, TryFromIntError> { narrow(value) }
        })*
    )*};
}

conversions! {
    u8: | u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize;
    u16: u8 | u32 u64 u128 usize i8 i16 i32 i64 i128 isize;
    u32: u8 u16 char | u64 u128 usize i8 i16 i32 i64 i128 isize;
    u64: u8 u16 u32 char | u128 usize i8 i16 i32 i64 i128 isize;
    u128: u8 u16 u32 u64 char | usize i8 i16 i32 i64 i128 isize;
    usize: u8 u16 | u32 u64 u128 i8 i16 i32 i64 i128 isize;
    i8: | u8 u16 u32 u64 u128 usize i16 i32 i64 i128 isize;
    i16: u8 i8 | u16 u32 u64 u128 usize i32 i64 i128 isize;
    i32: u8 u16 i8 i16 | u32 u64 u128 usize i64 i128 isize;
    i64: u8 u16 u32 i8 i16 i32 | u64 u128 usize i128 isize;
    i128: u8 u16 u32 u64 i8 i16 i32 i64 | u128 usize isize;
    isize: u8 i8 i16 | u16 u32 u64 u128 usize i32 i64 i128;
    f32: u8 u16 i8 i16 |;
    f64: u8 u16 u32 i8 i16 i32 f32 |;
    char: u8 |;
}

fn narrow<To, From>(value: From) -> Result<To, TryFromIntError> {
    convert::<To, From>(value).ok_or(TryFromIntError(()))
}

impl<T: Integer> From<bool> for T {
    fn from(value: bool) -> T {
        value as T
    }
}

impl<T: Float> From<bool> for T {
    fn from(value: bool) -> T {
        value as u8 as T
    }
}
