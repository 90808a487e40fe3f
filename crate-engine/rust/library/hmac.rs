//! The `hmac` crate, version 0.12: RFC 2104 over the digests of `sha2`.

use crate::sha2::Digest;

pub mod digest {
    pub use super::{InvalidLength, Mac, MacError};
    pub use crate::sha2::Digest;
}

#[derive(Clone)]
pub struct Hmac<D> {
    inner: D,
    outer: D,
}

pub type SimpleHmac<D> = Hmac<D>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidLength;

error_message!(InvalidLength, "Invalid Length");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MacError;

error_message!(MacError, "MAC tag mismatch");

#[derive(Clone, PartialEq, Eq)]
pub struct CtOutput<Tag>(Tag);

impl<Tag> CtOutput<Tag> {
    pub fn into_bytes(self) -> Tag {
        self.0
    }
}

pub trait Mac {
    type Tag: AsRef<[u8]>;

    fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength>;
    fn update(&mut self, data: &[u8]);
    fn finalize(self) -> CtOutput<Self::Tag>;

    fn chain_update(mut self, data: impl AsRef<[u8]>) -> Self {
        self.update(data.as_ref());
        self
    }
    fn verify_slice(self, tag: &[u8]) -> Result<(), MacError> {
        if *AsRef::<[u8]>::as_ref(&self.finalize().0) == *tag { Ok(()) } else { Err(MacError) }
    }
}

impl<D: Digest> Mac for Hmac<D> {
    type Tag = D::Output;

    fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength> {
        let mut block =
            if key.len() > D::BLOCK_SIZE { AsRef::<[u8]>::as_ref(&D::digest(key)).to_vec() } else { key.to_vec() };
        block.resize(D::BLOCK_SIZE, 0);
        let masked = |mask: u8| D::new_with_prefix(block.iter().map(|byte| *byte ^ mask).collect::<Vec<u8>>());
        Ok(Hmac { inner: masked(0x36), outer: masked(0x5c) })
    }

    fn update(&mut self, data: &[u8]) {
        D::update(&mut self.inner, data)
    }

    fn finalize(self) -> CtOutput<D::Output> {
        CtOutput(D::finalize(D::chain_update(self.outer, D::finalize(self.inner))))
    }
}
