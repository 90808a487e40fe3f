//! How the worker talks to a wasm file that has no JavaScript glue.
//!
//! It writes its bytes at the address that [`reserve`] gives, calls `answer`, and reads two parts back: the answer as JSON,
//! and the bytes as the file has left them.

use std::cell::RefCell;

thread_local!(pub static PARTS: RefCell<[Vec<u8>; 2]> = RefCell::default());

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    PARTS.with_borrow_mut(|[_, bytes]| {
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn address(part: usize) -> *const u8 {
    PARTS.with_borrow(|parts| parts[part].as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn length(part: usize) -> usize {
    PARTS.with_borrow(|parts| parts[part].len())
}
