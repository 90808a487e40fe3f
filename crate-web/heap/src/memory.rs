//! talc, on a memory that grows in large steps: each growth can set off the browser's garbage collector.

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::{NonNull, with_exposed_provenance_mut};
use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE_BYTES: usize = 1 << 16;
/// The memory grows by this fraction of its size at least.
const GROWTH_DIVISOR: usize = 4;

pub type Heap = TalcSyncCell<GrowingMemory, WasmBinning>;

pub const fn heap() -> Heap {
    TalcSyncCell::new_wasm(GrowingMemory { end: None })
}

#[derive(Debug)]
pub struct GrowingMemory {
    end: Option<NonNull<u8>>,
}

// SAFETY: `acquire` allocates nothing.
unsafe impl Source for GrowingMemory {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // The spare page is for the allocator's own records.
        let needed = (layout.size() + layout.align()).div_ceil(PAGE_BYTES) + 1;
        let grow = |pages| Some((memory_grow::<0>(pages), pages)).filter(|&(first, _)| first != usize::MAX);
        let (first, pages) = grow(needed.max(memory_size::<0>() / GROWTH_DIVISOR)).or_else(|| grow(needed)).ok_or(())?;
        let (start, bytes) = (with_exposed_provenance_mut::<u8>(first * PAGE_BYTES), pages * PAGE_BYTES);
        talc.source.end = match talc.source.end {
            Some(end) if end.as_ptr() == start => {
                // SAFETY: `end` is where the heap ends, the new pages follow it, and nothing else knows of them.
                Some(unsafe { talc.extend(end, start.map_addr(|at| at.saturating_add(bytes))) })
            }
            // SAFETY: nothing else knows of the new pages.
            _ => unsafe { talc.claim(start, bytes) },
        };
        Ok(())
    }
}
