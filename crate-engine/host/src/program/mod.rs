//! The seam between the host and a module: declarations, and functions callable under a budget.

mod artifact;
mod built;
mod compile;
mod context;
mod descriptions;
mod due;
mod editor;
mod environment;
mod http;
mod instance;
mod language;
mod patch;
pub mod paths;
mod reads;
mod run;
mod source;
mod staging;
mod unseen;

pub use artifact::Artifact;
pub use built::Built;
pub use compile::{Build, BuildFailure, BuildMessage, Fingerprint, Mistake, Program};
pub use context::{Caller, Commit, Context, Effects, Scan, TransactionError, WriteError};
pub use descriptions::Descriptions;
pub(crate) use due::Due;
pub use editor::{BuildAdvice, Change, Editor, Mention, Rewrite, Term, Usage};
pub use environment::{EnvError, Environment};
pub use http::{Content, Headers, Reply, Request, Response, SendError};
pub use instance::{Callee, Instance, Returned, Runner};
pub use language::{BuildOptions, Language, Languages, ReadFile};
pub use patch::{Edit, Patch, apply};
pub use reads::{EnvRead, Lookup, Reads, TableReads};
pub use run::{Backtrace, Frame, FuelBand, LogLevel, LogLine, Meter, Run, Stop, Unsupported};
pub use source::Source;
pub use staging::{Converter, Staging};
pub use unseen::Unseen;
