//! Rehearses a SpacetimeDB publish against an in-memory database.

pub mod data;
pub mod explain;
pub mod host;
pub mod migrate;
pub mod probe;
pub mod program;
pub mod project;
mod random;
pub mod rust;
pub mod scenario;
pub mod schema;
mod sql;
pub mod store;
pub mod value;

#[cfg(doctest)]
#[doc = include_str!("../../docs/ci.md")]
struct ManualExamples;
