//! The seam between the host and a module: declarations, and functions callable under a budget.

mod run;

pub use run::{Frame, LogLevel, LogLine, Meter, Run, Stop, Unsupported};
