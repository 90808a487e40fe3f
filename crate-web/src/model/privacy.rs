//! Which environment values and rows are the user's own, and so stay in this browser unless they say otherwise.

use super::Workspace;
use rehearsal_engine::Mask;
use rehearsal_engine::host::{Action, Publish};
use rehearsal_engine::scenario::Step;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// It records what is public, so that whatever new way a value comes in, it is private.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Privacy {
    /// The keys and values that came with the example, link or file.
    given_values: BTreeSet<(String, String)>,
    /// How many steps at the start of the timeline came with it.
    pub(super) given_steps: usize,
    /// The keys whose private values the page does not show.
    hidden: BTreeSet<String>,
}

fn variables(publish: &Publish) -> impl Iterator<Item = (&String, &String)> {
    publish.env.iter().chain(&publish.build.env)
}

fn publish_of(step: &Step) -> Option<&Publish> {
    if let Action::Publish(publish) = &step.action { Some(publish) } else { None }
}

impl Privacy {
    pub(super) fn given(steps: &[Step]) -> Self {
        let mut privacy = Self { given_steps: steps.len(), ..Self::default() };
        let values = steps.iter().filter_map(publish_of).flat_map(variables);
        privacy.given_values.extend(values.map(|(key, value)| (key.clone(), value.clone())));
        privacy
    }

    pub fn is_private(&self, key: &str, value: &str) -> bool {
        !self.given_values.contains(&(key.into(), value.into()))
    }

    pub fn hides(&self, key: &str, value: &str) -> bool {
        self.hidden.contains(key) && self.is_private(key, value)
    }

    pub(super) fn toggle(&mut self, key: String) {
        if !self.hidden.remove(&key) {
            self.hidden.insert(key);
        }
    }
}

impl Workspace {
    /// Each key and value that the user typed or loaded.
    pub fn private_values(&self) -> impl Iterator<Item = (&String, &String)> {
        let publishes = self.timeline.iter().filter_map(|entry| publish_of(&entry.step)).chain([&self.draft.publish]);
        publishes.flat_map(variables).filter(|(key, value)| self.privacy.is_private(key, value))
    }

    pub fn mask(&self) -> Mask {
        self.private_values().filter(|(key, _)| self.privacy.hidden.contains(*key)).map(|(_, value)| value).collect()
    }

    /// Sets the values of a `.env` file for the next publish, hidden.
    pub(super) fn load_env(&mut self, values: BTreeMap<String, String>, stored: &BTreeMap<String, String>) {
        for (key, value) in values {
            self.draft.set_key(&key, Some(&value), stored.get(&key).map(String::as_str));
            self.privacy.hidden.insert(key);
        }
    }
}
