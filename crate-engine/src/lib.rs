//! Rehearses a SpacetimeDB publish against an in-memory database.
//!
//! Start at [`scenario::Session`]. The modules that these docs hide serve this repository's own tools, and may change.

pub mod scenario;
pub mod testing;

pub use rehearsal_advice::{check, clients, drift, explain, privacy, probe};
pub use rehearsal_database::data;
#[doc(hidden)]
pub use rehearsal_database::{schema, store, value};
pub use rehearsal_host::{self as host, program};
#[doc(hidden)]
pub use rehearsal_pull as pull;
pub use rehearsal_rust::project;
#[doc(hidden)]
pub use {rehearsal_typescript as typescript, rehearsal_wasm as wasm};

/// Every language that Rehearsal has. A new one is a crate of its own, and a line here.
pub fn languages() -> program::Languages {
    let languages = languages_with(wasm::Wasm::default());
    #[cfg(feature = "javascript")]
    languages.load(typescript::TypeScript::new(typescript::Parts::default()));
    languages
}

/// Every language but TypeScript, for a shell that has its own ways of preparing a binary and of fetching QuickJS.
#[doc(hidden)]
pub fn languages_with(binaries: wasm::Wasm) -> program::Languages {
    let known: [Box<dyn program::Language>; _] =
        [Box::new(rehearsal_rust::Rust::default()), Box::new(binaries), Box::new(program::Descriptions)];
    program::Languages::new(known)
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/testing.md")]
struct ManualExamples;
