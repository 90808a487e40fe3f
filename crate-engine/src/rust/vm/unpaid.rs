//! Bulk work that is done where the machine is out of reach: comparing large values, and copying one on a write.
//! The machine pays for it at its next jump or charge, so that a loop of such work still meets the work cap.

use std::cell::Cell;

/// Less than this is covered by the price of the instruction.
const LEAST_FUEL: u64 = 64;
/// For text, which is compared and copied many bytes at a time.
pub const BYTES_PER_FUEL: usize = 8;
/// The work was given up half done, so the run must not go on.
pub const ABANDONED: u64 = u64::MAX;

thread_local!(static FUEL: Cell<u64> = const { Cell::new(0) });

#[inline]
pub fn add(fuel: u64) {
    if fuel >= LEAST_FUEL {
        FUEL.set(FUEL.get().saturating_add(fuel));
    }
}

#[inline(always)]
pub fn is_due() -> bool {
    FUEL.get() != 0
}

pub fn take() -> u64 {
    FUEL.take()
}
