//! [`rehearsal_syntax`] as a wasm file of its own, so that a page which never sees TypeScript never loads its parser.

#[path = "../../meter/src/parts.rs"]
mod parts;

#[unsafe(no_mangle)]
extern "C" fn answer() {
    parts::PARTS.with_borrow_mut(|[json, request]| {
        let answer = serde_json::from_slice(&std::mem::take(request)).map(|request| rehearsal_syntax::read(&request));
        *json = answer.and_then(|answer| serde_json::to_vec(&answer)).unwrap_or_default();
    });
}
