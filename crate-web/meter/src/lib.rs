//! [`rehearsal_meter`] as a wasm file of its own, so that a page which never sees a binary never loads a wasm parser.
//!
//! It has no JavaScript glue. The worker writes a binary at the address that [`reserve`] gives, calls [`prepare`], and
//! reads two parts back: the outline or the refusal, as JSON, and the rewritten binary.

use rehearsal_meter::{Counting, Prepared};
use std::cell::RefCell;

thread_local!(static PARTS: RefCell<[Vec<u8>; 2]> = RefCell::default());

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    PARTS.with_borrow_mut(|[_, binary]| {
        binary.resize(length, 0);
        binary.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn prepare() {
    PARTS.with_borrow_mut(|[json, binary]| {
        let answer = rehearsal_meter::prepare(binary, Counting::Own).map(|Prepared { outline, bytes }| {
            *binary = bytes;
            outline
        });
        *json = serde_json::to_vec(&answer).unwrap_or_default();
    });
}

#[unsafe(no_mangle)]
extern "C" fn address(part: usize) -> *const u8 {
    PARTS.with_borrow(|parts| parts[part].as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn length(part: usize) -> usize {
    PARTS.with_borrow(|parts| parts[part].len())
}
