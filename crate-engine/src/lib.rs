//! Rehearses a SpacetimeDB publish against an in-memory database.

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
mod store;
mod value;

#[cfg(doctest)]
#[doc = include_str!("../../docs/ci.md")]
struct ManualExamples;
