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

/// Every language that Rehearsal has.
pub fn languages() -> program::Languages {
    #[cfg(feature = "javascript")]
    let scripts = Some(typescript::TypeScript::new(typescript::Parts::default()));
    #[cfg(not(feature = "javascript"))]
    let scripts = None;
    languages_with(wasm::Wasm::default(), scripts)
}

/// For a shell that has its own ways of preparing a binary and of fetching QuickJS. A new language is a line here.
#[doc(hidden)]
pub fn languages_with(binaries: wasm::Wasm, scripts: Option<typescript::TypeScript>) -> program::Languages {
    let scripts = scripts.map(|scripts| Box::new(scripts) as Box<dyn program::Language>);
    let others: [Box<dyn program::Language>; _] =
        [Box::new(rehearsal_rust::Rust::default()), Box::new(binaries), Box::new(program::Descriptions)];
    program::Languages::new(scripts.into_iter().chain(others))
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/testing.md")]
struct ManualExamples;
