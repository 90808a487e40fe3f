//! Rehearses a SpacetimeDB publish against an in-memory database.
//!
//! Start at [`scenario::Session`]. The modules that these docs hide serve this repository's own tools, and may change.

pub mod data;
pub mod explain;
pub mod host;
mod migrate;
pub mod probe;
pub mod program;
pub mod project;
mod random;
mod rust;
pub mod scenario;
mod schema;
mod sql;
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod value;

#[cfg(doctest)]
#[doc = include_str!("../../docs/ci.md")]
struct ManualExamples;
