//! The crates that a module can use, as the interpreter sees them. Each top-level module is one crate.

pub mod std;
pub mod rand;
pub mod spacetimedb;
pub mod anyhow;
pub mod blake3;
pub mod hex;
pub mod hmac;
#[partial]
pub mod http;
pub mod log;
pub mod once_cell;
pub mod rustc_hash;
pub mod serde;
pub mod serde_json;
pub mod sha2;
pub mod uuid;
