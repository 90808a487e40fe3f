//! The scenario format, and the session that plays and rewinds it.

mod duration;
mod format;
mod marks;
mod session;
mod step;

pub use format::{Scenario, ScenarioError};
pub use marks::Marks;
pub use session::{Moment, Session};
pub use step::Step;
