//! The allocator of the wasm programs: slabs for small blocks, and talc for the slabs and the rest.
//!
//! It is a crate of its own so that it alone may be `unsafe`, and be optimized for speed.

#![cfg(any(target_arch = "wasm32", test))]

#[cfg(target_arch = "wasm32")]
mod memory;
mod slabs;

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static HEAP: slabs::Slabs<memory::Heap> = slabs::Slabs::over(memory::heap());

// SAFETY: without atomics, a wasm program has one thread.
#[cfg(all(target_arch = "wasm32", not(target_feature = "atomics")))]
unsafe impl Sync for slabs::Slabs<memory::Heap> {}
