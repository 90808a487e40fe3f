//! Points and spans of time, in microseconds.

use super::identity::Foreign;
use crate::anyhow;
use std::fmt::{self, Display, Formatter};
use std::ops::{Add, AddAssign, Sub, SubAssign};
use std::time::{Duration, SystemTime};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeDuration {
    __time_duration_micros__: i64,
}

impl TimeDuration {
    pub const ZERO: TimeDuration = TimeDuration { __time_duration_micros__: 0 };

    #[not_const]
    pub fn from_micros(micros: i64) -> TimeDuration {
        TimeDuration { __time_duration_micros__: micros }
    }

    #[not_const]
    pub fn to_micros(self) -> i64 {
        self.__time_duration_micros__
    }

    #[not_const]
    pub fn from_duration(duration: Duration) -> TimeDuration {
        TimeDuration::from_micros(whole_micros(duration, "Duration overflows i64 microseconds"))
    }

    pub fn to_duration(self) -> Result<Duration, Duration> {
        if self.to_micros() < 0 { Err(self.to_duration_abs()) } else { Ok(self.to_duration_abs()) }
    }

    pub fn to_duration_abs(self) -> Duration {
        Duration::from_micros(self.to_micros().unsigned_abs())
    }

    pub fn to_duration_saturating(self) -> Duration {
        Duration::from_micros(self.to_micros().max(0) as u64)
    }

    pub fn abs(self) -> TimeDuration {
        TimeDuration::from_micros(self.to_micros().saturating_abs())
    }

    pub fn checked_add(self, other: TimeDuration) -> Option<TimeDuration> {
        Some(TimeDuration::from_micros(self.to_micros().checked_add(other.to_micros())?))
    }

    pub fn checked_sub(self, other: TimeDuration) -> Option<TimeDuration> {
        Some(TimeDuration::from_micros(self.to_micros().checked_sub(other.to_micros())?))
    }

    pub fn to_iso8601(self) -> String {
        let micros = self.to_micros().unsigned_abs();
        if micros == 0 {
            return "P0D".to_string();
        }
        let sign = if self.to_micros() < 0 { "-" } else { "" };
        let seconds = format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000);
        format!("{sign}PT{}S", seconds.trim_end_matches('0').trim_end_matches('.'))
    }
}

fn whole_micros(duration: Duration, too_long: &str) -> i64 {
    let micros = duration.as_micros();
    if micros > i64::MAX as u128 {
        panic!("{too_long}: TryFromIntError(())");
    }
    micros as i64
}

impl From<Duration> for TimeDuration {
    fn from(duration: Duration) -> TimeDuration {
        TimeDuration::from_duration(duration)
    }
}

impl TryFrom<TimeDuration> for Duration {
    type Error = Duration;

    fn try_from(duration: TimeDuration) -> Result<Duration, Duration> {
        duration.to_duration()
    }
}

impl Display for TimeDuration {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let sign = if self.to_micros() < 0 { '-' } else { '+' };
        let micros = self.to_micros().abs();
        write!(f, "{sign}{}.{:06}", micros / 1_000_000, micros % 1_000_000)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp {
    __timestamp_micros_since_unix_epoch__: i64,
}

#[native = "spacetimedb::format_timestamp"]
fn format_timestamp(micros: i64) -> Option<String>;

#[native = "spacetimedb::parse_timestamp"]
fn parse_timestamp(text: &str) -> Option<i64>;

impl Timestamp {
    pub const UNIX_EPOCH: Timestamp = Timestamp { __timestamp_micros_since_unix_epoch__: 0 };

    #[not_const]
    pub fn now() -> Timestamp {
        panic!("not implemented")
    }

    #[not_const]
    pub fn from_micros_since_unix_epoch(micros: i64) -> Timestamp {
        Timestamp { __timestamp_micros_since_unix_epoch__: micros }
    }

    #[not_const]
    pub fn to_micros_since_unix_epoch(self) -> i64 {
        self.__timestamp_micros_since_unix_epoch__
    }

    #[not_const]
    pub fn from_time_duration_since_unix_epoch(duration: TimeDuration) -> Timestamp {
        Timestamp::from_micros_since_unix_epoch(duration.to_micros())
    }

    pub fn to_time_duration_since_unix_epoch(self) -> TimeDuration {
        TimeDuration::from_micros(self.to_micros_since_unix_epoch())
    }

    #[not_const]
    pub fn from_duration_since_unix_epoch(duration: Duration) -> Timestamp {
        let micros = whole_micros(duration, "Duration since Unix epoch overflows i64 microseconds");
        Timestamp::from_micros_since_unix_epoch(micros)
    }

    pub fn to_duration_since_unix_epoch(self) -> Result<Duration, Duration> {
        self.to_time_duration_since_unix_epoch().to_duration()
    }

    pub fn from_system_time(time: SystemTime) -> Timestamp {
        let elapsed = time.duration_since(SystemTime::UNIX_EPOCH).expect("SystemTime predates the Unix epoch");
        Timestamp::from_duration_since_unix_epoch(elapsed)
    }

    pub fn to_system_time(self) -> SystemTime {
        match self.to_duration_since_unix_epoch() {
            Ok(elapsed) => SystemTime::UNIX_EPOCH + elapsed,
            Err(_) => panic!("Timestamp with i64 microseconds before Unix epoch overflows SystemTime"),
        }
    }

    pub fn duration_since(self, earlier: Timestamp) -> Option<Duration> {
        self.time_duration_since(earlier)?.to_duration().ok()
    }

    pub fn time_duration_since(self, earlier: Timestamp) -> Option<TimeDuration> {
        self.to_time_duration_since_unix_epoch().checked_sub(earlier.to_time_duration_since_unix_epoch())
    }

    pub fn checked_add(&self, duration: TimeDuration) -> Option<Timestamp> {
        let sum = self.to_time_duration_since_unix_epoch().checked_add(duration)?;
        Some(Timestamp::from_time_duration_since_unix_epoch(sum))
    }

    pub fn checked_sub(&self, duration: TimeDuration) -> Option<Timestamp> {
        let difference = self.to_time_duration_since_unix_epoch().checked_sub(duration)?;
        Some(Timestamp::from_time_duration_since_unix_epoch(difference))
    }

    pub fn checked_add_duration(&self, duration: Duration) -> Option<Timestamp> {
        self.checked_add(TimeDuration::from_duration(duration))
    }

    pub fn checked_sub_duration(&self, duration: Duration) -> Option<Timestamp> {
        self.checked_sub(TimeDuration::from_duration(duration))
    }

    pub fn parse_from_rfc3339(text: &str) -> anyhow::Result<Timestamp> {
        match parse_timestamp(text) {
            Some(micros) => Ok(Timestamp::from_micros_since_unix_epoch(micros)),
            None => Err(anyhow::Error::msg(
                "Invalid timestamp format. Expected RFC 3339 format (e.g. '2025-02-10 15:45:30').",
            )),
        }
    }

    pub fn to_rfc3339(&self) -> anyhow::Result<String> {
        let micros = self.to_micros_since_unix_epoch();
        match format_timestamp(micros) {
            Some(text) => Ok(text),
            None => Err(anyhow::Error::msg("Timestamp with i64 microseconds since Unix epoch overflows DateTime")
                .context(micros)),
        }
    }

    #[unsupported = "the crate `chrono`"]
    pub fn to_chrono_date_time(&self) -> anyhow::Result<Foreign>;
}

impl Display for Timestamp {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match format_timestamp(self.to_micros_since_unix_epoch()) {
            Some(text) => f.write_str(&text),
            None => f.write_str(&self.to_rfc3339().unwrap()),
        }
    }
}

impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Timestamp {
        Timestamp::from_system_time(time)
    }
}

impl From<Timestamp> for SystemTime {
    fn from(timestamp: Timestamp) -> SystemTime {
        timestamp.to_system_time()
    }
}

macro_rules! arithmetic {
    ($($ty:ty, $other:ty => $add:ident $sub:ident;)*) => {$(
        impl Add<$other> for $ty {
            type Output = $ty;

            fn add(self, other: $other) -> $ty {
                self.$add(other).unwrap()
            }
        }

        impl Sub<$other> for $ty {
            type Output = $ty;

            fn sub(self, other: $other) -> $ty {
                self.$sub(other).unwrap()
            }
        }

        impl AddAssign<$other> for $ty {
            fn add_assign(&mut self, other: $other) {
                *self = *self + other;
            }
        }

        impl SubAssign<$other> for $ty {
            fn sub_assign(&mut self, other: $other) {
                *self = *self - other;
            }
        }
    )*};
}

arithmetic! {
    TimeDuration, TimeDuration => checked_add checked_sub;
    Timestamp, TimeDuration => checked_add checked_sub;
    Timestamp, Duration => checked_add_duration checked_sub_duration;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScheduleAt {
    Interval(TimeDuration),
    Time(Timestamp),
}

impl ScheduleAt {
    pub fn get_type() -> Foreign;
}

impl From<TimeDuration> for ScheduleAt {
    fn from(interval: TimeDuration) -> ScheduleAt {
        ScheduleAt::Interval(interval)
    }
}

impl From<Duration> for ScheduleAt {
    fn from(interval: Duration) -> ScheduleAt {
        ScheduleAt::Interval(TimeDuration::from_duration(interval))
    }
}

impl From<Timestamp> for ScheduleAt {
    fn from(time: Timestamp) -> ScheduleAt {
        ScheduleAt::Time(time)
    }
}

impl From<SystemTime> for ScheduleAt {
    fn from(time: SystemTime) -> ScheduleAt {
        ScheduleAt::Time(Timestamp::from_system_time(time))
    }
}
