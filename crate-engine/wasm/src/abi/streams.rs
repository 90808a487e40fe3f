//! Numbered things: the sources that a module reads bytes from, and the sinks that it writes them to.

use super::{Answer, EXHAUSTED, Errno, Host, Memory, OK};
use std::collections::VecDeque;

/// Things that a module knows by a number, which is never zero. The number that was freed last is used again first.
#[derive(Clone)]
pub(super) struct Slots<T> {
    items: Vec<Option<T>>,
    free: Vec<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, item: T) -> u32 {
        let number = self.free.pop().unwrap_or_else(|| {
            self.items.push(None);
            self.items.len() as u32
        });
        self.items[number as usize - 1] = Some(item);
        number
    }

    fn slot(&mut self, number: u32) -> Option<&mut Option<T>> {
        self.items.get_mut((number as usize).checked_sub(1)?)
    }

    pub fn get(&mut self, number: u32) -> Option<&mut T> {
        self.slot(number)?.as_mut()
    }

    pub fn take(&mut self, number: u32) -> Option<T> {
        self.slot(number)?.take().inspect(|_| self.free.push(number))
    }

    pub fn len(&self) -> usize {
        self.items.len() - self.free.len()
    }
}

#[derive(Default)]
pub(crate) struct Streams {
    pub(super) sources: Slots<VecDeque<u8>>,
    sinks: Slots<Vec<u8>>,
}

impl Streams {
    /// No bytes are passed as the source zero, which the module does not read.
    pub fn source_unless_empty(&mut self, bytes: Vec<u8>) -> u32 {
        if bytes.is_empty() { 0 } else { self.sources.insert(bytes.into()) }
    }

    pub fn new_sink(&mut self) -> u32 {
        self.sinks.insert(Vec::new())
    }

    pub fn take_sink(&mut self, sink: u32) -> Vec<u8> {
        self.sinks.take(sink).unwrap_or_default()
    }

    pub(super) fn read(&mut self, memory: &mut dyn Memory, source: u32, buffer: u32, length_at: u32) -> Answer {
        let rest = self.sources.get(source).ok_or(Errno::NoSuchBytes)?;
        let length = rest.len().min(memory.buffer(buffer, length_at)?.1 as usize);
        memory.put(buffer, &rest.make_contiguous()[..length])?;
        memory.put_u32(length_at, length as u32)?;
        rest.drain(..length);
        Ok(if rest.is_empty() { self.sources.take(source).map_or(OK, |_| EXHAUSTED) } else { OK })
    }

    pub(super) fn remaining(&mut self, memory: &mut dyn Memory, source: u32, out: u32) -> Answer {
        memory.put_u32(out, self.sources.get(source).ok_or(Errno::NoSuchBytes)?.len() as u32)
    }
}

impl Host {
    pub(super) fn write_sink(&mut self, memory: &dyn Memory, sink: u32, buffer: u32, length_at: u32) -> Answer {
        self.streams.sinks.get(sink).ok_or(Errno::NoSuchBytes)?;
        let buffer = memory.buffer(buffer, length_at)?;
        self.hold(buffer.1 as usize)?;
        self.streams.sinks.get(sink).ok_or(Errno::NoSuchBytes)?.extend_from_slice(&memory.bytes(buffer)?);
        Ok(OK)
    }
}
