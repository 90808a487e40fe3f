use super::{Float, FloatErrorKind, ParseFloatError};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FpCategory {
    Nan,
    Infinite,
    Zero,
    Subnormal,
    Normal,
}

impl f32 {
    pub const DIGITS: u32 = 6;
    pub const MANTISSA_DIGITS: u32 = 24;
    pub const EPSILON: f32 = 1.1920929e-7;
    pub const MAX: f32 = 3.4028235e38;
    pub const MIN_POSITIVE: f32 = 1.1754944e-38;

    #[native = "float::f32_from_bits"]
    pub const fn from_bits(bits: u32) -> f32;
    #[native = "float::parse_f32"]
    fn parse(text: &str) -> Option<f32>;
}

impl f64 {
    pub const DIGITS: u32 = 15;
    pub const MANTISSA_DIGITS: u32 = 53;
    pub const EPSILON: f64 = 2.220446049250313e-16;
    pub const MAX: f64 = 1.7976931348623157e308;
    pub const MIN_POSITIVE: f64 = 2.2250738585072014e-308;

    #[native = "float::f64_from_bits"]
    pub const fn from_bits(bits: u64) -> f64;
    #[native = "float::parse_f64"]
    fn parse(text: &str) -> Option<f64>;
}

impl<T: Float> T {
    pub const RADIX: u32 = 2;
    pub const MIN: T = -T::MAX;
    pub const INFINITY: T = 1.0 / 0.0;
    pub const NEG_INFINITY: T = -T::INFINITY;
    pub const NAN: T = (T::INFINITY - T::INFINITY).abs();

    #[native = "float::floor"]
    pub const fn floor(self) -> T;
    #[native = "float::ceil"]
    pub const fn ceil(self) -> T;
    #[native = "float::round"]
    pub const fn round(self) -> T;
    #[native = "float::round_ties_even"]
    pub const fn round_ties_even(self) -> T;
    #[native = "float::trunc"]
    pub const fn trunc(self) -> T;
    #[native = "float::abs"]
    pub const fn abs(self) -> T;
    #[native = "float::sqrt"]
    #[not_const]
    pub fn sqrt(self) -> T;
    #[native = "float::cbrt"]
    #[not_const]
    pub fn cbrt(self) -> T;
    #[native = "float::exp"]
    #[not_const]
    pub fn exp(self) -> T;
    #[native = "float::exp2"]
    #[not_const]
    pub fn exp2(self) -> T;
    #[native = "float::exp_m1"]
    #[not_const]
    pub fn exp_m1(self) -> T;
    #[native = "float::ln"]
    #[not_const]
    pub fn ln(self) -> T;
    #[native = "float::ln_1p"]
    #[not_const]
    pub fn ln_1p(self) -> T;
    #[native = "float::log2"]
    #[not_const]
    pub fn log2(self) -> T;
    #[native = "float::log10"]
    #[not_const]
    pub fn log10(self) -> T;
    #[native = "float::sin"]
    #[not_const]
    pub fn sin(self) -> T;
    #[native = "float::cos"]
    #[not_const]
    pub fn cos(self) -> T;
    #[native = "float::tan"]
    #[not_const]
    pub fn tan(self) -> T;
    #[native = "float::asin"]
    #[not_const]
    pub fn asin(self) -> T;
    #[native = "float::acos"]
    #[not_const]
    pub fn acos(self) -> T;
    #[native = "float::atan"]
    #[not_const]
    pub fn atan(self) -> T;
    #[native = "float::sinh"]
    #[not_const]
    pub fn sinh(self) -> T;
    #[native = "float::cosh"]
    #[not_const]
    pub fn cosh(self) -> T;
    #[native = "float::tanh"]
    #[not_const]
    pub fn tanh(self) -> T;
    #[native = "float::next_up"]
    pub const fn next_up(self) -> T;
    #[native = "float::next_down"]
    pub const fn next_down(self) -> T;
    #[native = "float::powf"]
    #[not_const]
    pub fn powf(self, other: T) -> T;
    #[native = "float::atan2"]
    #[not_const]
    pub fn atan2(self, other: T) -> T;
    #[native = "float::hypot"]
    #[not_const]
    pub fn hypot(self, other: T) -> T;
    #[native = "float::copysign"]
    pub const fn copysign(self, other: T) -> T;
    #[native = "float::mul_add"]
    pub const fn mul_add(self, factor: T, addend: T) -> T;
    #[native = "float::total_cmp"]
    pub fn total_cmp(&self, other: &T) -> Ordering;
    #[native = "float::to_bits"]
    pub const fn to_bits(self) -> <T as Float>::Bits;

    pub const fn is_nan(self) -> bool {
        self != self
    }
    pub const fn is_infinite(self) -> bool {
        self.abs() == T::INFINITY
    }
    pub const fn is_finite(self) -> bool {
        self - self == 0.0
    }
    pub const fn is_normal(self) -> bool {
        self.is_finite() && self.abs() >= T::MIN_POSITIVE
    }
    pub const fn is_subnormal(self) -> bool {
        self != 0.0 && self.abs() < T::MIN_POSITIVE
    }
    pub const fn is_sign_negative(self) -> bool {
        (1.0 as T).copysign(self) < 0.0
    }
    pub const fn is_sign_positive(self) -> bool {
        !self.is_sign_negative()
    }

    pub const fn classify(self) -> FpCategory {
        match self {
            _ if self.is_nan() => FpCategory::Nan,
            _ if self.is_infinite() => FpCategory::Infinite,
            _ if self.is_normal() => FpCategory::Normal,
            _ if self.is_subnormal() => FpCategory::Subnormal,
            _ => FpCategory::Zero,
        }
    }

    pub const fn signum(self) -> T {
        if self.is_nan() { T::NAN } else { (1.0 as T).copysign(self) }
    }
    pub const fn fract(self) -> T {
        self - self.trunc()
    }
    pub const fn recip(self) -> T {
        1.0 / self
    }
    pub fn log(self, base: T) -> T {
        self.ln() / base.ln()
    }
    pub fn sin_cos(self) -> (T, T) {
        (self.sin(), self.cos())
    }
    pub const fn to_degrees(self) -> T {
        self * 57.29577951308232
    }
    pub const fn to_radians(self) -> T {
        self * (std::f64::consts::PI as T / 180.0)
    }
    pub const fn max(self, other: T) -> T {
        if self != self || self < other { other } else { self }
    }
    pub const fn min(self, other: T) -> T {
        if self != self || other < self { other } else { self }
    }

    pub const fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max, "min > max, or either was NaN. min = {min:?}, max = {max:?}");
        if self < min {
            min
        } else if self > max {
            max
        } else {
            self
        }
    }

    pub const fn midpoint(self, other: T) -> T {
        if (self + other).is_finite() { (self + other) / 2.0 } else { self / 2.0 + other / 2.0 }
    }

    // A compiled module has these three from logarithms and not from `libm`, which rounds them differently.
    pub fn asinh(self) -> T {
        let size = self.abs();
        let excess = size / (size.recip() + (1.0 as T).hypot(size.recip()));
        (size + excess).ln_1p().copysign(self)
    }
    pub fn acosh(self) -> T {
        if self >= 1.0 { (self + (self - 1.0).sqrt() * (self + 1.0).sqrt()).ln() } else { T::NAN }
    }
    pub fn atanh(self) -> T {
        ((self + self) / (1.0 - self)).ln_1p() / 2.0
    }

    /// By squaring, which rounds as the compiler's own routine does.
    pub fn powi(self, exponent: i32) -> T {
        let (mut base, mut rest, mut power) = (self, exponent.unsigned_abs(), 1.0 as T);
        while rest > 0 {
            if rest & 1 == 1 {
                power *= base;
            }
            base *= base;
            rest >>= 1;
        }
        if exponent < 0 { 1.0 / power } else { power }
    }

    pub fn div_euclid(self, rhs: T) -> T {
        let quotient = (self / rhs).trunc();
        if !(self % rhs < 0.0) {
            quotient
        } else if rhs > 0.0 {
            quotient - 1.0
        } else {
            quotient + 1.0
        }
    }

    pub fn rem_euclid(self, rhs: T) -> T {
        let remainder = self % rhs;
        if remainder < 0.0 { remainder + rhs.abs() } else { remainder }
    }

    pub const fn to_le_bytes(self) -> <T as Float>::Bytes {
        self.to_bits().to_le_bytes()
    }
    pub const fn to_be_bytes(self) -> <T as Float>::Bytes {
        self.to_bits().to_be_bytes()
    }
    pub const fn to_ne_bytes(self) -> <T as Float>::Bytes {
        self.to_le_bytes()
    }
    pub const fn from_le_bytes(bytes: <T as Float>::Bytes) -> T {
        T::from_bits(<<T as Float>::Bits>::from_le_bytes(bytes))
    }
    pub const fn from_be_bytes(bytes: <T as Float>::Bytes) -> T {
        T::from_bits(<<T as Float>::Bits>::from_be_bytes(bytes))
    }
    pub const fn from_ne_bytes(bytes: <T as Float>::Bytes) -> T {
        T::from_le_bytes(bytes)
    }
}

impl<T: Float> std::str::FromStr for T {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<T, ParseFloatError> {
        let kind = if text.is_empty() { FloatErrorKind::Empty } else { FloatErrorKind::Invalid };
        T::parse(text).ok_or(ParseFloatError { kind })
    }
}
