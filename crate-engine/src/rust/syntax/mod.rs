//! From text to an owned syntax tree.

pub mod ast;
pub mod export;
