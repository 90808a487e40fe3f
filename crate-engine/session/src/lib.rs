//! The scenario format, and the session that plays and rewinds it.

mod duration;
mod exposure;
mod format;
mod marks;
mod session;
mod step;

pub use exposure::Exposure;
pub use format::{Scenario, ScenarioError};
pub use marks::Marks;
pub use session::{Moment, Session};
pub use step::Step;
