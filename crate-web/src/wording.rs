//! Numbers, columns and steps, as people read and type them.

use rehearsal_engine::host::{Action, ColumnInfo};

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 row`, `1,009 rows`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A phrase of the engine's with its capital and full stop.
pub fn sentence(phrase: &str) -> String {
    let mut rest = phrase.trim_end_matches('.').chars();
    format!("{}{}.", rest.next().map(|first| first.to_ascii_uppercase()).unwrap_or_default(), rest.as_str())
}

const UNITS: [(&str, u64); 4] = [("T", 1_000_000_000_000), ("G", 1_000_000_000), ("M", 1_000_000), ("k", 1000)];

/// `950`, `1.2k`, `33M`, rounded down.
pub fn brief(number: u64) -> String {
    match UNITS.iter().find(|(_, size)| number >= *size) {
        Some((unit, size)) => match (number / size, number % size / (size / 10)) {
            (whole @ ..10, tenths @ 1..) => format!("{whole}.{tenths}{unit}"),
            (whole, _) => format!("{whole}{unit}"),
        },
        None => number.to_string(),
    }
}

/// Reads an amount of fuel such as `1000000`, `1_000_000`, `1,000,000` or `1.5M`.
pub fn parse_fuel(text: &str) -> Result<u64, &'static str> {
    const MALFORMED: &str = "Write a whole number, such as 1,000,000 or 1.5M.";
    // A scenario file can hold no more.
    const MAX: u128 = i64::MAX as u128;

    let text = text.replace([' ', '_'], "").to_ascii_lowercase();
    let scaled = UNITS.iter().find_map(|(unit, size)| Some((text.strip_suffix(&unit.to_ascii_lowercase())?, *size)));
    let (number, size) = scaled.unwrap_or((&text, 1));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = whole.replace(',', "") + fraction;
    // `1,5M` and `1.000` mean different amounts in different countries.
    let ambiguous = whole.split(',').skip(1).any(|group| group.len() != 3) || fraction.len() > size.ilog10() as usize;
    if ambiguous || digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(MALFORMED);
    }
    let scale = u128::from(size / 10u64.pow(fraction.len() as u32));
    let fuel = digits.parse::<u128>().ok().and_then(|digits| digits.checked_mul(scale));
    fuel.filter(|fuel| *fuel <= MAX).map(|fuel| fuel as u64).ok_or("That is more than the most, about 9,000,000T.")
}

/// A client's name, or the ends of an identity, whose 64 digits would crowd out the rest of a line.
pub fn short_sender(sender: &str) -> String {
    match (sender.get(..10), sender.get(60..)) {
        (Some(start), Some(end)) if end.len() == 4 => format!("{start}…{end}"),
        _ => sender.into(),
    }
}

/// `U32, primary key`.
pub fn column(column: &ColumnInfo) -> String {
    let role = match column {
        ColumnInfo { primary_key: true, .. } => ", primary key",
        ColumnInfo { unique: true, .. } => ", unique",
        ColumnInfo { indexed: true, .. } => ", indexed",
        _ => "",
    };
    format!("{}{role}{}", column.ty, if column.auto_inc { ", auto_inc" } else { "" })
}

/// A step in the few words that the timeline has room for, and then in full.
pub fn step(action: &Action) -> (String, String) {
    let label = match action {
        Action::Publish(publish) => format!("publish {}", publish.module),
        Action::Call { reducer: text, .. }
        | Action::Procedure { procedure: text, .. }
        | Action::Sql { statement: text, .. } => text.clone(),
        Action::Subscribe { .. } => "subscribe".into(),
        Action::Unsubscribe { .. } => "unsubscribe".into(),
        Action::Budget(fuel) => format!("budget {}", brief(*fuel)),
        Action::WorkCap(fuel) => format!("work cap {}", brief(*fuel)),
        _ => action.to_string(),
    };
    (label, action.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuel_is_read_as_people_type_it() {
        for text in ["1500000", "1_500_000", "1,500,000", " 1 500 000 ", "1.5M", "1.5 m", "1,500k"] {
            assert_eq!(parse_fuel(text), Ok(1_500_000), "{text}");
        }
    }

    #[test]
    fn an_identity_is_shortened_and_a_name_is_not() {
        assert_eq!(short_sender(&format!("c200{:060x}", 0xbeef)), "c200000000…beef");
        assert_eq!(short_sender("a client with a long name"), "a client with a long name");
    }

    #[test]
    fn unclear_fuel_is_refused() {
        for text in ["", "M", "-1", "+1", "1,5M", "1.000", "1.000.000", "lots", "9223372036854775808", &"9".repeat(60)]
        {
            assert!(parse_fuel(text).is_err(), "{text}");
        }
    }

    #[test]
    fn numbers_are_grouped_or_brief() {
        assert_eq!([999, 1000, 1_002_003].map(grouped), ["999", "1,000", "1,002,003"]);
        assert_eq!([950, 1000, 1299, 32_927_336, 120_000_000_000].map(brief), ["950", "1k", "1.2k", "32M", "120G"]);
    }
}
