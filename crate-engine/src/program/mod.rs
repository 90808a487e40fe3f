//! The seam between the host and a module: declarations, and functions callable under a budget.

mod compile;
mod context;
mod due;
mod environment;
mod identity;
mod reads;
mod run;
mod source;

pub use compile::{Build, BuildFailure, BuildMessage, Compiler, Instance, Program, ViewResult};
pub use context::{Caller, Context, Effects, MAX_ROWS, Scan, WriteError};
pub(crate) use due::Due;
pub use environment::{EnvError, Environment, is_valid_key};
pub use identity::identity_from_claims;
pub use reads::{EnvRead, Reads, TableReads};
pub use run::{Frame, LogLevel, LogLine, Meter, Run, Stop, Unsupported};
pub use source::Source;
