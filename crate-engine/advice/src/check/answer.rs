//! A check with its explanation, as the command line and the JavaScript API give it.

use super::{Census, Checked, Doubt, Forecast};
use crate::explain::Explained;
use crate::privacy::Veil;
use rehearsal_host::program::Artifact;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Answer {
    pub verdict: Forecast,
    /// `None` if the database could not be set up.
    pub publish: Option<Explained>,
    pub notes: Vec<String>,
    /// Why the verdict is "cannot tell", where the publish does not say so itself.
    pub doubts: Vec<String>,
    /// The rows that the verdict rests on, such as "on 2 rows of `player`".
    pub rests_on: String,
    /// How many rows the publish deletes, because it starts the database afresh.
    pub rows_deleted: u64,
    pub ran: Ran,
    /// The rows before and after each step, if there were several. `publish` is then the one that failed, or the last publish.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<Census>,
}

/// The form of the new module that a verdict comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Ran {
    Source,
    Binary,
}

impl Answer {
    /// Diagnoses the publish for the audience of a veil. `word` puts each doubt in the caller's own terms.
    pub fn new(Checked { moment, conclusion }: &Checked, veil: &Veil, word: impl Fn(&Doubt) -> String) -> Self {
        Self {
            verdict: conclusion.forecast,
            publish: Some(Explained::behind(veil, moment)),
            notes: conclusion.notes.clone(),
            doubts: conclusion.doubts.iter().map(word).collect(),
            rests_on: conclusion.rests_on.clone(),
            rows_deleted: conclusion.rows_deleted,
            ran: if moment.artifact().is_some_and(Artifact::is_compiled) { Ran::Binary } else { Ran::Source },
            stages: Vec::new(),
        }
    }

    /// The answer when there is no database to try the publish on, for this reason.
    pub fn without_database(reason: String) -> Self {
        Self {
            verdict: Forecast::CannotTell,
            publish: None,
            notes: Vec::new(),
            doubts: vec![reason],
            rests_on: String::new(),
            rows_deleted: 0,
            ran: Ran::Source,
            stages: Vec::new(),
        }
    }
}
