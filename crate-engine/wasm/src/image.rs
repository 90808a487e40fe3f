//! An instance as plain data: its memory and its globals.
//!
//! Every step of a history keeps the instance as it was. A live instance reserves gigabytes of addresses, so a runtime
//! can hold only some hundreds. An image shares with the one before it each page that has not changed.

use crate::abi::Memory;
use crate::machine::Guest;
use std::rc::Rc;

pub(crate) const PAGE_BYTES: usize = 64 << 10;
/// The most of an instance's memory that may be other than zero.
const MAX_BYTES_IN_USE: usize = 1 << 30;

static ZEROS: [u8; PAGE_BYTES] = [0; PAGE_BYTES];

pub(crate) struct Image {
    /// A page of zeros is absent.
    pages: Vec<Option<Rc<[u8]>>>,
    globals: Vec<u64>,
}

impl Image {
    /// The error is why Rehearsal cannot go on.
    pub fn of(guest: &mut Guest, earlier: Option<&Image>) -> Result<Self, String> {
        let (mut pages, mut bytes_in_use) = (Vec::new(), 0);
        for number in 0..guest.pages() {
            let page = guest.with_memory(|memory| {
                let bytes = memory.get(number * PAGE_BYTES, PAGE_BYTES).filter(|bytes| **bytes != ZEROS)?;
                let kept = earlier.and_then(|image| image.pages.get(number)?.clone());
                Some(kept.filter(|kept| **kept == *bytes).unwrap_or_else(|| bytes.into()))
            });
            bytes_in_use += page.as_ref().map_or(0, |page| page.len());
            if bytes_in_use > MAX_BYTES_IN_USE {
                return Err(format!("a module can keep at most {} GiB between steps here", MAX_BYTES_IN_USE >> 30));
            }
            pages.push(page);
        }
        Ok(Self { pages, globals: guest.globals() })
    }

    pub fn pages(&self) -> usize {
        self.pages.len()
    }

    /// Makes another instance, whose memory is no larger, into this one.
    pub fn restore(&self, guest: &mut Guest) -> Result<(), String> {
        // Only these can hold anything yet.
        let first_pages = guest.pages();
        guest.grow(self.pages.len().saturating_sub(first_pages))?;
        guest.with_memory(|memory: &mut dyn Memory| {
            for (number, page) in self.pages.iter().enumerate() {
                let bytes = page.as_deref().or((number < first_pages).then_some(&ZEROS[..]));
                bytes.and_then(|bytes| memory.set(number * PAGE_BYTES, bytes));
            }
        });
        guest.set_globals(&self.globals);
        Ok(())
    }
}
