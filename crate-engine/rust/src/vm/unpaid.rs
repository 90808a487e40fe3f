//! Bulk work that is done where the machine is out of reach: comparing large values, and copying one on a write.
//! The machine pays for it at its next jump or charge, so that a loop of such work still meets the work cap.
//! The run's effort is kept here too, since such work adds to it.

use super::limits::EFFORT_PER_FUEL;
use std::cell::Cell;

/// Less than this is covered by the price of the instruction.
const LEAST_FUEL: u64 = 64;
/// For text, which is copied many bytes at a time.
pub const BYTES_PER_FUEL: usize = 8;
/// The work was given up half done, so the run must not go on.
pub const ABANDONED: u64 = u64::MAX;

thread_local! {
    static FUEL: Cell<u64> = const { Cell::new(0) };
    static EFFORT: Cell<u64> = const { Cell::new(0) };
}

/// Starts the counts afresh, and puts the earlier ones back when it is dropped. A constant is worked out only once, so
/// a call would otherwise depend on those before it.
pub struct Scope {
    fuel: u64,
    effort: u64,
}

impl Scope {
    pub fn new() -> Scope {
        Scope { fuel: FUEL.take(), effort: EFFORT.take() }
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        FUEL.set(self.fuel);
        EFFORT.set(self.effort);
    }
}

#[inline]
pub fn add(fuel: u64) {
    exert(fuel.saturating_mul(EFFORT_PER_FUEL));
    if fuel >= LEAST_FUEL {
        FUEL.set(FUEL.get().saturating_add(fuel));
    }
}

#[inline]
pub fn exert(effort: u64) {
    EFFORT.set(EFFORT.get().saturating_add(effort));
}

pub fn effort() -> u64 {
    EFFORT.get()
}

#[inline(always)]
pub fn is_due() -> bool {
    FUEL.get() != 0
}

pub fn take() -> u64 {
    FUEL.take()
}
