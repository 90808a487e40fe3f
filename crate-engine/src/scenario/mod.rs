//! The scenario format, and the session that plays and rewinds it.

mod duration;
mod format;
mod session;
mod step;

pub use format::{Scenario, ScenarioError};
pub use session::{Moment, Session};
pub use step::Step;
