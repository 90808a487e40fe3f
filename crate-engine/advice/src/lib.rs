//! What Rehearsal adds to the server's answer: the deployment [`check`], diagnoses and fixes ([`explain`]), questions
//! that take many runs ([`probe`]), and the rules for private data ([`privacy`]).
//!
//! **Invariant: advice is tried, never guessed.** A fix is offered only after it has been played on a snapshot and has
//! removed its failure there, and a check says "will pass" only if nothing that could turn it was assumed. No function
//! here changes the session that it is asked about, and none knows a language: a remedy is named in the schema's terms,
//! and the module's [`Editor`](rehearsal_host::program::Editor) writes it.
//!
//! # Example
//!
//! A table gains a column that has no default. The server refuses, and the first fix makes the publish pass.
//!
//! ```
//! use rehearsal_advice::explain::diagnose;
//! use rehearsal_host::program::{Languages, Source};
//! use rehearsal_host::{Action, Verdict};
//! use rehearsal_session::Session;
//!
//! let mut session = Session::with_languages(Languages::only(rehearsal_rust::Rust::default()));
//! for (name, columns) in [("v1", "id: u32"), ("v2", "id: u32, gold: u32")] {
//!     let text = format!("#[spacetimedb::table(accessor = player)] struct Player {{ {columns} }}");
//!     session.define(name, Source::from(&*text).into());
//! }
//! session.play(Action::publish("v1"));
//!
//! let refused = session.dry_run(Action::publish("v2"));
//! assert_eq!(refused.outcome.result, Verdict::AutoMigrateError);
//!
//! let diagnosis = diagnose(&refused).remove(0);
//! assert_eq!(diagnosis.code, "column-needs-default");
//! assert_eq!(diagnosis.fixes[0].title, "Add `#[default(0)]` to `gold`");
//!
//! let played = diagnosis.fixes[0].play_on(&mut session);
//! assert_eq!(played[0].outcome.result, Verdict::UpdatePerformedWithClientDisconnect);
//! ```

pub mod check;
pub mod clients;
pub mod drift;
pub mod explain;
pub mod privacy;
pub mod probe;
mod readers;
