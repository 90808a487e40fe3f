//! Rust's types.

mod primitive;

pub use primitive::{FloatTy, IntTy};
