//! What the server says to a step.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A row, as `spacetime sql` prints each of its values.
pub type Cells = Vec<String>;

/// A step's answer, in the server's words. As JSON, it leaves out what is empty or false.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outcome {
    pub result: Verdict,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// The `file:line` of each compile error, or of what is unsupported.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub at: Vec<String>,
    /// The migration plan, also when running it failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub breaks_clients: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Cells>,
    /// The net change that each client received, by table.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sent: BTreeMap<String, BTreeMap<String, Sent>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disconnected: Vec<String>,
    /// The module's log lines and panics, as `Level: message`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logs: Vec<String>,
    /// Each function that was called, and what it spent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fuel: Vec<(String, u64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sent {
    pub insert: Vec<Cells>,
    pub delete: Vec<Cells>,
}

/// The name of a step's result. All but `CompileError` and `Unsupported` come from the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Verdict {
    Created,
    NoUpdateNeeded,
    UpdatePerformed,
    UpdatePerformedWithClientDisconnect,
    AutoMigrateError,
    ErrorExecutingMigration,
    CompileError,
    Committed,
    Failed,
    BudgetExceeded,
    Ok,
    Rejected,
    /// Rehearsal cannot tell what the server would say. The step changed nothing.
    #[default]
    Unsupported,
}

impl Verdict {
    pub fn passed(self) -> bool {
        matches!(
            self,
            Self::Created
                | Self::NoUpdateNeeded
                | Self::UpdatePerformed
                | Self::UpdatePerformedWithClientDisconnect
                | Self::Committed
                | Self::Ok
        )
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}
