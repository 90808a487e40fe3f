//! The `sha2` crate, version 0.10. A hasher keeps its input, and digests it at the end.

use std::fmt::{self, Debug, Formatter, LowerHex, UpperHex};
use std::ops::Deref;

pub mod digest {
    pub use super::Digest;
}

#[derive(Clone, Default)]
pub struct Sha2<const N: usize>(Vec<u8>);

pub type Sha224 = Sha2<28>;
pub type Sha256 = Sha2<32>;
pub type Sha384 = Sha2<48>;
pub type Sha512 = Sha2<64>;

#[native = "digest::sha2"]
fn sha2<const N: usize>(input: &[u8], length: usize) -> [u8; N];

pub trait Digest: Default {
    type Output: AsRef<[u8]>;
    const BLOCK_SIZE: usize;

    fn update(&mut self, data: impl AsRef<[u8]>);
    fn finalize(self) -> Self::Output;

    fn new() -> Self {
        Self::default()
    }
    fn new_with_prefix(data: impl AsRef<[u8]>) -> Self {
        Self::default().chain_update(data)
    }
    fn chain_update(mut self, data: impl AsRef<[u8]>) -> Self {
        self.update(data);
        self
    }
    fn finalize_reset(&mut self) -> Self::Output {
        std::mem::take(self).finalize()
    }
    fn reset(&mut self) {
        *self = Self::default();
    }
    fn digest(data: impl AsRef<[u8]>) -> Self::Output {
        Self::new_with_prefix(data).finalize()
    }
}

impl<const N: usize> Digest for Sha2<N> {
    type Output = GenericArray<N>;
    const BLOCK_SIZE: usize = if N <= 32 { 64 } else { 128 };

    fn update(&mut self, data: impl AsRef<[u8]>) {
        self.0.extend_from_slice(data.as_ref())
    }
    fn finalize(self) -> GenericArray<N> {
        GenericArray(sha2::<N>(&self.0, N))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GenericArray<const N: usize>([u8; N]);

impl<const N: usize> GenericArray<N> {
    pub fn as_slice(&self) -> &[u8] {
        &self.0
    }

    /// A precision is the number of digits to show.
    fn shown(&self, f: &Formatter) -> String {
        let mut digits = crate::hex::digits(&self.0);
        digits.truncate(f.precision().unwrap_or(2 * N));
        digits
    }
}

impl<const N: usize> Deref for GenericArray<N> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<const N: usize> AsRef<[u8]> for GenericArray<N> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<const N: usize> From<GenericArray<N>> for [u8; N] {
    fn from(array: GenericArray<N>) -> Self {
        array.0
    }
}

impl<const N: usize> IntoIterator for GenericArray<N> {
    type Item = u8;
    type IntoIter = std::vec::IntoIter<u8>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<const N: usize> IntoIterator for &GenericArray<N> {
    type Item = &u8;
    type IntoIter = std::slice::Iter<u8>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<const N: usize> Debug for GenericArray<N> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Debug::fmt(&self.0, f)
    }
}

impl<const N: usize> LowerHex for GenericArray<N> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let digits = self.shown(f);
        f.write_str(&digits)
    }
}

impl<const N: usize> UpperHex for GenericArray<N> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let digits = self.shown(f);
        f.write_str(&digits.to_ascii_uppercase())
    }
}
