//! The `blake3` crate. A hasher keeps its input, and digests it at the end.

use std::fmt::{self, Debug, Display, Formatter};
use std::ops::Deref;

pub const OUT_LEN: usize = 32;
pub const KEY_LEN: usize = 32;

#[native = "digest::blake3"]
fn digest(input: &[u8], key: Option<&[u8; 32]>, context: Option<&str>) -> [u8; 32];

pub fn hash(input: &[u8]) -> Hash {
    Hash(digest(input, None, None))
}

pub fn keyed_hash(key: &[u8; 32], input: &[u8]) -> Hash {
    Hash(digest(input, Some(key), None))
}

pub fn derive_key(context: &str, material: &[u8]) -> [u8; 32] {
    digest(material, None, Some(context))
}

#[derive(Clone, Default)]
pub struct Hasher {
    input: Vec<u8>,
    key: Option<[u8; 32]>,
    context: Option<String>,
}

impl Hasher {
    pub fn new() -> Hasher {
        Hasher::default()
    }
    pub fn new_keyed(key: &[u8; 32]) -> Hasher {
        Hasher { key: Some(*key), ..Hasher::default() }
    }
    pub fn new_derive_key(context: &str) -> Hasher {
        Hasher { context: Some(context.to_string()), ..Hasher::default() }
    }
    pub fn update(&mut self, input: &[u8]) -> &mut Hasher {
        self.input.extend_from_slice(input);
        self
    }
    pub fn reset(&mut self) -> &mut Hasher {
        self.input.clear();
        self
    }
    pub fn count(&self) -> u64 {
        self.input.len() as u64
    }
    pub fn finalize(&self) -> Hash {
        Hash(digest(&self.input, self.key.as_ref(), self.context.as_deref()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hash([u8; 32]);

impl Hash {
    pub const fn from_bytes(bytes: [u8; 32]) -> Hash {
        Hash(bytes)
    }
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
    pub const fn as_slice(&self) -> &[u8] {
        &self.0
    }
    pub fn to_hex(&self) -> ArrayString {
        ArrayString(crate::hex::digits(&self.0).as_str())
    }
}

impl From<[u8; 32]> for Hash {
    fn from(bytes: [u8; 32]) -> Hash {
        Hash(bytes)
    }
}

impl From<Hash> for [u8; 32] {
    fn from(hash: Hash) -> [u8; 32] {
        hash.0
    }
}

impl PartialEq<[u8; 32]> for Hash {
    fn eq(&self, other: &[u8; 32]) -> bool {
        self.0 == *other
    }
}

impl Display for Hash {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.to_hex().0)
    }
}

impl Debug for Hash {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_tuple("Hash").field(&self.to_hex().0).finish()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ArrayString(&'static str);

impl ArrayString {
    pub fn as_str(&self) -> &str {
        self.0
    }
}

impl Deref for ArrayString {
    type Target = str;

    fn deref(&self) -> &str {
        self.0
    }
}

impl Display for ArrayString {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(self.0)
    }
}
