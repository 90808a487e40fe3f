//! UUIDs, as RFC 9562 lays them out.

use super::Timestamp;
use crate::{anyhow, uuid};
use std::cell::Cell;
use std::fmt::{self, Display, Formatter};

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

    pub fn parse_str(text: &str) -> Result<Uuid, uuid::Error> {
        Ok(Uuid::from_u128(uuid::Uuid::parse_str(text)?.as_u128()))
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

    pub fn to_uuid(self) -> uuid::Uuid {
        uuid::Uuid::from_u128(self.__uuid__)
    }
}

impl Display for Uuid {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(&self.to_uuid(), f)
    }
}
