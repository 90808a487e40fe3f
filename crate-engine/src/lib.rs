//! Rehearses a SpacetimeDB publish against an in-memory database.

pub mod migrate;
pub mod program;
pub mod rust;
pub mod schema;
pub mod store;
pub mod value;
