//! A workspace as a scenario for someone else, and back.

use super::{Draft, Workspace};
use crate::sorted;
use rehearsal_engine::host::Action;
use rehearsal_engine::scenario::Scenario;
use std::collections::BTreeSet;

/// The private things that the user has ticked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Consent {
    pub keys: BTreeSet<String>,
    /// The tables whose imported rows go along.
    pub tables: BTreeSet<String>,
}

impl Workspace {
    /// Takes the last step back, where it stands for a draft.
    pub fn with_last_step_as_draft(mut self) -> Self {
        if let Some(draft) = self.timeline.last().and_then(|last| Draft::of(last)) {
            self.timeline.pop();
            (self.draft, self.cursor, self.sent) = (draft, self.timeline.len(), None);
        }
        self
    }

    /// The tables into which the user has imported rows.
    pub fn private_tables(&self) -> BTreeSet<String> {
        sorted::names(self.past().iter().flat_map(|entry| &entry.step.private.tables))
    }

    /// The steps up to the cursor and then any draft, less what is private.
    pub fn scenario(&self, consent: &Consent) -> Scenario {
        let mut whole = self.clone();
        if self.has_draft() {
            whole.publish();
        }
        let mut withheld_values: Vec<String> = Vec::new();

        let mut scenario = Scenario { title: self.title.clone(), ..Scenario::default() };
        for entry in whole.past().iter().filter(|entry| entry.step.private.tables.is_subset(&consent.tables)) {
            let mut step = entry.step.clone();
            if let (Action::Publish(publish), Some(source)) = (&mut step.action, &entry.source) {
                scenario.modules.insert(publish.module.clone(), source.clone().into());
                for (key, value) in publish.env.iter_mut().chain(&mut publish.build.env) {
                    if step.private.keys.contains(key) && !consent.keys.contains(key) {
                        *value = stand_in(value, &mut withheld_values);
                    }
                }
            }
            scenario.steps.push(step);
        }
        scenario
    }
}

/// The key stays set, and equal values stay equal, so that the same publishes change the environment.
fn stand_in(value: &str, withheld: &mut Vec<String>) -> String {
    let position = withheld.iter().position(|earlier| earlier == value).unwrap_or_else(|| {
        withheld.push(value.into());
        withheld.len() - 1
    });
    format!("(left out {})", position + 1)
}
