//! Rehearsal in a browser. Two programs are built from this crate, and each links only its own half.
//!
//! - `worker` is [`worker`]: the engine, behind the messages of [`protocol`].
//! - `app` is [`ui`]: a view of the [`model`], which holds the user's work and decides what to ask the worker next.
//!
//! The worker holds nothing that the page cannot send again, so it can be ended at any moment.

use rehearsal_heap as _;

pub mod errand;
pub mod examples;
pub mod model;
pub mod protocol;
pub mod script;
mod sorted;
mod typed_value;
pub mod ui;
mod wire;
mod wording;
pub mod worker;
