use super::{IntErrorKind, Integer, ParseIntError, TryFromIntError, low_bits};
use std::fmt::{self, Debug, Display, Formatter};
use std::ops::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NonZero<T>(T);

pub type NonZeroU8 = NonZero<u8>;
pub type NonZeroU16 = NonZero<u16>;
pub type NonZeroU32 = NonZero<u32>;
pub type NonZeroU64 = NonZero<u64>;
pub type NonZeroU128 = NonZero<u128>;
pub type NonZeroUsize = NonZero<usize>;
pub type NonZeroI8 = NonZero<i8>;
pub type NonZeroI16 = NonZero<i16>;
pub type NonZeroI32 = NonZero<i32>;
pub type NonZeroI64 = NonZero<i64>;

impl<T> NonZero<T> {
    pub const fn new(value: T) -> Option<Self> {
        if low_bits::<u128, &T>(&value) == 0 { None } else { Some(NonZero(value)) }
    }

    pub const fn get(self) -> T {
        self.0
    }
}

impl<T: Integer> From<NonZero<T>> for T {
    fn from(value: NonZero<T>) -> T {
        value.0
    }
}

impl<T: Integer> TryFrom<T> for NonZero<T> {
    type Error = TryFromIntError;
    fn try_from(value: T) -> Result<Self, TryFromIntError> {
        NonZero::new(value).ok_or(TryFromIntError(()))
    }
}

impl<T: Integer> std::str::FromStr for NonZero<T> {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        NonZero::new(T::from_str_radix(text, 10)?).ok_or(ParseIntError { kind: IntErrorKind::Zero })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wrapping<T>(pub T);

/// The integers' own operators wrap already.
macro_rules! wrapping_operators {
    ($($Op:ident $op:ident $OpAssign:ident $op_assign:ident;)*) => {$(
        impl<T: $Op<Output = T>> $Op for Wrapping<T> {
            type Output = Self;
            fn $op(self, rhs: Self) -> Self { Wrapping(T::$op(self.0, rhs.0)) }
        }

        impl<T: $OpAssign> $OpAssign for Wrapping<T> {
            fn $op_assign(&mut self, rhs: Self) { T::$op_assign(&mut self.0, rhs.0) }
        }

        impl<T: $OpAssign> $OpAssign<T> for Wrapping<T> {
            fn $op_assign(&mut self, rhs: T) { T::$op_assign(&mut self.0, rhs) }
        }
    )*};
}

wrapping_operators! {
    Add add AddAssign add_assign;
    Sub sub SubAssign sub_assign;
    Mul mul MulAssign mul_assign;
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}

impl<T: Shl<usize, Output = T>> Shl<usize> for Wrapping<T> {
    type Output = Self;
    fn shl(self, bits: usize) -> Self {
        Wrapping(self.0 << bits)
    }
}

impl<T: Shr<usize, Output = T>> Shr<usize> for Wrapping<T> {
    type Output = Self;
    fn shr(self, bits: usize) -> Self {
        Wrapping(self.0 >> bits)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Saturating<T>(pub T);

macro_rules! saturating_operators {
    ($($Op:ident $op:ident $OpAssign:ident $op_assign:ident $method:ident;)*) => {$(
        impl<T: Integer> $Op for Saturating<T> {
            type Output = Self;
            fn $op(self, rhs: Self) -> Self { Saturating(T::$method(self.0, rhs.0)) }
        }
        impl<T: Integer> $OpAssign for Saturating<T> {
            fn $op_assign(&mut self, rhs: Self) { self.0 = T::$method(self.0, rhs.0) }
        }
        impl<T: Integer> $OpAssign<T> for Saturating<T> {
            fn $op_assign(&mut self, rhs: T) { self.0 = T::$method(self.0, rhs) }
        }
    )*};
}

saturating_operators! {
    Add add AddAssign add_assign saturating_add;
    Sub sub SubAssign sub_assign saturating_sub;
    Mul mul MulAssign mul_assign saturating_mul;
}

macro_rules! formats_as_its_number {
    ($($Format:ident for $Wrapper:ident),*) => {$(
        impl<T: $Format> $Format for $Wrapper<T> {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result { <T as $Format>::fmt(&self.0, f) }
        }
    )*};
}

formats_as_its_number!(Debug for NonZero, Display for NonZero, Debug for Wrapping, Display for Wrapping);
formats_as_its_number!(Debug for Saturating, Display for Saturating);
