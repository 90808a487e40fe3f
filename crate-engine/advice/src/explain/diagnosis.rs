//! What Rehearsal adds to the server's words.

use super::Plan;
use crate::privacy::Veil;
use rehearsal_database::value::Place;
use rehearsal_host::program::Source;
use rehearsal_host::{Action, Outcome, Verdict};
use rehearsal_session::{Moment, Session, Step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// An outcome with its diagnoses. As JSON it is one object, which has the key `diagnoses` if there are any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Explained {
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnoses: Vec<Diagnosis>,
}

impl Explained {
    /// A step as the audience of a veil may see it.
    pub fn behind(veil: &Veil, moment: &Moment) -> Self {
        let mut diagnoses = super::diagnose_behind(veil, moment);
        diagnoses
            .iter_mut()
            .flat_map(|diagnosis| &mut diagnosis.fixes)
            .for_each(|fix| fix.steps = veil.steps(&fix.steps));
        Self { outcome: veil.outcome(moment), diagnoses }
    }
}

impl From<&Moment> for Explained {
    fn from(moment: &Moment) -> Self {
        Self::behind(&Veil::default(), moment)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagnosis {
    /// The name of its entry in docs/errors.md.
    pub code: String,
    pub severity: Severity,
    /// Plain English, with code between backticks.
    pub message: String,
    /// The place as people read it: `file:line`.
    pub at: Option<String>,
    pub place: Option<Place>,
    pub evidence: Vec<Fact>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Severity {
    Error,
    Warning,
}

/// One piece of evidence, such as the row that a view was reading.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fact {
    pub label: String,
    pub text: String,
    /// The place as people read it: `file:line`.
    pub at: Option<String>,
    pub place: Option<Place>,
}

/// A remedy that has been played on a snapshot, and removed the failure there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fix {
    pub title: String,
    /// What else it does, such as the rows that it loses.
    pub costs: Vec<String>,
    /// Each table that it deletes rows of. A program that applies fixes unseen should leave those that have any.
    pub deletes: Vec<Deletion>,
    /// Whether it deletes no row, here or on the real database.
    pub keeps_rows: bool,
    /// Whether it gives up a part of the change, as by putting a column's old type back.
    pub takes_back: bool,
    /// What to play instead of the diagnosed step. The last one is that step, tried again.
    pub steps: Vec<Step>,
    /// The edited sources that those steps publish, under names that were free. Any other name keeps its meaning.
    pub modules: BTreeMap<String, Source>,
    /// What the last step gave. If another failure was waiting behind this one, the costs say which.
    pub result: Verdict,
    /// Present if it moves rows. While a plan has gaps, its result is `Failed`, as its first call would be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
}

/// The rows that a fix deletes from one table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Deletion {
    pub table: String,
    /// How many they are here. It is 0 if the table is empty here, which the real one need not be.
    pub rows: u64,
}

impl Explained {
    /// The best fix of the failure's cause that keeps the rows, and leads to a publish that passes.
    pub fn way_through(&self) -> Option<&Fix> {
        let cause = self.diagnoses.first().filter(|_| !self.outcome.result.passed())?;
        cause
            .fixes
            .iter()
            .find(|fix| fix.keeps_rows && fix.is_way_through() && !fix.steps.iter().any(is_only_rehearsed))
    }
}

fn is_only_rehearsed(step: &Step) -> bool {
    !matches!(step.action, Action::Publish(_) | Action::Call { .. } | Action::Sql { .. })
}

impl Fix {
    /// Whether it leads to a publish that passes, at once or when its plan's gaps are filled in.
    pub fn is_way_through(&self) -> bool {
        self.result.passed() || self.plan.is_some()
    }

    /// The least is the best. A way through comes before mere progress, and a fix that loses rows comes last.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let is_afresh = |step: &Step| matches!(&step.action, Action::Publish(publish) if publish.delete_data);
        (
            !self.keeps_rows,
            self.steps.iter().any(is_afresh),
            !self.is_way_through(),
            self.takes_back,
            self.plan.is_some(),
        )
    }

    /// Applies the fix to a session that stands just before the diagnosed step, and gives the steps as they went.
    pub fn play_on(&self, session: &mut Session) -> Vec<Rc<Moment>> {
        let played = self.to_apply().map(|(step, module)| {
            if let Some((name, source)) = module {
                session.define(name, source.clone().into());
            }
            session.play(step.clone())
        });
        played.collect()
    }

    /// How to apply the fix: in place of the diagnosed step, play each of these, after defining the module that comes
    /// with it under its name.
    pub fn to_apply(&self) -> impl Iterator<Item = (&Step, Option<(&String, &Source)>)> {
        self.steps.iter().map(|step| match &step.action {
            Action::Publish(publish) => (step, self.modules.get_key_value(&publish.module)),
            _ => (step, None),
        })
    }
}
