//! Identities, connection ids and hashes.

use super::sats::u256;
use crate::anyhow::{self, Context};
use crate::hex::{self, FromHexError};
use std::fmt::{self, Debug, Display, Formatter};
use std::intrinsics::transmute;
use std::ops::Deref;
use std::str::FromStr;

/// Laid out as a `u256` is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity(u64, u64, u64, u64);

impl Identity {
    pub const ZERO: Identity = Identity(0, 0, 0, 0);
    pub const ONE: Identity = Identity(0, 0, 0, 1);

    pub const fn from_byte_array(bytes: [u8; 32]) -> Identity {
        Identity::from_u256(u256::from_le_bytes(bytes))
    }

    pub const fn from_be_byte_array(bytes: [u8; 32]) -> Identity {
        Identity::from_u256(u256::from_be_bytes(bytes))
    }

    pub const fn from_u256(value: u256) -> Identity {
        transmute(value)
    }

    pub const fn to_u256(&self) -> u256 {
        transmute(self)
    }

    #[not_const]
    pub fn __dummy() -> Identity {
        Identity::ZERO
    }

    #[not_const]
    #[native = "spacetimedb::identity_from_claims"]
    pub fn from_claims(issuer: &str, subject: &str) -> Identity;

    pub fn to_byte_array(&self) -> [u8; 32] {
        self.to_u256().to_le_bytes()
    }

    pub fn to_be_byte_array(&self) -> [u8; 32] {
        self.to_u256().to_be_bytes()
    }

    pub fn to_hex(&self) -> HexString<32> {
        HexString::of(&self.to_be_byte_array())
    }

    pub fn abbreviate(&self) -> [u8; 8] {
        self.0.to_be_bytes()
    }

    pub fn to_abbreviated_hex(&self) -> HexString<8> {
        HexString::of(&self.abbreviate())
    }

    #[not_const]
    pub fn from_hex(text: impl AsRef<[u8]>) -> Result<Identity, FromHexError> {
        let mut bytes = [0u8; 32];
        hex::decode_to_slice(without_prefix(text.as_ref()), &mut bytes)?;
        Ok(Identity::from_be_byte_array(bytes))
    }
}

fn without_prefix(text: &[u8]) -> &[u8] {
    match text {
        [b'0', b'x', digits @ ..] | [b'X', b'\'', digits @ ..] => digits,
        _ => text,
    }
}

#[structural]
impl std::hash::Hash for Identity {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        <u256 as std::hash::Hash>::hash(&self.to_u256(), state)
    }
}

impl FromStr for Identity {
    type Err = FromHexError;

    fn from_str(text: &str) -> Result<Identity, FromHexError> {
        Identity::from_hex(text)
    }
}

impl Display for Identity {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(self.to_hex().as_str())
    }
}

impl Debug for Identity {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_tuple("Identity").field(&self.to_hex()).finish()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId {
    __connection_id__: u128,
}

impl ConnectionId {
    pub const ZERO: ConnectionId = ConnectionId::from_u128(0);

    pub const fn from_u128(value: u128) -> ConnectionId {
        ConnectionId { __connection_id__: value }
    }

    pub const fn to_u128(&self) -> u128 {
        self.__connection_id__
    }

    pub const fn from_le_byte_array(bytes: [u8; 16]) -> ConnectionId {
        ConnectionId::from_u128(u128::from_le_bytes(bytes))
    }

    pub const fn from_be_byte_array(bytes: [u8; 16]) -> ConnectionId {
        ConnectionId::from_u128(u128::from_be_bytes(bytes))
    }

    pub const fn as_le_byte_array(&self) -> [u8; 16] {
        self.to_u128().to_le_bytes()
    }

    pub const fn as_be_byte_array(&self) -> [u8; 16] {
        self.to_u128().to_be_bytes()
    }

    pub fn from_hex(text: &str) -> anyhow::Result<ConnectionId> {
        let mut bytes = [0u8; 16];
        hex::decode_to_slice(without_prefix(text.as_bytes()), &mut bytes)
            .context("ConnectionIds must be 32 hex characters (16 bytes) in length.")?;
        Ok(ConnectionId::from_be_byte_array(bytes))
    }

    pub fn to_hex(self) -> HexString<16> {
        HexString::of(&self.as_be_byte_array())
    }

    pub fn abbreviate(&self) -> [u8; 8] {
        ((self.to_u128() >> 64) as u64).to_be_bytes()
    }

    pub fn to_abbreviated_hex(self) -> HexString<8> {
        HexString::of(&self.abbreviate())
    }

    pub fn from_be_slice(slice: impl AsRef<[u8]>) -> ConnectionId {
        let mut bytes = [0u8; 16];
        bytes.copy_from_slice(slice.as_ref());
        ConnectionId::from_be_byte_array(bytes)
    }

    pub fn to_ipv6(self) -> Foreign;

    pub fn to_ipv6_string(self) -> String;

    pub fn none_if_zero(self) -> Option<ConnectionId> {
        if self.to_u128() == 0 { None } else { Some(self) }
    }
}

/// Stands for a type of a crate that the library lacks.
#[partial]
pub struct Foreign {}

impl From<u128> for ConnectionId {
    fn from(value: u128) -> ConnectionId {
        ConnectionId::from_u128(value)
    }
}

impl Display for ConnectionId {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(self.to_hex().as_str())
    }
}

impl Debug for ConnectionId {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_tuple("ConnectionId").field(&format_args!("{self}")).finish()
    }
}

#[partial]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hash {
    pub data: [u8; 32],
}

impl Hash {
    pub const ZERO: Hash = Hash { data: [0; 32] };

    pub const fn from_byte_array(data: [u8; 32]) -> Hash {
        Hash { data }
    }

    pub fn from_u256(value: u256) -> Hash {
        Hash { data: value.to_le_bytes() }
    }

    pub fn to_u256(self) -> u256 {
        u256::from_le_bytes(self.data)
    }

    pub fn to_hex(&self) -> HexString<32> {
        HexString::of(&self.data)
    }
}

impl Display for Hash {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(self.to_hex().as_str())
    }
}

impl Debug for Hash {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_tuple("Hash").field(&format_args!("{self}")).finish()
    }
}

pub fn hash_bytes(bytes: impl AsRef<[u8]>) -> Hash;

#[partial]
#[derive(Clone, Copy)]
pub struct HexString<const N: usize>(&'static str);

impl<const N: usize> HexString<N> {
    fn of(bytes: &[u8; N]) -> Self {
        HexString(hex_digits(bytes))
    }

    pub fn as_str(&self) -> &str {
        self.0
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

#[native = "digest::hex"]
fn hex_digits(bytes: &[u8]) -> &'static str;

impl<const N: usize> Deref for HexString<N> {
    type Target = str;

    fn deref(&self) -> &str {
        self.0
    }
}

impl<const N: usize> From<HexString<N>> for String {
    fn from(digits: HexString<N>) -> String {
        transmute(digits.0)
    }
}

impl<const N: usize> From<&HexString<N>> for String {
    fn from(digits: &HexString<N>) -> String {
        transmute(digits.0)
    }
}

impl<const N: usize> AsRef<str> for HexString<N> {
    fn as_ref(&self) -> &str {
        self.0
    }
}

impl<const N: usize> AsRef<[u8]> for HexString<N> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl<const N: usize> Display for HexString<N> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(self.0)
    }
}

impl<const N: usize> Debug for HexString<N> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(self.0)
    }
}
