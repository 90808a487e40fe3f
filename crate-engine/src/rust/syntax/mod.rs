//! From text to an owned syntax tree.

pub mod ast;
