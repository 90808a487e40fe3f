//! Headers.

use super::{Error, Result, Spelled, is_token};
use std::fmt::{self, Display, Formatter};

#[partial]
#[derive(Clone, PartialEq, Eq)]
pub struct HeaderName(String);

macro_rules! names {
    ($($constant:ident $name:literal,)*) => {$(
        pub const $constant: HeaderName = HeaderName(String::from($name));
    )*};
}

names! {
    ACCEPT "accept",
    AUTHORIZATION "authorization",
    CACHE_CONTROL "cache-control",
    CONTENT_TYPE "content-type",
    LOCATION "location",
    USER_AGENT "user-agent",
}

impl HeaderName {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl Display for HeaderName {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[partial]
#[derive(Clone, PartialEq, Eq)]
pub struct HeaderValue(String);

#[derive(Debug)]
pub struct ToStrError {
    _priv: (),
}

impl Display for ToStrError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("failed to convert header to a str")
    }
}

impl std::error::Error for ToStrError {}

impl HeaderValue {
    pub fn to_str(&self) -> std::result::Result<&str, ToStrError> {
        if self.0.is_ascii() { Ok(self.0.as_str()) } else { Err(ToStrError { _priv: () }) }
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl Spelled for HeaderValue {
    fn spelling(self) -> String {
        self.0
    }
}

impl Spelled for &HeaderValue {
    fn spelling(self) -> String {
        self.0.clone()
    }
}

/// The values of one name lie together, where the first of them was added.
#[partial]
#[derive(Clone, Default)]
pub struct HeaderMap {
    entries: Vec<(HeaderName, HeaderValue)>,
}

impl HeaderMap {
    pub fn get(&self, name: impl Spelled) -> Option<&HeaderValue> {
        let name = name.spelling().to_ascii_lowercase();
        self.entries.iter().find(|entry| entry.0.0 == name).map(|entry| &entry.1)
    }

    pub fn contains_key(&self, name: impl Spelled) -> bool {
        self.get(name).is_some()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn with(mut self, name: String, value: String) -> Result<HeaderMap> {
        if !is_token(&name) {
            return Err(Error { variant: "InvalidHeaderName", message: "invalid HTTP header name" });
        }
        if value.chars().any(|c| c.is_ascii_control() && c != '\t') {
            return Err(Error { variant: "InvalidHeaderValue", message: "failed to parse header value" });
        }
        let name = name.to_ascii_lowercase();
        let first = self.entries.iter().position(|entry| entry.0.0 == name).unwrap_or(self.entries.len());
        let alike = self.entries.iter().filter(|entry| entry.0.0 == name).count();
        self.entries.insert(first + alike, (HeaderName(name), HeaderValue(value)));
        Ok(self)
    }
}
