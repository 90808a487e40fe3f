//! What happened inside a step: all that the server keeps to itself.

use super::Cells;
use crate::program::{BuildMessage, EnvRead, LogLine, Stop, Unsupported};
use rehearsal_database::value::Location;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// The stages that a publish entered, in order. If it failed, it failed in the last.
    pub stages: Vec<Stage>,
    pub compile_errors: Vec<BuildMessage>,
    /// What the result takes on trust. Any of these could turn it.
    pub assumptions: Vec<BuildMessage>,
    /// Why `spacetime publish` would not send the module. The outcome is still what the server would say to it.
    pub refusals: Vec<BuildMessage>,
    pub unsupported: Option<Unsupported>,
    /// What an import left out or filled in. None of them quotes a cell.
    pub notes: Vec<String>,
    /// The migration plan, as `spacetime publish` prints it.
    pub plan_text: Option<String>,
    /// Which of the outcome's `steps` failed.
    pub failed_step: Option<usize>,
    /// What the publish did, or would have done, to the environment.
    pub env_changes: Vec<EnvChange>,
    /// Every function that ran, in order. A procedure comes after the views that its commits reached.
    pub calls: Vec<Call>,
    /// How the catalog of views differed from the running module before the step.
    pub drift: Drift,
}

/// The stages of a publish, in the order that an update goes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    Compile,
    /// The request and the module's declarations are checked.
    Validate,
    Plan,
    Environment,
    /// The plan's steps run, or a new database's tables are made.
    Migrate,
    /// A new database runs its `init` reducer.
    Init,
    Views,
    Commit,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnvChange {
    pub key: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// The views on which a module and its database disagree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drift {
    /// Declared by the module, and not in `st_view`.
    pub lost: Vec<String>,
    /// In `st_view`, and not declared by the module.
    pub stray: Vec<String>,
}

impl Drift {
    pub fn is_empty(&self) -> bool {
        self.lost.is_empty() && self.stray.is_empty()
    }
}

/// One run of a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub kind: FunctionKind,
    /// The canonical name.
    pub function: String,
    /// The client's name. An anonymous view has none.
    pub sender: Option<String>,
    pub args: Cells,
    pub ending: Ending,
    pub fuel: u64,
    /// What it took from the work cap.
    pub work: u64,
    pub budget: u64,
    /// Sampled, the largest first.
    pub fuel_by_line: Vec<(Location, u64)>,
    /// The same for a binary, which has functions and no lines.
    pub fuel_by_function: Vec<(String, u64)>,
    pub logs: Vec<LogLine>,
    pub tables_read: Vec<TableRead>,
    pub env_read: Vec<EnvRead>,
    /// The last row that the function was given.
    pub last_row: Option<LastRow>,
    /// How many rows a view gave.
    pub rows: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FunctionKind {
    Reducer,
    View,
    Procedure,
    Handler,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Returned,
    /// It returned this error, or something that the server cannot read.
    Error(String),
    Stopped(Stop),
    /// A view returned two rows with one primary key.
    DuplicateKey {
        column: String,
        key: String,
        first: Cells,
        second: Cells,
    },
    /// A view returned a query that the server cannot run.
    BadQuery {
        query: String,
        error: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableRead {
    pub table: String,
    pub rows_scanned: u64,
    /// Whether any write to the table runs the view again, rather than only a write to one of the keys.
    pub whole_table: bool,
    /// How many different index keys a view looked up.
    pub keys: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastRow {
    pub table: String,
    pub columns: Vec<String>,
    pub cells: Cells,
}
