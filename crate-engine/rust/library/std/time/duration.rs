use std::fmt::{self, Alignment, Debug, Display, Formatter};
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};

const NANOS_PER_SEC: u32 = 1_000_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duration {
    secs: u64,
    nanos: u32,
}

impl Duration {
    pub const ZERO: Duration = Duration { secs: 0, nanos: 0 };
    pub const MAX: Duration = Duration { secs: u64::MAX, nanos: NANOS_PER_SEC - 1 };

    pub const fn new(secs: u64, nanos: u32) -> Duration {
        let secs = secs.checked_add((nanos / NANOS_PER_SEC) as u64).expect("overflow in Duration::new");
        Duration { secs, nanos: nanos % NANOS_PER_SEC }
    }

    pub const fn from_secs(secs: u64) -> Duration {
        Duration { secs, nanos: 0 }
    }
    pub const fn from_millis(millis: u64) -> Duration {
        Duration { secs: millis / 1_000, nanos: (millis % 1_000) as u32 * 1_000_000 }
    }
    pub const fn from_micros(micros: u64) -> Duration {
        Duration { secs: micros / 1_000_000, nanos: (micros % 1_000_000) as u32 * 1_000 }
    }
    pub const fn from_nanos(nanos: u64) -> Duration {
        Duration { secs: nanos / NANOS_PER_SEC as u64, nanos: (nanos % NANOS_PER_SEC as u64) as u32 }
    }
    pub const fn from_mins(mins: u64) -> Duration {
        Duration::from_secs(mins.checked_mul(60).expect("overflow in Duration::from_mins"))
    }
    pub const fn from_hours(hours: u64) -> Duration {
        Duration::from_secs(hours.checked_mul(3_600).expect("overflow in Duration::from_hours"))
    }

    const fn checked_from_nanos(nanos: u128) -> Option<Duration> {
        Some(Duration {
            secs: u64::try_from(nanos / NANOS_PER_SEC as u128).ok()?,
            nanos: (nanos % NANOS_PER_SEC as u128) as u32,
        })
    }

    #[native = "duration::from_secs"]
    fn from_float_secs(secs: f64) -> Option<Duration>;

    pub fn try_from_secs_f64(secs: f64) -> Result<Duration, TryFromFloatSecsError> {
        let kind = if secs < 0.0 { FloatSecsErrorKind::Negative } else { FloatSecsErrorKind::OverflowOrNan };
        Duration::from_float_secs(secs).ok_or(TryFromFloatSecsError { kind })
    }

    pub fn try_from_secs_f32(secs: f32) -> Result<Duration, TryFromFloatSecsError> {
        Duration::try_from_secs_f64(secs as f64)
    }
    pub fn from_secs_f64(secs: f64) -> Duration {
        Duration::try_from_secs_f64(secs).unwrap_or_else(|error| panic!("{error}"))
    }
    pub fn from_secs_f32(secs: f32) -> Duration {
        Duration::from_secs_f64(secs as f64)
    }

    pub const fn is_zero(&self) -> bool {
        self.secs == 0 && self.nanos == 0
    }
    pub const fn as_secs(&self) -> u64 {
        self.secs
    }
    pub const fn as_millis(&self) -> u128 {
        self.secs as u128 * 1_000 + self.subsec_millis() as u128
    }
    pub const fn as_micros(&self) -> u128 {
        self.secs as u128 * 1_000_000 + self.subsec_micros() as u128
    }
    pub const fn as_nanos(&self) -> u128 {
        self.secs as u128 * NANOS_PER_SEC as u128 + self.nanos as u128
    }
    pub const fn as_secs_f64(&self) -> f64 {
        self.secs as f64 + self.nanos as f64 / 1e9
    }
    pub const fn as_secs_f32(&self) -> f32 {
        self.secs as f32 + self.nanos as f32 / 1e9
    }
    pub const fn subsec_millis(&self) -> u32 {
        self.nanos / 1_000_000
    }
    pub const fn subsec_micros(&self) -> u32 {
        self.nanos / 1_000
    }
    pub const fn subsec_nanos(&self) -> u32 {
        self.nanos
    }

    pub const fn checked_add(self, rhs: Duration) -> Option<Duration> {
        Duration::checked_from_nanos(self.as_nanos() + rhs.as_nanos())
    }
    pub const fn checked_sub(self, rhs: Duration) -> Option<Duration> {
        Duration::checked_from_nanos(self.as_nanos().checked_sub(rhs.as_nanos())?)
    }
    pub const fn checked_mul(self, rhs: u32) -> Option<Duration> {
        Duration::checked_from_nanos(self.as_nanos() * rhs as u128)
    }
    pub const fn checked_div(self, rhs: u32) -> Option<Duration> {
        Duration::checked_from_nanos(self.as_nanos().checked_div(rhs as u128)?)
    }
    pub const fn saturating_add(self, rhs: Duration) -> Duration {
        self.checked_add(rhs).unwrap_or(Duration::MAX)
    }
    pub const fn saturating_sub(self, rhs: Duration) -> Duration {
        self.checked_sub(rhs).unwrap_or(Duration::ZERO)
    }
    pub const fn saturating_mul(self, rhs: u32) -> Duration {
        self.checked_mul(rhs).unwrap_or(Duration::MAX)
    }
    pub const fn abs_diff(self, other: Duration) -> Duration {
        self.max(other) - self.min(other)
    }
    pub fn mul_f64(self, rhs: f64) -> Duration {
        Duration::from_secs_f64(self.as_secs_f64() * rhs)
    }
    pub fn mul_f32(self, rhs: f32) -> Duration {
        Duration::from_secs_f32(self.as_secs_f32() * rhs)
    }
    pub fn div_f64(self, rhs: f64) -> Duration {
        Duration::from_secs_f64(self.as_secs_f64() / rhs)
    }
    pub fn div_f32(self, rhs: f32) -> Duration {
        Duration::from_secs_f32(self.as_secs_f32() / rhs)
    }

    pub const fn div_duration_f64(self, rhs: Duration) -> f64 {
        (self.secs as f64 * 1e9 + self.nanos as f64) / (rhs.secs as f64 * 1e9 + rhs.nanos as f64)
    }

    pub const fn div_duration_f32(self, rhs: Duration) -> f32 {
        (self.secs as f32 * 1e9 + self.nanos as f32) / (rhs.secs as f32 * 1e9 + rhs.nanos as f32)
    }

    #[native = "duration::describe"]
    fn describe(self, precision: Option<usize>) -> String;
}

macro_rules! duration_operators {
    ($($Op:ident $op:ident $OpAssign:ident $op_assign:ident $Rhs:ident $checked:ident $failure:literal;)*) => {$(
        impl $Op<$Rhs> for Duration {
            type Output = Duration;
            fn $op(self, rhs: $Rhs) -> Duration { self.$checked(rhs).expect($failure) }
        }

        impl $OpAssign<$Rhs> for Duration {
            fn $op_assign(&mut self, rhs: $Rhs) { *self = self.$checked(rhs).expect($failure); }
        }
    )*};
}

duration_operators! {
    Add add AddAssign add_assign Duration checked_add "overflow when adding durations";
    Sub sub SubAssign sub_assign Duration checked_sub "overflow when subtracting durations";
    Mul mul MulAssign mul_assign u32 checked_mul "overflow when multiplying duration by scalar";
    Div div DivAssign div_assign u32 checked_div "divide by zero error when dividing duration by scalar";
}

impl Mul<Duration> for u32 {
    type Output = Duration;
    fn mul(self, duration: Duration) -> Duration {
        duration * self
    }
}

impl Sum for Duration {
    fn sum<I: Iterator<Item = Duration>>(items: I) -> Duration {
        items.fold(Duration::ZERO, |total, item| total.checked_add(item).expect("overflow in iter::sum over durations"))
    }
}

impl Sum<&Duration> for Duration {
    fn sum<I: Iterator<Item = &Duration>>(items: I) -> Duration {
        items.copied().sum()
    }
}

impl Debug for Duration {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = format!("{}{}", if f.sign_plus() { "+" } else { "" }, self.describe(f.precision()));
        let padding = f.width().unwrap_or(0).saturating_sub(text.chars().count());
        let before = match f.align() {
            Some(Alignment::Right) => padding,
            Some(Alignment::Center) => padding / 2,
            _ => 0,
        };
        let fill = f.fill().to_string();
        write!(f, "{}{text}{}", fill.repeat(before), fill.repeat(padding - before))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum FloatSecsErrorKind {
    Negative,
    OverflowOrNan,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TryFromFloatSecsError {
    kind: FloatSecsErrorKind,
}

impl Display for TryFromFloatSecsError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(match self.kind {
            FloatSecsErrorKind::Negative => "cannot convert float seconds to Duration: value is negative",
            FloatSecsErrorKind::OverflowOrNan => {
                "cannot convert float seconds to Duration: value is either too big or NaN"
            }
        })
    }
}

impl std::error::Error for TryFromFloatSecsError {}
