//! Lengths of time, as the step `advance` writes them.

use std::time::Duration;

/// Reads a length of time such as `10m`, `1h 30m` or `250 ms`.
///
/// # Errors
///
/// The text has no unit, an unknown one, or a number that is too large.
pub fn parse(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text.trim())
        .map_err(|cause| format!("`{text}` is not a length of time such as \"10m\": {cause}"))
}

pub fn print(duration: Duration) -> String {
    humantime::format_duration(duration).to_string()
}
