//! A module's memory, reached through pointers that the module chose.

use super::{Answer, Fault, OK, misuse};
use std::borrow::Cow;

#[expect(clippy::len_without_is_empty, reason = "nothing asks that of a memory")]
pub trait Memory {
    fn len(&self) -> u64;

    /// `None`, as from `set`, if any of the bytes is outside the memory.
    fn get(&self, start: usize, length: usize) -> Option<Cow<'_, [u8]>>;

    fn set(&mut self, start: usize, bytes: &[u8]) -> Option<()>;
}

/// A pointer and a length.
#[derive(Clone, Copy)]
pub(super) struct Span(pub u32, pub u32);

fn outside() -> Fault {
    misuse("out of bounds pointer passed to a spacetime function")
}

impl dyn Memory + '_ {
    /// The server refuses a null pointer even to no bytes.
    pub(super) fn check(&self, Span(pointer, length): Span) -> Answer<()> {
        match pointer {
            0 => Err(misuse("null pointer passed to a spacetime function")),
            _ if u64::from(pointer) + u64::from(length) > self.len() => Err(outside()),
            _ => Ok(()),
        }
    }

    pub(super) fn bytes(&self, span: Span) -> Answer<Cow<'_, [u8]>> {
        self.check(span)?;
        self.get(span.0 as usize, span.1 as usize).ok_or_else(outside)
    }

    pub(super) fn text(&self, span: Span) -> Answer<String> {
        String::from_utf8(self.bytes(span)?.into()).map_err(|_| misuse("invalid utf8 passed to a spacetime function"))
    }

    pub(super) fn fixed<const N: usize>(&self, pointer: u32) -> Answer<[u8; N]> {
        self.bytes(Span(pointer, N as u32))?[..].try_into().map_err(|_| outside())
    }

    /// A buffer whose length is at another pointer, where the host can overwrite it with the length of its answer.
    pub(super) fn buffer(&self, pointer: u32, length_at: u32) -> Answer<Span> {
        let buffer = Span(pointer, u32::from_le_bytes(self.fixed(length_at)?));
        self.check(buffer).map(|()| buffer)
    }

    pub(super) fn put(&mut self, pointer: u32, bytes: &[u8]) -> Answer {
        self.check(Span(pointer, 0))?;
        self.set(pointer as usize, bytes).map(|()| OK).ok_or_else(outside)
    }

    pub(super) fn put_u32(&mut self, pointer: u32, number: u32) -> Answer {
        self.put(pointer, &number.to_le_bytes())
    }
}
