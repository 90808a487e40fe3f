//! The server: publishes, calls, views, clients and the environment.
//!
//! A transaction is a clone of the database. To commit is to keep the clone, and to roll back is to drop it.

mod access;
mod action;
mod broadcast;
mod bulk;
mod catalog;
mod clients;
mod database;
mod describe;
mod description;
mod environment;
mod evidence;
mod inspect;
mod invoke;
mod lookups;
mod materialize;
mod outcome;
mod page;
mod procedure;
pub mod program;
mod publish;
mod read_set;
mod reducer;
mod report;
mod schedule;
mod server;
mod statement;
mod subscriptions;
mod system;
mod trial;
mod turn;
mod unrestored;
mod update;
mod views;

pub use access::Access;
pub use action::{Action, OWNER, Publish};
pub use description::{
    ClientInfo, ColumnInfo, DatabaseInfo, Description, EnvKeyInfo, InstanceInfo, ModuleInfo, ParamInfo, ReducerInfo,
    TableInfo, ViewInfo,
};
pub use environment::{EnvProblem, EnvRefusal};
pub use evidence::{Cause, Evidence};
pub use inspect::{FunctionStatus, Inspection};
pub use outcome::{Cells, Outcome, Sent, Verdict};
pub use page::{Page, PageRequest};
pub use program::Runner;
pub use rehearsal_database::data::Edit;
pub use report::{Call, Drift, Ending, EnvChange, FunctionKind, LastRow, Report, Stage, TableRead};
pub use server::{Played, Progress, Server};
pub use trial::{Materialized, Reader, Reading, identity_of};
