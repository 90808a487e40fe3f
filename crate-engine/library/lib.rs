//! The crates that a module can use, as the interpreter sees them. Each top-level module is one crate.

pub mod std;
pub mod rand;
pub mod spacetimedb;
