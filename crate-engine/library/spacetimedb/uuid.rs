//! UUIDs, as RFC 9562 lays them out.

use super::Timestamp;
use super::identity::Foreign;
use crate::anyhow;
use std::cell::Cell;
use std::fmt::{self, Debug, Display, Formatter};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Nil = 0,
    V4 = 4,
    V7 = 7,
    Max = 255,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uuid {
    __uuid__: u128,
}

impl Uuid {
    pub const NIL: Uuid = Uuid { __uuid__: 0 };
    pub const MAX: Uuid = Uuid { __uuid__: u128::MAX };

    #[not_const]
    pub fn from_u128(value: u128) -> Uuid {
        Uuid { __uuid__: value }
    }

    pub fn as_u128(&self) -> u128 {
        self.__uuid__
    }

    /// Overwrites the bits of the version and the variant.
    fn stamped(bits: u128, version: u128) -> Uuid {
        let kept = bits & !(0xf << 76) & !(0b11 << 62);
        Uuid::from_u128(kept | version << 76 | 0b10 << 62)
    }

    #[not_const]
    pub fn from_random_bytes_v4(bytes: [u8; 16]) -> Uuid {
        Uuid::stamped(u128::from_be_bytes(bytes), 4)
    }

    pub fn from_counter_v7(counter: &Cell<u32>, now: Timestamp, random: &[u8; 4]) -> anyhow::Result<Uuid> {
        let count = counter.get() as u128;
        counter.set(counter.get().wrapping_add(1) & 0x7fff_ffff);
        let millis = now.to_duration_since_unix_epoch().expect("timestamp before unix epoch").as_millis();
        let counted = (count >> 23 & 0xff) << 64 | (count & 0x7f_ffff) << 33;
        let tail = (u32::from_be_bytes(*random) & 0x7fff_ffff) as u128;
        Ok(Uuid::stamped(millis << 80 | counted | tail, 7))
    }

    pub fn parse_str(text: &str) -> Result<Uuid, ParseError> {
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
                _ => return Err(ParseError {}),
            }
        }
        if matches!(hyphenated.len(), 32 | 36) { Ok(Uuid::from_u128(value)) } else { Err(ParseError {}) }
    }

    pub fn get_version(&self) -> Option<Version> {
        match self.__uuid__ >> 76 & 0xf {
            0 if self.__uuid__ == 0 => Some(Version::Nil),
            4 => Some(Version::V4),
            7 => Some(Version::V7),
            15 if self.__uuid__ == u128::MAX => Some(Version::Max),
            _ => None,
        }
    }

    #[unsupported = "the crate `uuid`"]
    pub fn to_uuid(self) -> Foreign;
}

impl Display for Uuid {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let digits = format!("{:032x}", self.__uuid__);
        write!(f, "{}-{}-{}-{}-{}", &digits[..8], &digits[8..12], &digits[12..16], &digits[16..20], &digits[20..])
    }
}

/// Its words belong to the version of the `uuid` crate that the module is built with.
#[partial]
#[derive(Clone, PartialEq, Eq)]
pub struct ParseError {}

impl Display for ParseError {
    fn fmt(&self, _: &mut Formatter) -> fmt::Result {
        unknown_wording()
    }
}

impl Debug for ParseError {
    fn fmt(&self, _: &mut Formatter) -> fmt::Result {
        unknown_wording()
    }
}

impl std::error::Error for ParseError {}

fn unknown_wording() -> fmt::Result {
    std::intrinsics::unsupported_if_reached("the text of the `uuid` crate's errors")
}
