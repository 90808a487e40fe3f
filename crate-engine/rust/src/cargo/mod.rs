//! What `spacetime build` and cargo make of a module's files before the compiler sees them.
//!
//! Files are named by their path from the module's `src/`. Say that `Cargo.toml` has
//! `rules = { path = "../rules", features = ["pvp"] }` and `chrono = "0.4"`. The [`Graph`] then has two packages, the
//! second from `../../rules/Cargo.toml`. The [`Plan`] compiles both, with `pvp` on in the second, and lists `chrono` as
//! something that Rehearsal cannot see into.
//!
//! Whatever bears on the build is either understood here or named as a doubt. Nothing is taken to be harmless unread.

mod features;
mod flags;
mod foreign;
mod graph;
mod influence;
mod lock;
mod manifest;
mod plan;
mod profile;
mod sdk;
mod sources;

pub(crate) use flags::Flags;
pub(crate) use foreign::{ForeignCrate, is_harmless};
pub(crate) use graph::Graph;
pub(crate) use influence::Influence;
pub(crate) use lock::Lock;
pub(crate) use manifest::Manifest;
pub(crate) use plan::Plan;
pub(crate) use profile::CargoConfig;
pub(crate) use sources::{inputs_of, reachable, texts_in};

use rehearsal_database::value::Location;

/// Looks a file up by its path from the module's `src/`.
pub(crate) type Files<'a, 'text> = &'a dyn Fn(&str) -> Option<&'text str>;

/// How many folders above a package its workspace and cargo's configuration are looked for.
pub(crate) const MAX_HEIGHT: usize = 8;

/// The start of a line, counted from 1.
pub(crate) fn place(file: &str, line: u32) -> Location {
    Location { file: file.into(), line, column: 0, end_line: line, end_column: 0 }
}

pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part.as_bytes()).update(&[0]);
    }
    hasher.finalize().to_string()
}
