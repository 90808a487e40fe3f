//! Checks a compiled module as the server's runtime does, and rewrites it for Rehearsal's.
//!
//! The rewriting exports each mutable global, so that an instance can be copied. For a runtime that has no fuel, as a
//! browser's, it also makes the code [count its own](counting).
//!
//! # Invariant
//!
//! It only appends: types, globals, a table, exports and locals. No index changes, so each original instruction is
//! copied byte for byte, and a place in the new binary can be traced to the old.
//!
//! # Example
//!
//! ```
//! use rehearsal_meter::{Counting, Refusal, prepare};
//!
//! let empty_module = b"\0asm\x01\0\0\0";
//! let prepared = prepare(empty_module, Counting::Own).unwrap();
//! assert!(prepared.outline.exports.is_empty() && prepared.bytes.len() > empty_module.len());
//! assert!(matches!(prepare(b"fn main() {}", Counting::Own), Err(Refusal::Invalid(_))));
//! ```

mod counting;
mod outline;
mod rewrite;
mod validate;

pub use counting::{DEPTH_GLOBAL, FUEL_GLOBAL, MAY_OVERFLOW_GLOBAL, REFUEL_TABLE};
pub use outline::{Extern, Import, Outline};

use serde::{Deserialize, Serialize};

/// Who counts the fuel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    Runtime,
    Own,
}

pub struct Prepared {
    pub outline: Outline,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Refusal {
    /// The server would refuse it too, in these words.
    Invalid(String),
    /// It does this, which Rehearsal cannot follow.
    Unsupported(String),
}

impl From<wasmparser::BinaryReaderError> for Refusal {
    fn from(error: wasmparser::BinaryReaderError) -> Self {
        Self::Invalid(format!("failed to parse WebAssembly module: {error}"))
    }
}

/// # Errors
///
/// The bytes are no module that the server's runtime accepts, or have state that Rehearsal cannot copy.
pub fn prepare(binary: &[u8], counting: Counting) -> Result<Prepared, Refusal> {
    let types = validate::validate(binary)?;
    let mut outline = Outline::of(binary, types.as_ref())?;
    let bytes = rewrite::rewrite(binary, types.as_ref(), counting, &mut outline)?;
    Ok(Prepared { outline, bytes })
}
