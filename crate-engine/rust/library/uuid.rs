//! The `uuid` crate, as far as it reads and shows a UUID.

use std::fmt::{self, Debug, Display, Formatter};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Uuid(u128);

impl Uuid {
    pub const fn nil() -> Uuid {
        Uuid(0)
    }
    pub const fn from_u128(value: u128) -> Uuid {
        Uuid(value)
    }
    pub const fn from_bytes(bytes: [u8; 16]) -> Uuid {
        Uuid(u128::from_be_bytes(bytes))
    }
    pub const fn is_nil(&self) -> bool {
        self.0 == 0
    }
    pub const fn as_u128(&self) -> u128 {
        self.0
    }
    pub const fn as_bytes(&self) -> &[u8; 16] {
        &self.0.to_be_bytes()
    }
    pub const fn into_bytes(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }
    pub const fn hyphenated(self) -> Uuid {
        self
    }
    pub const fn simple(self) -> Simple {
        Simple(self.0)
    }

    pub fn parse_str(text: &str) -> Result<Uuid, Error> {
        let hyphenated = match text.len() {
            38 if text.starts_with('{') && text.ends_with('}') => &text[1..37],
            45 if text.starts_with("urn:uuid:") => &text[9..],
            _ => text,
        };
        let mut value = 0u128;
        for (at, c) in hyphenated.char_indices() {
            let is_gap = hyphenated.len() == 36 && matches!(at, 8 | 13 | 18 | 23);
            match c.to_digit(16) {
                Some(digit) if !is_gap => value = value << 4 | digit as u128,
                None if is_gap && c == '-' => {}
                _ => return Err(Error {}),
            }
        }
        if matches!(hyphenated.len(), 32 | 36) { Ok(Uuid::from_u128(value)) } else { Err(Error {}) }
    }
}

impl std::str::FromStr for Uuid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Uuid, Error> {
        Uuid::parse_str(text)
    }
}

impl Display for Uuid {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let digits = self.simple().to_string();
        write!(f, "{}-{}-{}-{}-{}", &digits[..8], &digits[8..12], &digits[12..16], &digits[16..20], &digits[20..])
    }
}

impl Debug for Uuid {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

#[derive(Clone, Copy)]
pub struct Simple(u128);

impl Display for Simple {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Its words belong to the version of the crate that the module is built with.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {}

impl Display for Error {
    fn fmt(&self, _: &mut Formatter) -> fmt::Result {
        unknown_wording()
    }
}

impl Debug for Error {
    fn fmt(&self, _: &mut Formatter) -> fmt::Result {
        unknown_wording()
    }
}

impl std::error::Error for Error {}

fn unknown_wording() -> fmt::Result {
    std::intrinsics::unsupported_if_reached("the text of the `uuid` crate's errors")
}
