//! Why a step failed, and what makes it pass.

mod diagnosis;

pub use diagnosis::{Diagnosis, Fact, Fix, Severity};
