//! The seam between the host and a module: declarations, and functions callable under a budget.

mod artifact;
mod compile;
mod context;
mod due;
mod environment;
mod language;
mod reads;
mod run;
mod source;
mod unseen;

pub use artifact::Artifact;
pub use compile::{Build, BuildFailure, BuildMessage, Fingerprint, Instance, Program, ViewResult};
pub use context::{Caller, Context, Effects, Scan, WriteError};
pub(crate) use due::Due;
pub use environment::{EnvError, Environment};
pub use language::{BuildOptions, Language, Languages};
pub use reads::{EnvRead, Reads, TableReads};
pub use run::{Frame, FuelBand, LogLevel, LogLine, Meter, Run, Stop, Unsupported};
pub use source::Source;
pub use unseen::Unseen;
