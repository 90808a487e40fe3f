//! The one place that decides what private data may leave, in a link, a file or the output of CI.
//!
//! Private data is marked, and not searched for:
//!
//! 1. A step that brings in a secret or real rows carries [`Marks`](rehearsal_session::Marks). [`marks_of`] gives them
//!    for a step that a user has just made.
//! 2. The session follows them into all that a module could have made of them, as its
//!    [`Exposure`](rehearsal_session::Exposure).
//! 3. A scenario leaves through [`shareable`], and what a step gave leaves through a [`Veil`].
//!
//! Source, patches, numbers and Rehearsal's own words never pass through here, so a secret that is spelled `0` cannot
//! spoil `#[default(0)]`.

mod mask;
mod steps;
mod veil;

pub use mask::Mask;
pub(crate) use steps::is_identity;
pub use steps::{is_stand_in, left_out, marks_of, shareable};
pub use veil::Veil;
pub(crate) use veil::built_with;
