//! Numbers. An impl whose first parameter is bounded by `Integer`, `Signed`, `Unsigned` or `Float` stands for one impl
//! for each such type.

mod conversions;
mod errors;
mod float;
mod integer;
mod wrappers;

pub use self::errors::*;
pub use self::float::FpCategory;
pub use self::wrappers::*;

pub trait Integer: Copy + Ord {
    const WIDTH: u32;
    const IS_SIGNED: bool;
    /// The types of the same width.
    type Signed;
    type Unsigned;
    type Bytes;
}

pub trait Signed: Integer {}
pub trait Unsigned: Integer {}

pub trait Float: Copy + PartialOrd {
    type Bits;
    type Bytes;
}

macro_rules! integers {
    ($($signed:ident $unsigned:ident $width:literal $bytes:literal,)*) => {$(
        impl Integer for $signed {
            const WIDTH: u32 = $width;
            const IS_SIGNED: bool = true;
            type Signed = $signed;
            type Unsigned = $unsigned;
            type Bytes = [u8; $bytes];
        }

        impl Integer for $unsigned {
            const WIDTH: u32 = $width;
            const IS_SIGNED: bool = false;
            type Signed = $signed;
            type Unsigned = $unsigned;
            type Bytes = [u8; $bytes];
        }

        impl Signed for $signed {}
        impl Unsigned for $unsigned {}
    )*};
}

integers!(i8 u8 8 1, i16 u16 16 2, i32 u32 32 4, i64 u64 64 8, i128 u128 128 16, isize usize 32 4,);

impl Float for f32 {
    type Bits = u32;
    type Bytes = [u8; 4];
}

impl Float for f64 {
    type Bits = u64;
    type Bytes = [u8; 8];
}

/// `value as To`, between integer types that are generic.
#[native = "int::low_bits"]
pub(crate) const fn low_bits<To, From>(value: From) -> To;

/// The same number in another integer type, if it fits.
#[native = "int::convert"]
pub(crate) const fn convert<To, From>(value: From) -> Option<To>;
