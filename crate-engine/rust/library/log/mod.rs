//! The `log` crate, with the logger that SpacetimeDB installs: every level is on.

use std::cmp::Ordering;
use std::fmt::{self, Arguments, Display, Formatter};
use std::str::FromStr;
use std::sync::atomic::{self, AtomicUsize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Error = 1,
    Warn,
    Info,
    Debug,
    Trace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LevelFilter {
    Off,
    Error,
    Warn,
    Info,
    Debug,
    Trace,
}

#[derive(Debug, PartialEq, Eq)]
pub struct ParseLevelError(());

const NAMES: [&str; 6] = ["OFF", "ERROR", "WARN", "INFO", "DEBUG", "TRACE"];
const FILTERS: [LevelFilter; 6] =
    [LevelFilter::Off, LevelFilter::Error, LevelFilter::Warn, LevelFilter::Info, LevelFilter::Debug, LevelFilter::Trace];
const LEVELS: [Level; 5] = [Level::Error, Level::Warn, Level::Info, Level::Debug, Level::Trace];

pub const STATIC_MAX_LEVEL: LevelFilter = LevelFilter::Trace;
static MAX_LEVEL: AtomicUsize = AtomicUsize::new(5);

pub fn max_level() -> LevelFilter {
    FILTERS[MAX_LEVEL.load(atomic::Ordering::Relaxed)]
}

pub fn set_max_level(filter: LevelFilter) {
    MAX_LEVEL.store(filter as usize, atomic::Ordering::Relaxed);
}

impl Level {
    pub fn max() -> Level {
        Level::Trace
    }

    pub fn iter() -> impl Iterator<Item = Level> {
        LEVELS.into_iter()
    }

    pub fn as_str(&self) -> &str {
        NAMES[*self as usize]
    }

    pub fn to_level_filter(&self) -> LevelFilter {
        FILTERS[*self as usize]
    }
}

impl LevelFilter {
    pub fn max() -> LevelFilter {
        LevelFilter::Trace
    }

    pub fn iter() -> impl Iterator<Item = LevelFilter> {
        FILTERS.into_iter()
    }

    pub fn as_str(&self) -> &str {
        NAMES[*self as usize]
    }

    pub fn to_level(&self) -> Option<Level> {
        if *self == LevelFilter::Off { None } else { Some(LEVELS[*self as usize - 1]) }
    }
}

impl Display for Level {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Display for LevelFilter {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Display for ParseLevelError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("attempted to convert a string that doesn't match an existing log level")
    }
}

impl std::error::Error for ParseLevelError {}

impl FromStr for LevelFilter {
    type Err = ParseLevelError;

    fn from_str(text: &str) -> Result<LevelFilter, ParseLevelError> {
        LevelFilter::iter().find(|filter| filter.as_str().eq_ignore_ascii_case(text)).ok_or(ParseLevelError(()))
    }
}

impl FromStr for Level {
    type Err = ParseLevelError;

    fn from_str(text: &str) -> Result<Level, ParseLevelError> {
        LevelFilter::from_str(text)?.to_level().ok_or(ParseLevelError(()))
    }
}

impl PartialEq<LevelFilter> for Level {
    fn eq(&self, filter: &LevelFilter) -> bool {
        self.to_level_filter() == *filter
    }
}

impl PartialOrd<LevelFilter> for Level {
    fn partial_cmp(&self, filter: &LevelFilter) -> Option<Ordering> {
        Some((*self as usize).cmp(&(*filter as usize)))
    }
}

impl PartialEq<Level> for LevelFilter {
    fn eq(&self, level: &Level) -> bool {
        *self == level.to_level_filter()
    }
}

impl PartialOrd<Level> for LevelFilter {
    fn partial_cmp(&self, level: &Level) -> Option<Ordering> {
        Some((*self as usize).cmp(&(*level as usize)))
    }
}

pub(crate) fn is_enabled(level: Level) -> bool {
    level as usize <= MAX_LEVEL.load(atomic::Ordering::Relaxed)
}

pub(crate) fn record(level: Level, message: Arguments) {
    append(level, fmt::format(message));
}

#[native = "fmt::log"]
fn append(level: Level, message: String);

#[macro_export]
macro_rules! log {
    (target: $target:expr, $level:expr, $($message:tt)+) => {{
        let _ = &$target;
        $crate::log::log!($level, $($message)+)
    }};
    ($level:expr, $($message:tt)+) => {{
        let level = $level;
        if $crate::log::is_enabled(level) {
            $crate::log::record(level, $crate::std::macros::format_args!($($message)+))
        }
    }};
}

#[macro_export]
macro_rules! log_enabled {
    (target: $target:expr, $level:expr $(,)?) => { $crate::log::is_enabled($level) };
    ($level:expr $(,)?) => { $crate::log::is_enabled($level) };
}

#[macro_export]
macro_rules! error {
    (target: $target:expr, $($message:tt)+) => { $crate::log::log!(target: $target, $crate::log::Level::Error, $($message)+) };
    ($($message:tt)+) => { $crate::log::log!($crate::log::Level::Error, $($message)+) };
}

#[macro_export]
macro_rules! warn {
    (target: $target:expr, $($message:tt)+) => { $crate::log::log!(target: $target, $crate::log::Level::Warn, $($message)+) };
    ($($message:tt)+) => { $crate::log::log!($crate::log::Level::Warn, $($message)+) };
}

#[macro_export]
macro_rules! info {
    (target: $target:expr, $($message:tt)+) => { $crate::log::log!(target: $target, $crate::log::Level::Info, $($message)+) };
    ($($message:tt)+) => { $crate::log::log!($crate::log::Level::Info, $($message)+) };
}

#[macro_export]
macro_rules! debug {
    (target: $target:expr, $($message:tt)+) => { $crate::log::log!(target: $target, $crate::log::Level::Debug, $($message)+) };
    ($($message:tt)+) => { $crate::log::log!($crate::log::Level::Debug, $($message)+) };
}

#[macro_export]
macro_rules! trace {
    (target: $target:expr, $($message:tt)+) => { $crate::log::log!(target: $target, $crate::log::Level::Trace, $($message)+) };
    ($($message:tt)+) => { $crate::log::log!($crate::log::Level::Trace, $($message)+) };
}
