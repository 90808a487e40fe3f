//! The seam between the host and a module: declarations, and functions callable under a budget.

mod artifact;
mod compile;
mod context;
mod due;
mod editor;
mod environment;
mod instance;
mod language;
mod reads;
mod run;
mod source;
mod unseen;

pub use artifact::Artifact;
pub use compile::{Build, BuildFailure, BuildMessage, Fingerprint, Mistake, Program};
pub use context::{Caller, Commit, Context, Effects, Scan, TransactionError, WriteError};
pub(crate) use due::Due;
pub use editor::{BuildAdvice, Change, Editor, Mention, Rewrite, Term, Usage};
pub use environment::{EnvError, Environment};
pub use instance::{Callee, Instance, Returned, Runner};
pub use language::{BuildOptions, Language, Languages, Unloaded};
pub use reads::{EnvRead, Lookup, Reads, TableReads};
pub use run::{Frame, FuelBand, LogLevel, LogLine, Meter, Run, Stop, Unsupported};
pub use source::Source;
pub use unseen::Unseen;
