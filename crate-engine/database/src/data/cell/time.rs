//! Dates and lengths of time, in microseconds.

use crate::data::{DataError, Remedy};
use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime};
use serde::{Deserialize, Serialize};

/// How to read a date such as `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

const PLAIN_DATES: [&str; 8] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
const TIMES: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// A count of microseconds below this is a day before March 1973, and more likely in some other unit.
const LEAST_LIKELY_MICROS: u64 = 100_000_000_000_000;

/// The order of a file that has this date, if only one gives a day that exists.
pub fn evident_order(text: &str) -> Option<DateOrder> {
    match (date(text, &DAY_FIRST), date(text, &MONTH_FIRST)) {
        (Some(_), None) => Some(DateOrder::DayFirst),
        (None, Some(_)) => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

/// A time without a zone is in UTC.
pub fn read_timestamp(text: &str, order: Option<DateOrder>) -> Result<i64, DataError> {
    // A year outside 0 to 9999 has a sign.
    let signed = || text.parse().ok().filter(|_| text.starts_with(['+', '-']));
    if let Some(time) = DateTime::parse_from_rfc3339(text).ok().or_else(signed) {
        return Ok(time.timestamp_micros());
    }
    let refuse = |cause: &str| DataError::about(text, cause);
    if let Ok(micros) = text.parse::<i64>() {
        let cause = "may count days, seconds or milliseconds; write a date, or microseconds since 1970";
        return (micros == 0 || micros.unsigned_abs() >= LEAST_LIKELY_MICROS)
            .then_some(micros)
            .ok_or_else(|| refuse(cause));
    }
    let found = match (date(text, &DAY_FIRST), date(text, &MONTH_FIRST), order) {
        (None, None, _) => date(text, &PLAIN_DATES),
        (Some(day_first), _, Some(DateOrder::DayFirst)) => Some(day_first),
        (_, Some(month_first), Some(DateOrder::MonthFirst)) => Some(month_first),
        (.., Some(_)) => return Err(refuse("has its day and month in another order than the rest of the file")),
        (Some(one), Some(other), None) if one != other => {
            return Err(refuse("may begin with its day or its month").settled_by(Remedy::ChooseDateOrder));
        }
        (day_first, month_first, None) => day_first.or(month_first),
    };
    let time = found.and_then(|(date, rest)| {
        let (time, zone) = time_of_day(rest.trim_start_matches(['T', 't', ',', ' ']))?;
        date.and_time(time).and_local_timezone(offset(zone.trim())?).single()
    });
    time.map(|time| time.timestamp_micros())
        .ok_or_else(|| refuse("is not a date such as 2024-03-15 or 2024-03-15T09:30:00Z"))
}

/// The date that begins the text, and what follows. A year of two digits could be in any century.
fn date<'a>(text: &'a str, formats: &[&str]) -> Option<(NaiveDate, &'a str)> {
    formats.iter().find_map(|it| NaiveDate::parse_and_remainder(text, it).ok().filter(|(date, _)| date.year() >= 1000))
}

fn time_of_day(text: &str) -> Option<(NaiveTime, &str)> {
    match text {
        "" => Some((NaiveTime::MIN, "")),
        _ => TIMES.iter().find_map(|format| NaiveTime::parse_and_remainder(text, format).ok()),
    }
}

fn offset(zone: &str) -> Option<FixedOffset> {
    match zone.trim_start_matches("UTC").trim_start_matches("GMT") {
        "" | "Z" | "z" => FixedOffset::east_opt(0),
        hours if hours.len() == 3 => format!("{hours}:00").parse().ok(),
        other => other.parse().ok().filter(|_| other.len() <= "+00:00".len()),
    }
}

/// Reads seconds with a fraction, as in `+90.000000`, or a length with its units, as in `1m 30s`.
pub fn read_duration(text: &str) -> Result<i64, DataError> {
    let (sign, length) = text.strip_prefix('-').map_or((1, text.trim_start_matches('+')), |length| (-1, length));
    let is_seconds = length.contains('.') && length.ends_with(|it: char| it.is_ascii_digit());
    let length = humantime::parse_duration(&format!("{length}{}", if is_seconds { "s" } else { "" })).ok();
    let micros = length.and_then(|length| i64::try_from(sign * length.as_micros() as i128).ok());
    micros.ok_or_else(|| DataError::about(text, "is not a length of time with a unit, such as 90s or 250ms"))
}
