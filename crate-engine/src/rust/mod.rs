//! From Rust source to a program.

pub mod expand;
pub mod library;
pub mod natives;
pub mod syntax;
pub mod types;
pub mod vm;
