//! Something that was assumed, and could turn the verdict.

use rehearsal_database::value::Location;
use rehearsal_host::Action;
use rehearsal_host::program::BuildMessage;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doubt {
    /// Plain English without its capital and full stop, with code between backticks.
    pub message: String,
    /// A place in the module that is being published.
    pub at: Option<Location>,
    pub missing: Missing,
}

/// What would settle a doubt. Each shell says how to supply it, with its own flags or buttons.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    /// The real rows of this table, or the word that it has none.
    Rows(String),
    /// The arguments with which this view is read, or the word that nobody reads it.
    Arguments(String),
    /// Whether anybody reads this view.
    Readers(String),
    /// A read of this view by everyone in the rows, or by the client who is named.
    Read { view: String, client: Option<String> },
    /// The deployed environment.
    Environment,
    /// Only the real build or the real server can settle it.
    Nothing,
}

impl Doubt {
    pub(super) fn new(message: impl Into<String>, missing: Missing) -> Self {
        Self { message: message.into(), at: None, missing }
    }

    pub(super) fn at(self, at: Option<&Location>) -> Self {
        Self { at: at.cloned(), ..self }
    }

    /// The step that settles it, if the user vouches for that step.
    pub fn action(&self) -> Option<Action> {
        match &self.missing {
            Missing::Rows(table) => Some(Action::Empty(table.clone())),
            Missing::Read { view, client: None } => Some(Action::ReadAsEveryone(format!("\"{view}\""))),
            Missing::Read { view, client: Some(client) } => {
                Some(Action::Sql { statement: format!("SELECT * FROM \"{view}\""), client: client.clone() })
            }
            Missing::Arguments(_) | Missing::Readers(_) | Missing::Environment | Missing::Nothing => None,
        }
    }
}

impl From<&BuildMessage> for Doubt {
    fn from(assumption: &BuildMessage) -> Self {
        let help = assumption.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
        Self::new(format!("{}{help}", assumption.message), Missing::Nothing).at(assumption.at.as_ref())
    }
}
