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
    pub const fn sqrt(self) -> T;
    #[native = "float::cbrt"]
    pub const fn cbrt(self) -> T;
    #[native = "float::exp"]
    pub const fn exp(self) -> T;
    #[native = "float::exp2"]
    pub const fn exp2(self) -> T;
    #[native = "float::exp_m1"]
    pub const fn exp_m1(self) -> T;
    #[native = "float::ln"]
    pub const fn ln(self) -> T;
    #[native = "float::ln_1p"]
    pub const fn ln_1p(self) -> T;
    #[native = "float::log2"]
    pub const fn log2(self) -> T;
    #[native = "float::log10"]
    pub const fn log10(self) -> T;
    #[native = "float::sin"]
    pub const fn sin(self) -> T;
    #[native = "float::cos"]
    pub const fn cos(self) -> T;
    #[native = "float::tan"]
    pub const fn tan(self) -> T;
    #[native = "float::asin"]
    pub const fn asin(self) -> T;
    #[native = "float::acos"]
    pub const fn acos(self) -> T;
    #[native = "float::atan"]
    pub const fn atan(self) -> T;
    #[native = "float::sinh"]
    pub const fn sinh(self) -> T;
    #[native = "float::cosh"]
    pub const fn cosh(self) -> T;
    #[native = "float::tanh"]
    pub const fn tanh(self) -> T;
    #[native = "float::asinh"]
    pub const fn asinh(self) -> T;
    #[native = "float::acosh"]
    pub const fn acosh(self) -> T;
    #[native = "float::atanh"]
    pub const fn atanh(self) -> T;
    #[native = "float::next_up"]
    pub const fn next_up(self) -> T;
    #[native = "float::next_down"]
    pub const fn next_down(self) -> T;
    #[native = "float::powf"]
    pub const fn powf(self, other: T) -> T;
    #[native = "float::atan2"]
    pub const fn atan2(self, other: T) -> T;
    #[native = "float::hypot"]
    pub const fn hypot(self, other: T) -> T;
    #[native = "float::copysign"]
    pub const fn copysign(self, other: T) -> T;
    #[native = "float::mul_add"]
    pub fn mul_add(self, factor: T, addend: T) -> T;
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
