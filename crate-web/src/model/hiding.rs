//! Which private values the page covers on screen.
//!
//! The worker does the covering, since it knows which texts a module made. Each request carries the values to cover.

use super::privacy::private_values_in;
use super::{Difference, Model, Workspace};
use crate::protocol::Question;
use crate::wording;
use rehearsal_engine::host::Action;
use rehearsal_engine::privacy::Mask;
use rehearsal_engine::scenario::Step;
use std::collections::BTreeSet;

impl Model {
    pub fn hides(&self, key: &str, value: &str) -> bool {
        self.hidden.contains(key) && self.workspace.is_private(key, value)
    }

    pub fn hidden_values(&self) -> BTreeSet<String> {
        let hidden = self.workspace.private_values().filter(|(key, _)| self.hidden.contains(*key));
        crate::sorted::names(hidden.map(|(_, value)| value))
    }

    /// The value of a key as it may be shown.
    pub fn shown_value<'a>(&self, key: &str, value: &'a str) -> &'a str {
        if self.hides(key, value) { Mask::COVER } else { value }
    }

    /// Covers the hidden values in a text that the module at the cursor has made.
    pub fn mask(&self) -> Mask {
        self.mask_for(self.workspace.cursor, &Question::Describe)
    }

    /// A step in a few words and in full. One that a fix wrote may quote a hidden value, which is covered.
    pub fn words_of(&self, step: &Step) -> (String, String) {
        let (short, full) = wording::step(&step.action);
        if step.private.keys.is_empty() || matches!(step.action, Action::Publish(_)) {
            return (short, full);
        }
        let mask: Mask = self.hidden_values().iter().filter(|value| is_telling(value)).collect();
        (mask.apply(&short), mask.apply(&full))
    }

    /// The mask for a question that is asked after so many steps.
    ///
    /// It has only the values that the answer can have seen. Step 2 cannot show a value that is first set in the draft,
    /// so typing that value does not make step 2 play again.
    pub(super) fn mask_for(&self, after: usize, question: &Question) -> Mask {
        let Workspace { timeline, draft, .. } = &self.workspace;
        let steps = timeline.get(..after + usize::from(matches!(question, Question::Play(_)))).unwrap_or(timeline);
        let drafted = draft.private_values().filter(|_| matches!(question, Question::DryRun(_)));
        let hidden = private_values_in(steps).chain(drafted).filter(|(key, _)| self.hidden.contains(*key));
        hidden.map(|(_, value)| value).filter(|value| is_telling(value)).collect()
    }

    pub(super) fn toggle_secret(&mut self, key: String) {
        self.revision += 1;
        let mut hidden = self.hidden.clone();
        if !hidden.remove(&key) {
            hidden.insert(key);
        }
        self.hide(hidden);
    }

    /// Also hides each key of the draft whose value is hidden under another, as after a fix that renames a key.
    pub(super) fn hide_moved_values(&mut self, before: &Workspace) {
        let was_hidden = |value| before.private_values().any(|it| it.1 == value && self.hidden.contains(it.0));
        let moved = self.workspace.draft.private_values().filter(|(_, value)| was_hidden(*value));
        self.hide(crate::sorted::names(self.hidden.iter().chain(moved.map(|(key, _)| key))));
    }

    /// Drops each answer that was made with other keys hidden.
    pub(super) fn hide(&mut self, keys: BTreeSet<String>) {
        let is_changed = |key: &String| keys.contains(key) != self.hidden.contains(key);
        if keys != self.hidden {
            let timeline = &self.workspace.timeline;
            let unaffected =
                timeline.iter().take_while(|entry| !entry.step.private.keys.iter().any(is_changed)).count();
            self.outdate(&Difference::after(unaffected, &self.workspace));
            (self.answers.forecast.last, self.answers.page.last, self.hidden) = (None, None, keys);
        }
    }
}

/// Whether finding the value in a text says anything. `MIN=0` would only cover every zero, and `DEBUG=true` every flag.
fn is_telling(value: &str) -> bool {
    !(matches!(value, "true" | "false") || (value.len() < 4 && value.bytes().all(|it| b"0123456789.-".contains(&it))))
}
