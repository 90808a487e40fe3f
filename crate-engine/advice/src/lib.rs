//! What Rehearsal adds to the server's answer: diagnoses, fixes and probes.

pub mod explain;
mod mask;
pub mod probe;

pub use mask::Mask;
