//! The methods of the integer types. The plain operators wrap, as in a release build.

use super::{IntErrorKind, Integer, ParseIntError, Signed, Unsigned};

impl<T: Integer> T {
    pub const BITS: u32 = <T as Integer>::WIDTH;
    pub const MIN: T = if <T as Integer>::IS_SIGNED { (1 as T) << (T::BITS - 1) } else { 0 };
    pub const MAX: T = !T::MIN;

    pub const fn min_value() -> T {
        T::MIN
    }
    pub const fn max_value() -> T {
        T::MAX
    }

    pub const fn from_str_radix(text: &str, radix: u32) -> Result<T, ParseIntError> {
        assert!(radix >= 2 && radix <= 36, "from_ascii_radix: radix must lie in the range `[2, 36]` - found {radix}");
        match T::parse_radix(text, radix) {
            Ok(value) => Ok(value),
            Err(kind) => Err(ParseIntError { kind }),
        }
    }

    #[native = "int::parse"]
    const fn parse_radix(text: &str, radix: u32) -> Result<T, IntErrorKind>;

    #[native = "int::count_ones"]
    pub const fn count_ones(self) -> u32;
    #[native = "int::leading_zeros"]
    pub const fn leading_zeros(self) -> u32;
    #[native = "int::trailing_zeros"]
    pub const fn trailing_zeros(self) -> u32;
    #[native = "int::rotate_left"]
    pub const fn rotate_left(self, bits: u32) -> T;
    #[native = "int::swap_bytes"]
    pub const fn swap_bytes(self) -> T;
    #[native = "int::reverse_bits"]
    pub const fn reverse_bits(self) -> T;
    pub const fn count_zeros(self) -> u32 {
        (!self).count_ones()
    }
    pub const fn leading_ones(self) -> u32 {
        (!self).leading_zeros()
    }
    pub const fn trailing_ones(self) -> u32 {
        (!self).trailing_zeros()
    }
    pub const fn rotate_right(self, bits: u32) -> T {
        self.rotate_left(0 - bits)
    }

    #[native = "int::to_le_bytes"]
    pub const fn to_le_bytes(self) -> <T as Integer>::Bytes;
    #[native = "int::from_le_bytes"]
    pub const fn from_le_bytes(bytes: <T as Integer>::Bytes) -> T;
    pub const fn to_be_bytes(self) -> <T as Integer>::Bytes {
        self.swap_bytes().to_le_bytes()
    }
    pub const fn to_ne_bytes(self) -> <T as Integer>::Bytes {
        self.to_le_bytes()
    }
    pub const fn from_be_bytes(bytes: <T as Integer>::Bytes) -> T {
        T::from_le_bytes(bytes).swap_bytes()
    }
    pub const fn from_ne_bytes(bytes: <T as Integer>::Bytes) -> T {
        T::from_le_bytes(bytes)
    }
    pub const fn to_be(self) -> T {
        self.swap_bytes()
    }
    pub const fn to_le(self) -> T {
        self
    }
    pub const fn from_be(value: T) -> T {
        value.swap_bytes()
    }
    pub const fn from_le(value: T) -> T {
        value
    }

    #[native = "int::checked_add"]
    pub const fn checked_add(self, rhs: T) -> Option<T>;
    #[native = "int::checked_sub"]
    pub const fn checked_sub(self, rhs: T) -> Option<T>;
    #[native = "int::checked_mul"]
    pub const fn checked_mul(self, rhs: T) -> Option<T>;
    #[native = "int::checked_pow"]
    pub const fn checked_pow(self, exponent: u32) -> Option<T>;
    pub const fn checked_neg(self) -> Option<T> {
        (0 as T).checked_sub(self)
    }

    pub const fn checked_div(self, rhs: T) -> Option<T> {
        if rhs == 0 || self.division_overflows(rhs) { None } else { Some(self / rhs) }
    }

    pub const fn checked_rem(self, rhs: T) -> Option<T> {
        self.checked_div(rhs).map(|_| self % rhs)
    }
    pub const fn checked_div_euclid(self, rhs: T) -> Option<T> {
        self.checked_div(rhs).map(|_| self.div_euclid(rhs))
    }
    pub const fn checked_rem_euclid(self, rhs: T) -> Option<T> {
        self.checked_div(rhs).map(|_| self.rem_euclid(rhs))
    }
    pub const fn checked_shl(self, bits: u32) -> Option<T> {
        (bits < T::BITS).then_some(self << bits)
    }
    pub const fn checked_shr(self, bits: u32) -> Option<T> {
        (bits < T::BITS).then_some(self >> bits)
    }
    pub const fn unbounded_shl(self, bits: u32) -> T {
        self.checked_shl(bits).unwrap_or(0)
    }
    pub const fn unbounded_shr(self, bits: u32) -> T {
        self.checked_shr(bits).unwrap_or(self >> (T::BITS - 1) >> 1u32)
    }

    const fn division_overflows(self, rhs: T) -> bool {
        <T as Integer>::IS_SIGNED && self == T::MIN && rhs == !0
    }

    pub const fn saturating_add(self, rhs: T) -> T {
        if let Some(sum) = self.checked_add(rhs) {
            sum
        } else if rhs < 0 {
            T::MIN
        } else {
            T::MAX
        }
    }

    pub const fn saturating_sub(self, rhs: T) -> T {
        if let Some(difference) = self.checked_sub(rhs) {
            difference
        } else if rhs < 0 {
            T::MAX
        } else {
            T::MIN
        }
    }

    pub const fn saturating_mul(self, rhs: T) -> T {
        if let Some(product) = self.checked_mul(rhs) {
            product
        } else if (self < 0) == (rhs < 0) {
            T::MAX
        } else {
            T::MIN
        }
    }

    pub const fn saturating_div(self, rhs: T) -> T {
        if self.division_overflows(rhs) { T::MAX } else { self / rhs }
    }

    pub const fn saturating_pow(self, exponent: u32) -> T {
        self.checked_pow(exponent).unwrap_or(if self < 0 && exponent % 2 == 1 { T::MIN } else { T::MAX })
    }

    pub const fn wrapping_add(self, rhs: T) -> T {
        self + rhs
    }
    pub const fn wrapping_sub(self, rhs: T) -> T {
        self - rhs
    }
    pub const fn wrapping_mul(self, rhs: T) -> T {
        self * rhs
    }
    pub const fn wrapping_div(self, rhs: T) -> T {
        if self.division_overflows(rhs) { self } else { self / rhs }
    }
    pub const fn wrapping_rem(self, rhs: T) -> T {
        if self.division_overflows(rhs) { 0 } else { self % rhs }
    }
    pub const fn wrapping_div_euclid(self, rhs: T) -> T {
        if self.division_overflows(rhs) { self } else { self.div_euclid(rhs) }
    }
    pub const fn wrapping_rem_euclid(self, rhs: T) -> T {
        if self.division_overflows(rhs) { 0 } else { self.rem_euclid(rhs) }
    }
    pub const fn wrapping_neg(self) -> T {
        (0 as T) - self
    }
    pub const fn wrapping_shl(self, bits: u32) -> T {
        self << bits
    }
    pub const fn wrapping_shr(self, bits: u32) -> T {
        self >> bits
    }
    pub const fn wrapping_pow(self, exponent: u32) -> T {
        self.pow(exponent)
    }

    pub const fn overflowing_add(self, rhs: T) -> (T, bool) {
        (self + rhs, self.checked_add(rhs).is_none())
    }
    pub const fn overflowing_sub(self, rhs: T) -> (T, bool) {
        (self - rhs, self.checked_sub(rhs).is_none())
    }
    pub const fn overflowing_mul(self, rhs: T) -> (T, bool) {
        (self * rhs, self.checked_mul(rhs).is_none())
    }
    pub const fn overflowing_div(self, rhs: T) -> (T, bool) {
        (self.wrapping_div(rhs), self.division_overflows(rhs))
    }
    pub const fn overflowing_rem(self, rhs: T) -> (T, bool) {
        (self.wrapping_rem(rhs), self.division_overflows(rhs))
    }
    pub const fn overflowing_neg(self) -> (T, bool) {
        (0 as T).overflowing_sub(self)
    }
    pub const fn overflowing_shl(self, bits: u32) -> (T, bool) {
        (self << bits, bits >= T::BITS)
    }
    pub const fn overflowing_shr(self, bits: u32) -> (T, bool) {
        (self >> bits, bits >= T::BITS)
    }
    pub const fn overflowing_pow(self, exponent: u32) -> (T, bool) {
        (self.pow(exponent), self.checked_pow(exponent).is_none())
    }

    pub const fn strict_add(self, rhs: T) -> T {
        self.checked_add(rhs).expect("attempt to add with overflow")
    }
    pub const fn strict_sub(self, rhs: T) -> T {
        self.checked_sub(rhs).expect("attempt to subtract with overflow")
    }
    pub const fn strict_mul(self, rhs: T) -> T {
        self.checked_mul(rhs).expect("attempt to multiply with overflow")
    }

    pub const fn strict_pow(self, exponent: u32) -> T {
        self.checked_pow(exponent).expect("attempt to exponentiate with overflow")
    }

    #[with_overflow_checks = "strict_pow"]
    #[native = "int::pow"]
    pub const fn pow(self, exponent: u32) -> T;

    pub const fn div_euclid(self, rhs: T) -> T {
        let quotient = self / rhs;
        if self % rhs >= 0 {
            quotient
        } else if rhs > 0 {
            quotient - 1
        } else {
            quotient + 1
        }
    }

    pub const fn rem_euclid(self, rhs: T) -> T {
        let remainder = self % rhs;
        if remainder >= 0 {
            remainder
        } else if rhs > 0 {
            remainder + rhs
        } else {
            remainder - rhs
        }
    }

    pub const fn abs_diff(self, other: T) -> <T as Integer>::Unsigned {
        (if self < other { other - self } else { self - other }) as <T as Integer>::Unsigned
    }

    pub const fn midpoint(self, other: T) -> T {
        let floor = (self & other) + ((self ^ other) >> 1u32);
        if floor < 0 { floor + ((self ^ other) & 1) } else { floor }
    }

    pub const fn isqrt(self) -> T {
        assert!(self >= 0, "argument of integer square root cannot be negative");
        (self as u128).square_root() as T
    }

    pub const fn checked_ilog(self, base: T) -> Option<u32> {
        if self <= 0 || base <= 1 {
            return None;
        }
        let (mut rest, mut log) = (self, 0u32);
        while rest >= base {
            rest /= base;
            log += 1;
        }
        Some(log)
    }

    pub const fn checked_ilog2(self) -> Option<u32> {
        (self > 0).then_some(T::BITS - 1 - self.leading_zeros())
    }
    pub const fn checked_ilog10(self) -> Option<u32> {
        self.checked_ilog(10)
    }

    pub const fn ilog(self, base: T) -> u32 {
        assert!(base >= 2, "base of integer logarithm must be at least 2");
        self.checked_ilog(base).expect(NO_LOGARITHM)
    }

    pub const fn ilog2(self) -> u32 {
        self.checked_ilog2().expect(NO_LOGARITHM)
    }
    pub const fn ilog10(self) -> u32 {
        self.ilog(10)
    }
}

const NO_LOGARITHM: &str = "argument of integer logarithm must be positive";

impl u128 {
    #[native = "int::square_root"]
    const fn square_root(self) -> u128;
}

impl<T: Signed> T {
    #[inherits_overflow_checks]
    pub const fn abs(self) -> T {
        if self < 0 { -self } else { self }
    }
    pub const fn signum(self) -> T {
        (self > 0) as T - (self < 0) as T
    }
    pub const fn is_positive(self) -> bool {
        self > 0
    }
    pub const fn is_negative(self) -> bool {
        self < 0
    }
    pub const fn unsigned_abs(self) -> <T as Integer>::Unsigned {
        self.abs().cast_unsigned()
    }
    pub const fn cast_unsigned(self) -> <T as Integer>::Unsigned {
        self as <T as Integer>::Unsigned
    }
    pub const fn wrapping_abs(self) -> T {
        self.abs()
    }
    pub const fn checked_abs(self) -> Option<T> {
        (self != T::MIN).then_some(self.abs())
    }
    pub const fn overflowing_abs(self) -> (T, bool) {
        (self.abs(), self == T::MIN)
    }
    pub const fn saturating_abs(self) -> T {
        self.checked_abs().unwrap_or(T::MAX)
    }
    pub const fn saturating_neg(self) -> T {
        self.checked_neg().unwrap_or(T::MAX)
    }
    pub const fn checked_isqrt(self) -> Option<T> {
        (self >= 0).then(|| self.isqrt())
    }

    pub const fn wrapping_add_unsigned(self, rhs: <T as Integer>::Unsigned) -> T {
        self + rhs as T
    }
    pub const fn wrapping_sub_unsigned(self, rhs: <T as Integer>::Unsigned) -> T {
        self - rhs as T
    }

    pub const fn checked_add_unsigned(self, rhs: <T as Integer>::Unsigned) -> Option<T> {
        (rhs <= T::MAX.abs_diff(self)).then_some(self + rhs as T)
    }

    pub const fn checked_sub_unsigned(self, rhs: <T as Integer>::Unsigned) -> Option<T> {
        (rhs <= T::MIN.abs_diff(self)).then_some(self - rhs as T)
    }

    pub const fn saturating_add_unsigned(self, rhs: <T as Integer>::Unsigned) -> T {
        self.checked_add_unsigned(rhs).unwrap_or(T::MAX)
    }
    pub const fn saturating_sub_unsigned(self, rhs: <T as Integer>::Unsigned) -> T {
        self.checked_sub_unsigned(rhs).unwrap_or(T::MIN)
    }
}

impl<T: Unsigned> T {
    pub const fn cast_signed(self) -> <T as Integer>::Signed {
        self as <T as Integer>::Signed
    }
    pub const fn div_ceil(self, rhs: T) -> T {
        self / rhs + (self % rhs != 0) as T
    }
    pub const fn is_multiple_of(self, rhs: T) -> bool {
        if rhs == 0 { self == 0 } else { self % rhs == 0 }
    }
    #[inherits_overflow_checks]
    pub const fn next_multiple_of(self, rhs: T) -> T {
        self + (rhs - self % rhs) % rhs
    }
    pub const fn checked_next_multiple_of(self, rhs: T) -> Option<T> {
        self.checked_add((rhs - self.checked_rem(rhs)?) % rhs)
    }
    pub const fn is_power_of_two(self) -> bool {
        self.count_ones() == 1
    }
    const fn strict_next_power_of_two(self) -> T {
        self.checked_next_power_of_two().expect("attempt to add with overflow")
    }
    #[with_overflow_checks = "strict_next_power_of_two"]
    pub const fn next_power_of_two(self) -> T {
        self.checked_next_power_of_two().unwrap_or(0)
    }

    pub const fn checked_next_power_of_two(self) -> Option<T> {
        if self <= 1 { Some(1) } else { (T::MAX >> (self - 1).leading_zeros()).checked_add(1) }
    }

    pub const fn wrapping_add_signed(self, rhs: <T as Integer>::Signed) -> T {
        self + rhs as T
    }
    pub const fn wrapping_sub_signed(self, rhs: <T as Integer>::Signed) -> T {
        self - rhs as T
    }

    pub const fn checked_add_signed(self, rhs: <T as Integer>::Signed) -> Option<T> {
        if rhs < 0 { self.checked_sub(-rhs as T) } else { self.checked_add(rhs as T) }
    }

    pub const fn checked_sub_signed(self, rhs: <T as Integer>::Signed) -> Option<T> {
        if rhs < 0 { self.checked_add(-rhs as T) } else { self.checked_sub(rhs as T) }
    }

    pub const fn saturating_add_signed(self, rhs: <T as Integer>::Signed) -> T {
        self.checked_add_signed(rhs).unwrap_or(if rhs < 0 { 0 } else { T::MAX })
    }

    pub const fn saturating_sub_signed(self, rhs: <T as Integer>::Signed) -> T {
        self.checked_sub_signed(rhs).unwrap_or(if rhs < 0 { T::MAX } else { 0 })
    }
}

impl<T: Integer> std::str::FromStr for T {
    type Err = ParseIntError;
    fn from_str(text: &str) -> Result<T, ParseIntError> {
        T::from_str_radix(text, 10)
    }
}
