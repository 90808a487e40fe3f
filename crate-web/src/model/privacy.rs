//! Marks what the user brings in as private, and knows which of it the page hides.

use super::{Draft, Model, Workspace};
use rehearsal_engine::host::{Action, Publish};
use rehearsal_engine::privacy::Mask;
use rehearsal_engine::scenario::{Marks, Step};
use std::collections::BTreeSet;

fn variables(publish: &Publish) -> impl Iterator<Item = (&String, &String)> {
    publish.env.iter().chain(&publish.build.env)
}

impl Workspace {
    pub(super) fn marked(&self, mut step: Step) -> Step {
        match &step.action {
            Action::Import(import) => drop(step.private.tables.insert(import.table.clone())),
            Action::Edit(edit) if self.private_tables().contains(&edit.table) => {
                step.private.tables.insert(edit.table.clone());
            }
            _ => {}
        }
        step
    }

    /// Marks each value that the present draft does not hold as a public one.
    pub(super) fn marked_draft(&self, mut draft: Draft) -> Draft {
        let is_public = |(key, value): &(&String, &String)| {
            !self.draft.private.keys.contains(*key) && variables(&self.draft.publish).any(|old| old == (*key, *value))
        };
        let keys = variables(&draft.publish).filter(|it| !is_public(it)).map(|(key, _)| key.clone()).collect();
        draft.private = Marks { keys, ..draft.private };
        draft
    }

    /// Each private value with its key, in the timeline and the draft.
    pub fn private_values(&self) -> impl Iterator<Item = (&String, &String)> {
        let published = self.timeline.iter().filter_map(|entry| match &entry.step.action {
            Action::Publish(publish) => Some((publish, &entry.step.private)),
            _ => None,
        });
        let publishes = published.chain([(&self.draft.publish, &self.draft.private)]);
        publishes.flat_map(|(publish, marks)| variables(publish).filter(|(key, _)| marks.keys.contains(*key)))
    }

    pub fn is_private(&self, key: &str, value: &str) -> bool {
        self.private_values().any(|private| private.0 == key && private.1 == value)
    }
}

impl Model {
    pub fn hides(&self, key: &str, value: &str) -> bool {
        self.hidden.contains(key) && self.workspace.is_private(key, value)
    }

    pub fn mask(&self) -> Mask {
        self.hidden_values().iter().collect()
    }

    pub(super) fn hidden_values(&self) -> BTreeSet<String> {
        let hidden = self.workspace.private_values().filter(|(key, _)| self.hidden.contains(*key));
        crate::sorted::names(hidden.map(|(_, value)| value))
    }

    /// Hides these values under whatever keys they now have, as after a fix that renames a key.
    pub(super) fn keep_hidden(&mut self, values: &BTreeSet<String>) {
        let draft = &mut self.workspace.draft;
        for (key, _) in variables(&draft.publish).filter(|(_, value)| values.contains(*value)) {
            self.hidden.insert(key.clone());
        }
    }

    pub(super) fn toggle_secret(&mut self, key: String) {
        self.revision += 1;
        if !self.hidden.remove(&key) {
            self.hidden.insert(key);
        }
    }
}
