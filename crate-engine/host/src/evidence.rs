//! The engine's own objects behind a step, for working out why it failed.

use super::{EnvRefusal, Server};
use crate::program::BuildMessage;
use rehearsal_database::data::DataError;
use rehearsal_database::migrate::{Failure, Plan, Refusal};
use rehearsal_database::schema::{Invalid, Schema};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Evidence {
    /// What the module of a publish declares, if it is valid.
    pub schema: Option<Rc<Schema>>,
    pub plan: Option<Rc<Plan>>,
    /// The server inside the transaction, at the moment that it failed.
    pub attempt: Option<Server>,
    /// Absent if the step passed, did not compile, is unsupported, or has a message that says it all.
    pub cause: Option<Cause>,
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// The server could not load the binary.
    Unloadable(BuildMessage),
    Invalid(Invalid),
    Environment(EnvRefusal),
    /// No plan leads to the new schema.
    Refused(Vec<Refusal>),
    /// The plan disconnects clients, which the publish did not allow.
    BreaksClients,
    Migration(Failure),
    /// A rule of row-level security is not valid.
    Filter {
        sql: String,
        error: String,
    },
    /// This view is not in `st_view` under the name that the module gives it.
    LostView(String),
    /// This view failed on its first read, and the step wrote to what it had read.
    OrphanedReadSet(String),
    /// The last of the report's calls failed.
    Function,
    /// The arguments of a call do not fit the reducer.
    Arguments,
    /// Rows were refused. The outcome's message may quote a cell, and this can be told without it.
    Data(DataError),
}
