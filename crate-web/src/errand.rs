//! Questions that are asked once, by a dialog or by the JavaScript API. The answer to each is JSON text.

use rehearsal_engine::data::{ExportFormat, Import};
use rehearsal_engine::probe::HeadroomRequest;
use rehearsal_engine::program::Source;
use rehearsal_engine::project::Tree;
use serde::{Deserialize, Serialize};

/// A scenario, step or definition is JSON text, so that a script's mistake in it is an answer, not a broken protocol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    /// Gives the `Scenario` in this TOML.
    ReadScenario(String),
    /// Gives this scenario's TOML.
    WriteScenario(String),
    /// Gives a `.env` file's values by key.
    ReadEnv(String),
    /// Gives a `Search`.
    FindModule(Tree),

    /// Gives a `Preview`.
    Preview(Import),
    /// Gives a file's text.
    Export {
        table: String,
        instance: Option<usize>,
        format: ExportFormat,
    },
    /// Gives a `Headroom`.
    Headroom(HeadroomRequest),
    /// Gives a `Survey` of a view, run for each identity in the rows.
    Senders {
        view: String,
        args: String,
    },

    /// Plays the scenario in this TOML, and gives an array of what `Play` gives.
    Run(String),
    /// Holds a [`Definition`].
    Define(String),
    /// Gives a step's whole outcome, as the command line prints it, and `micros`.
    Play(String),
    DryRun(String),
    /// Forgets the session.
    Close,
}

#[derive(Deserialize)]
pub struct Definition {
    pub name: String,
    pub source: Source,
}

impl Errand {
    /// Whether it must wait until the timeline has been played.
    pub fn needs_database(&self) -> bool {
        !matches!(self, Self::ReadScenario(_) | Self::WriteScenario(_) | Self::ReadEnv(_) | Self::FindModule(_))
    }
}
