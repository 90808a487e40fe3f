//! What the expansions of the attribute macros call.

pub use super::index::{Primary, Secondary};
pub use crate::serde;

use super::{Environment, Table};
use std::fmt::Display;
use std::time::Duration;

/// A table's handle that is borrowed in some of the versions that the manifest admits, and owned in the others.
pub trait Lent: Table {}

impl<T: Lent> Table for &T {
    type Row = T::Row;
    type UniqueConstraintViolation = T::UniqueConstraintViolation;
    type AutoIncOverflow = T::AutoIncOverflow;
    const TABLE_NAME: &'static str = T::TABLE_NAME;
}

/// An index's handle is its number within its table.
#[intrinsic = "transmute"]
pub fn index<I>(number: u32) -> I;

#[native = "spacetimedb::count"]
pub fn count(table: &str) -> u64;

/// A struct with one `Col` or `IxCol` for each of the space-separated names.
#[native = "spacetimedb::columns"]
pub fn columns<C>(table: &str, names: &str) -> C;

#[unsupported = "`volatile_nonatomic_schedule_immediate!`"]
pub fn volatile_nonatomic_schedule_immediate();

pub trait IntoReducerResult {
    fn into_result(self) -> Result<(), String>;
}

impl IntoReducerResult for () {
    fn into_result(self) -> Result<(), String> {
        Ok(())
    }
}

impl<E: Display> IntoReducerResult for Result<(), E> {
    fn into_result(self) -> Result<(), String> {
        match self {
            Ok(()) => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    }
}

pub trait EnvironmentValue {
    fn from_environment(value: Option<String>, key: &str) -> Self;

    fn get(environment: &Environment, key: &str) -> Self {
        Self::from_environment(environment.get(key), key)
    }
}

impl EnvironmentValue for String {
    fn from_environment(value: Option<String>, key: &str) -> Self {
        match value {
            Some(text) => text,
            None => panic!("required environment key is missing: {key}"),
        }
    }
}

impl<T: EnvironmentValue> EnvironmentValue for Option<T> {
    fn from_environment(value: Option<String>, key: &str) -> Self {
        if value.is_some() { Some(T::from_environment(value, key)) } else { None }
    }
}

pub fn environment_value<T: EnvironmentValue>(key: &str) -> T {
    T::get(&Environment {}, key)
}

/// The variant of a plain enum that has the same place as the value has in `values`.
pub fn environment_variant<T>(value: Option<String>, key: &str, values: &[&str]) -> T {
    let text = String::from_environment(value, key);
    match values.iter().position(|known| *known == text.as_str()) {
        Some(variant) => std::intrinsics::transmute::<usize, T>(variant),
        None => panic!("environment value does not match its declared enum: {key}"),
    }
}

/// Reads the literal of `duration!`, such as `500ms` or `"1h 30m"`.
pub const fn duration(literal: &str) -> Duration {
    let mut rest = literal.trim_matches('"').trim();
    let mut nanos = 0u128;
    while !rest.is_empty() {
        let (digits, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
        let scale: u128 = match unit.trim() {
            "ns" | "nsec" | "nanos" => 1,
            "us" | "usec" => 1_000,
            "ms" | "msec" | "millis" => 1_000_000,
            "s" | "sec" | "secs" | "second" | "seconds" => 1_000_000_000,
            "m" | "min" | "mins" | "minute" | "minutes" => 60_000_000_000,
            "h" | "hr" | "hrs" | "hour" | "hours" => 3_600_000_000_000,
            "d" | "day" | "days" => 86_400_000_000_000,
            "w" | "week" | "weeks" => 604_800_000_000_000,
            _ => std::intrinsics::unsupported_if_reached("this unit in `duration!`"),
        };
        nanos += scale * digits.parse::<u128>().unwrap();
        rest = tail;
    }
    Duration::new((nanos / 1_000_000_000) as u64, (nanos % 1_000_000_000) as u32)
}
