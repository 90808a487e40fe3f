//! From Rust source to a program.

pub mod check;
pub mod expand;
pub mod items;
pub mod library;
pub mod natives;
pub mod problem;
pub mod syntax;
pub mod traits;
pub mod types;
pub mod vm;
