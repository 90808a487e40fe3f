//! A simulated SpacetimeDB server: publishes, calls, views, clients, the environment and the clock.
//!
//! It knows no language. A [`Language`](program::Language) turns an artifact into a [`Program`](program::Program), and
//! the host only reads that program's declarations and calls its functions.
//!
//! # Invariant
//!
//! A [`Server`] is a value. A transaction works on a clone of the database: to commit is to keep the clone, and to roll
//! back is to drop it. So no code undoes anything, and a snapshot costs the same at any size.
//!
//! A step's [`Outcome`] is what the real server would say, or else it is `Unsupported` and the step changes nothing.
//!
//! # Example
//!
//! This language has one module, which has no code and requires a key in its environment.
//!
//! ```
//! use rehearsal_database::schema::{Declarations, EnvironmentVariable};
//! use rehearsal_host::program::*;
//! use rehearsal_host::{Action, Cause, Publish, Server, Stage, Verdict};
//! use std::rc::Rc;
//!
//! #[derive(Clone)]
//! struct Bare(Declarations);
//!
//! impl Language for Bare {
//!     fn accepts(&self, _: &Artifact) -> bool { true }
//!     fn build(&self, _: &Artifact, _: &BuildOptions) -> Build { Build::of(Ok(Rc::new(self.clone()))) }
//! }
//!
//! impl Program for Bare {
//!     fn fingerprint(&self) -> Fingerprint { Fingerprint([0; 32]) }
//!     fn declarations(&self) -> &Declarations { &self.0 }
//!     fn first_lack(&self, _: &str) -> Option<Unsupported> { None }
//!     fn instantiate(self: Rc<Self>) -> Box<dyn Instance> { unreachable!("it has no function to call") }
//! }
//!
//! let key = EnvironmentVariable { name: "REGION".into(), allowed: None, is_optional: false, at: None };
//! let mut server = Server::new(Languages::only(Bare(Declarations { environment: vec![key], ..Default::default() })));
//! server.define("v1", "".into());
//!
//! // The outcome has the server's words, the report says how far it got, and the evidence says why.
//! let played = server.play(&Action::publish("v1"));
//! assert_eq!(played.outcome.errors, [r#"couldn't validate schema: environment key "REGION": required value is missing"#]);
//! assert_eq!(played.report.stages.last(), Some(&Stage::Environment));
//! assert!(matches!(played.evidence.cause, Some(Cause::Environment(_))));
//! assert!(server.schema().is_none());
//!
//! let env = [("REGION".into(), "north".into())].into();
//! let played = server.play(&Action::Publish(Publish { module: "v1".into(), env, ..Publish::default() }));
//! assert_eq!(played.outcome.result, Verdict::Created);
//! ```
//!
//! # Layout
//!
//! Each folder uses only those above it.
//!
//! | folder | job |
//! |---|---|
//! | `program` | The seam: what a language gives the host, and what a running function can reach. |
//! | `snapshot` | A copy of a database that really runs, and its files. |
//! | `state` | The database: tables, views, clients and timers. |
//! | `execute` | Runs a reducer or a view on a database, within the budget, and keeps the account. |
//! | `steps` | Each [`Action`]: its transactions, and the server's words for its failures. |

mod access;
mod action;
mod bulk;
mod cause;
mod describe;
mod description;
mod environment;
mod evidence;
mod execute;
mod inspect;
mod lookups;
mod outcome;
mod page;
pub mod program;
mod report;
mod server;
pub mod snapshot;
mod state;
mod steps;
mod trial;

pub use access::Access;
pub use action::{Action, OWNER, Publish};
pub use cause::Cause;
pub use description::{
    ClientInfo, ColumnInfo, DatabaseInfo, Description, EnvKeyInfo, InstanceInfo, ModuleInfo, ParamInfo, ReducerInfo,
    TableInfo, ViewInfo,
};
pub use environment::{EnvProblem, EnvRefusal};
pub use evidence::{Evidence, Played};
pub use execute::Progress;
pub use inspect::{FunctionStatus, Inspection};
pub use outcome::{Cells, Outcome, Sent, Verdict};
pub use page::{Page, PageRequest};
pub use program::Runner;
pub use rehearsal_database::data::Edit;
pub use report::{Call, Drift, Ending, EnvChange, FunctionKind, LastRow, Report, Stage, TableRead};
pub use server::Server;
pub use trial::{Materialized, Reader, Reading, identity_of};
