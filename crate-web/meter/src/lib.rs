//! [`rehearsal_meter`] as a wasm file of its own, so that a page which never sees a binary never loads a wasm parser.

mod parts;

use rehearsal_meter::{Counting, Prepared};

/// Gives the outline or the refusal, and rewrites the binary.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    parts::PARTS.with_borrow_mut(|[json, binary]| {
        let answer = rehearsal_meter::prepare(binary, Counting::Own).map(|Prepared { outline, bytes }| {
            *binary = bytes;
            outline
        });
        *json = serde_json::to_vec(&answer).unwrap_or_default();
    });
}
