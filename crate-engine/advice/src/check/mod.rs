//! "What happens if this goes onto that?" The page, the command line and the API all ask [`check`].
//!
//! A step's outcome is what the server would say to exactly the database that was rehearsed. A team wants to know about
//! the one that really runs, of which Rehearsal has been told only a part. So a pass becomes a [`Forecast::WillPass`]
//! only if nothing that could turn it was assumed. Dropping the table `draft` passes on a database that was given no
//! rows, but the real table may have some: that is a [`Doubt`], which says to give its rows or to state that it has none.

mod answer;
mod basis;
mod deployment;
mod doubt;
mod environment;
mod fuel;
mod holding;
mod setup;
mod stages;
mod unpulled;

pub use answer::{Answer, Ran};
pub use deployment::Deployment;
pub use doubt::{Doubt, Missing};
pub use setup::{Setup, SetupError, Start};
pub use stages::{Census, check_in_turn};

use crate::explain::words::listed;
use crate::privacy::left_out;
use basis::Basis;
use rehearsal_host::{Action, Verdict};
use rehearsal_session::{Moment, Step};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Forecast {
    WillPass,
    WillFail,
    CannotTell,
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WillPass => "will pass",
            Self::WillFail => "will fail",
            Self::CannotTell => "cannot tell",
        })
    }
}

/// What a check finds. Its sentences hold no private data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conclusion {
    pub forecast: Forecast,
    /// Why it cannot tell, where the outcome does not say so itself.
    pub doubts: Vec<Doubt>,
    /// What else the reader of the verdict should know.
    pub notes: Vec<String>,
    /// The rows that the verdict rests on, in words that can follow it, such as "on 2 rows of `player`".
    pub rests_on: String,
    /// How many rows the publish deletes, because it starts the database afresh.
    pub rows_deleted: u64,
}

pub struct Checked {
    /// The publish, as it went here. [`diagnose`](crate::explain::diagnose) explains it.
    pub moment: Moment,
    pub conclusion: Conclusion,
}

/// Tries a publish on a deployment, whose session must define the module. The deployment does not change.
pub fn check(deployment: &Deployment, publish: impl Into<Step>) -> Checked {
    let moment = deployment.play(publish.into());
    let (basis, result) = (Basis::of(deployment.session()), moment.outcome.result);
    let is_refused = !moment.report.refusals.is_empty();

    let mut doubts = Vec::new();
    if !is_refused {
        doubts.extend(fuel::doubt(&moment));
        doubts.extend(deployment.doubts_of_copy(&moment, &basis));
        if result.passed() {
            doubts.extend(moment.report.assumptions.iter().map(Doubt::from));
            doubts.extend(basis.doubts(&moment));
            doubts.extend(deployment.doubts(&moment, &basis));
        }
    }
    let missing = left_out(deployment.session().timeline().map(|earlier| &earlier.step).chain([&moment.step]));
    let missing = (!missing.is_empty()).then(|| format!("this copy leaves out {}", listed(missing)));
    let mut notes = deployment.notes();
    // With the database itself left out, as a snapshot is, even a refusal says nothing of the real one.
    let lacks_database = moment.before.store().is_none() && result != Verdict::CompileError;
    match missing {
        Some(missing) if result.passed() || lacks_database => doubts.push(Doubt::new(missing, Missing::Nothing)),
        missing => notes.extend(missing),
    }

    let forecast = match result {
        _ if is_refused => Forecast::WillFail,
        _ if !doubts.is_empty() => Forecast::CannotTell,
        Verdict::Unsupported => Forecast::CannotTell,
        passed if passed.passed() => Forecast::WillPass,
        _ => Forecast::WillFail,
    };
    let conclusion =
        Conclusion { forecast, doubts, notes, rests_on: basis.to_string(), rows_deleted: rows_deleted(&moment) };
    Checked { moment, conclusion }
}

/// The old database is gone even if the new one then cannot be made.
fn rows_deleted(moment: &Moment) -> u64 {
    let deletes = matches!(&moment.step.action, Action::Publish(publish) if publish.delete_data)
        && (moment.outcome.result == Verdict::Created || moment.after.store().is_none());
    let tables = moment.before.store().filter(|_| deletes).into_iter().flat_map(|store| store.tables());
    tables.map(|table| table.len() as u64).sum()
}
