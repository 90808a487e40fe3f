//! The runtime that a module's code runs on. Each target has one, with the same two types.
//!
//! `Compiled` is a module that has been linked to the [host's functions](crate::abi), and makes `Guest`s. A `Guest` is
//! an instance: it can be called, and its memory and globals can be read and written. Their errors are reasons for
//! `Unsupported`, since the server would not have met them.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod native;

#[cfg(target_arch = "wasm32")]
use browser as runtime;
#[cfg(not(target_arch = "wasm32"))]
use native as runtime;
pub use runtime::Guest;
pub(crate) use runtime::{COUNTING, Compiled};

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stack {
    /// It overflows where the server's does.
    OfServer,
    /// For an interpreter, which has a limit of its own.
    Roomy,
}

/// How much fuel passes between two looks at a call's stack. Going by fuel, and not by time, gives every run of a call
/// the same profile, on both runtimes.
fn fuel_between_samples(budget: u64) -> u64 {
    (budget / 1_000).clamp(10_000, 20_000_000)
}

#[derive(Clone, Copy)]
pub enum Arg {
    I32(u32),
    I64(u64),
}

pub struct Ended {
    /// Zero from a function that has no result.
    pub result: Result<i32, Trap>,
    pub fuel_left: u64,
}

pub struct Trap {
    pub cause: Cause,
    /// Innermost first.
    pub stack: Vec<StackFrame>,
}

pub struct StackFrame {
    pub function: u32,
    /// In the rewritten binary. Not every browser tells it.
    pub offset: Option<u32>,
}

/// `Display` gives the server's words.
#[derive(Debug)]
pub enum Cause {
    OutOfFuel,
    /// An instruction trapped.
    Wasm(&'static str),
    /// A host function was given what it must not be, and killed the instance.
    Misuse(String),
    Unsupported(String),
}

impl Cause {
    const UNREACHABLE: Self = Self::Wasm("wasm `unreachable` instruction executed");
    const STACK_OVERFLOW: Self = Self::Wasm("call stack exhausted");
    const OUT_OF_BOUNDS: Self = Self::Wasm("out of bounds memory access");
    const DIVISION_BY_ZERO: Self = Self::Wasm("integer divide by zero");
    const OVERFLOW: Self = Self::Wasm("integer overflow");
    const BAD_CALL: Self = Self::Wasm("indirect call type mismatch");
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfFuel => f.write_str("wasm trap: all fuel consumed by WebAssembly"),
            Self::Wasm(what) => write!(f, "wasm trap: {what}"),
            Self::Misuse(what) | Self::Unsupported(what) => f.write_str(what),
        }
    }
}

impl std::error::Error for Cause {}
