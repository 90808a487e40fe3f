//! Rust's standard library, as it is on `wasm32-unknown-unknown` in a release build.

pub mod intrinsics;
pub mod marker;
