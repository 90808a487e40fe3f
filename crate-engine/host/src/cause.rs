//! Why a step failed, as data, so that nothing has to read the server's message.

use crate::EnvRefusal;
use crate::program::BuildMessage;
use rehearsal_database::data::DataError;
use rehearsal_database::migrate::{Failure, Recursion, Refusal};
use rehearsal_database::schema::{Function, Invalid};

#[derive(Clone, Debug)]
pub enum Cause {
    /// The server could not load the binary.
    Unloadable(BuildMessage),
    Invalid(Invalid),
    Environment(EnvRefusal),
    /// No plan leads to the new schema.
    Refused(Vec<Refusal>),
    /// There is a plan, and the server cannot print this type in it.
    Unprintable(Recursion),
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
    /// This lifecycle reducer has parameters, and the server calls it with no arguments.
    LifecycleParameters(Function),
    /// The arguments of a call do not fit the reducer.
    Arguments,
    /// Rows were refused. The outcome's message may quote a cell, and this can be told without it.
    Data(DataError),
}
