//! Values as people type them into a field: SATS-JSON, except that text needs no quotes.

use serde::de::IgnoredAny;

/// What a field shows for a value in SATS-JSON. Text with line breaks stays JSON, since a field would drop them.
pub fn shown(json: &str) -> String {
    as_plain_text(json).unwrap_or_else(|| json.into())
}

/// The SATS-JSON of what was typed into a field that first showed `original`.
pub fn read(typed: &str, original: &str) -> Result<String, String> {
    if as_plain_text(original).is_some() {
        return Ok(serde_json::to_string(typed).expect("text is plain data"));
    }
    // It must be one whole value, or it could add to the list that it is put into.
    match serde_json::from_str::<IgnoredAny>(typed) {
        Ok(_) => Ok(typed.trim().into()),
        Err(_) => Err(format!("Write one value, such as {original}.")),
    }
}

pub fn list(values: &[String]) -> String {
    format!("[{}]", values.join(", "))
}

fn as_plain_text(value: &str) -> Option<String> {
    serde_json::from_str::<String>(value).ok().filter(|text| !text.contains(['\n', '\r']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(shown(r#""a \"b\"""#), r#"a "b""#);
        assert_eq!(read(r#"x", 1"#, r#""""#).unwrap(), r#""x\", 1""#);
        assert_eq!(read(&shown(r#""a\nb""#), r#""a\nb""#).unwrap(), r#""a\nb""#);
    }

    #[test]
    fn anything_else_is_one_json_value() {
        assert_eq!(read(" 340282366920938463463374607431768211455 ", "0").unwrap(), u128::MAX.to_string());
        assert_eq!(read("1, 2", "0").unwrap_err(), "Write one value, such as 0.");
    }
}
