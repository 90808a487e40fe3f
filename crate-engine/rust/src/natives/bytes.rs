//! Between the machine's lists of `u8` and real bytes.

use crate::vm::{Val, VmResult};

pub fn list(bytes: &[u8]) -> Val {
    Val::list(bytes.iter().map(|byte| Val::Int((*byte).into())))
}

pub fn of(list: &Val) -> VmResult<Vec<u8>> {
    list.as_slice()?.iter().map(|byte| Ok(byte.as_i64()? as u8)).collect()
}

/// How many of a text's bytes belong to characters outside ASCII.
pub fn beyond_ascii(text: &str) -> usize {
    if text.is_ascii() { 0 } else { text.bytes().filter(|byte| !byte.is_ascii()).count() }
}
