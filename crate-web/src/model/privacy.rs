//! Marks what the user brings in as private.
//!
//! Every step that the page makes goes through [`Workspace::marked`], every edited draft through
//! [`Workspace::marked_draft`], and whatever is opened through [`Workspace::mark_received`]. So a new control brings its
//! data in as private without knowing of this file. The steps of a fix come with the engine's marks. What may leave is
//! not decided here, but by [`rehearsal_engine::privacy::shareable`].

use super::{Draft, Model, Workspace};
use crate::protocol::Entry;
use crate::{examples, sorted};
use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::host::{Action, Publish, Report};
use rehearsal_engine::privacy::{is_stand_in, marks_of};
use rehearsal_engine::scenario::{Exposure, Marks, Step};
use std::collections::BTreeSet;
use std::rc::Rc;

/// A shorter literal, such as `1` or `'eu'`, is in some imported row by chance.
const TELLING: usize = 4;

fn variables(publish: &Publish) -> impl Iterator<Item = (&String, &String)> {
    publish.env.iter().chain(&publish.build.env)
}

fn publish_of(step: &Step) -> Option<&Publish> {
    if let Action::Publish(publish) = &step.action { Some(publish) } else { None }
}

fn snapshot_of(step: &Step) -> Option<&Snapshot> {
    if let Action::Adopt(snapshot) = &step.action { Some(snapshot) } else { None }
}

/// Each private value in these steps, with its key.
pub(super) fn private_values_in(steps: &[Rc<Entry>]) -> impl Iterator<Item = (&String, &String)> {
    let publishes = steps.iter().filter_map(|entry| Some((publish_of(&entry.step)?, &entry.step.private)));
    let typed = publishes.flat_map(|(publish, marks)| variables(publish).filter(|(key, _)| marks.keys.contains(*key)));
    let pulled = steps.iter().filter_map(|entry| snapshot_of(&entry.step)).flat_map(|snapshot| &snapshot.environment);
    typed.chain(pulled.filter_map(|(key, value)| Some((key, value.as_ref()?))))
}

impl Draft {
    pub(super) fn private_values(&self) -> impl Iterator<Item = (&String, &String)> {
        variables(&self.publish).filter(|(key, _)| self.private.keys.contains(*key))
    }
}

impl Model {
    /// How far private data has spread at the cursor. While steps are still to be played, it assumes the worst.
    pub(super) fn exposure(&self) -> Exposure {
        let at_worst = || self.workspace.past().iter().fold(Exposure::default(), |so_far, it| spread(&so_far, it));
        self.last_step().map_or_else(at_worst, |(_, account)| account.exposure.clone())
    }
}

impl Workspace {
    /// Each private value with its key, in the timeline and the draft.
    pub fn private_values(&self) -> impl Iterator<Item = (&String, &String)> {
        private_values_in(&self.timeline).chain(self.draft.private_values())
    }

    /// All that has come with a snapshot, also on a branch.
    pub(super) fn pulled(&self) -> Marks {
        let entries = self.timeline.iter().chain(self.branches.iter().flat_map(|branch| &branch.timeline));
        let mut marks = Marks::default();
        entries.filter(|entry| snapshot_of(&entry.step).is_some()).for_each(|entry| marks.absorb(&entry.step.private));
        marks
    }

    pub fn is_private(&self, key: &str, value: &str) -> bool {
        self.private_values().any(|private| private.0 == key && private.1 == value)
    }

    /// An action that the user makes at the cursor, as a step.
    pub(super) fn marked(&self, action: Action, exposure: &Exposure) -> Step {
        let mut private = marks_of(&action, exposure);
        match &action {
            Action::Sql { statement: text, .. }
            | Action::Subscribe { query: text, .. }
            | Action::Unsubscribe { query: text, .. }
            | Action::ReadAsEveryone(text) => private.absorb(&self.copied_into(text, '\'')),
            Action::Call { args, .. } | Action::Procedure { args, .. } => private.absorb(&self.copied_into(args, '"')),
            _ => {}
        }
        Step { private, ..action.into() }
    }

    /// Marks the values of an edited draft. One stays public only if it is public now, and the edit has not changed it.
    ///
    /// An example's `SEASON = "Spring"` is still public after a tick under Options, and is private once it is retyped.
    pub(super) fn marked_draft(&self, mut draft: Draft) -> Draft {
        let is_public = |(key, value): &(&String, &String)| {
            !self.draft.private.keys.contains(*key) && variables(&self.draft.publish).any(|old| old == (*key, *value))
        };
        draft.private.keys = sorted::names(variables(&draft.publish).filter(|it| !is_public(it)).map(|it| it.0));
        draft
    }

    /// Marks steps that were made elsewhere as if the user had just made them, on top of the marks that they bring.
    ///
    /// A file that was written by hand, or by release 0.1, has no marks, and may hold secrets all the same.
    pub(super) fn mark_received(&mut self) {
        let (cursor, mut exposure) = (self.cursor, Exposure::default());
        for position in 0..self.timeline.len() {
            self.cursor = position;
            let marks = self.marks_of_received(&self.timeline[position].step.action, &exposure);
            Rc::make_mut(&mut self.timeline[position]).step.private.absorb(&marks);
            exposure = spread(&exposure, &self.timeline[position]);
        }
        self.cursor = cursor;
        self.draft.private.keys.extend(secret_keys(&self.draft.publish));
    }

    fn marks_of_received(&self, action: &Action, exposure: &Exposure) -> Marks {
        let picks_rows = |sql: &str| !sql.starts_with("SELECT") && sql.contains("WHERE");
        match action {
            Action::Publish(publish) => Marks { keys: secret_keys(publish), ..Marks::default() },
            // A fix may have written it from any rows, however short their values are.
            Action::Sql { statement, .. } if picks_rows(statement) => exposure.rows.clone(),
            _ => self.marked(action.clone(), exposure).private,
        }
    }

    /// The private data that the user may have copied into a text, as into `WHERE email = 'kit@example.com'`.
    ///
    /// No mark can follow the clipboard, so this one way in has to be searched.
    fn copied_into(&self, text: &str, quote: char) -> Marks {
        let numbers = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| it.starts_with(char::is_numeric));
        let literals = text.split(quote).skip(1).step_by(2).chain(numbers).map(|it| it.trim_start_matches("0x"));
        let literals: Vec<&str> = literals.filter(|literal| literal.len() >= TELLING).collect();
        let mut marks = Marks::default();
        for Step { action, private, .. } in self.past().iter().map(|entry| &entry.step) {
            let rows = match action {
                Action::Import(import) => std::slice::from_ref(&import.text),
                Action::Edit(edit) => &edit.insert,
                // Its rows are no text that could be searched, so any such literal may be from them.
                Action::Adopt(_) if !literals.is_empty() => {
                    marks.tables.extend(private.tables.iter().cloned());
                    continue;
                }
                _ => continue,
            };
            if rows.iter().any(|rows| literals.iter().any(|literal| rows.contains(literal))) {
                marks.absorb(private);
            }
        }
        let values = self.private_values().filter(|(_, value)| value.len() >= TELLING && text.contains(*value));
        marks.keys.extend(values.map(|(key, _)| key.clone()));
        marks
    }
}

/// How far private data may have spread after a step that has not been played.
fn spread(before: &Exposure, entry: &Entry) -> Exposure {
    before.after(&entry.step, &Report::default(), |_| true).at_worst()
}

/// The keys whose values may be secrets. A stand-in is none, and nor is a value that an example gives the same key.
fn secret_keys(publish: &Publish) -> BTreeSet<String> {
    let examples = examples::all();
    let given = || examples.iter().flat_map(|it| &it.scenario.steps).filter_map(publish_of).flat_map(variables);
    let secrets = variables(publish).filter(|it| !is_stand_in(it.1) && given().all(|public| public != *it));
    sorted::names(secrets.map(|(key, _)| key))
}
