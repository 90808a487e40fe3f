//! What Rehearsal adds to the server's answer: diagnoses, fixes and probes.

pub mod check;
pub mod explain;
pub mod privacy;
pub mod probe;
mod readers;
