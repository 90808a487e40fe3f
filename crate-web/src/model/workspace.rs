//! The user's work: all that a reload would have to bring back.

use super::{Draft, Privacy};
use crate::protocol::Entry;
use rehearsal_engine::explain::Fix;
use rehearsal_engine::host::Action;
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::{Scenario, Step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::mem::discriminant;
use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    pub title: String,
    pub timeline: Vec<Rc<Entry>>,
    /// How many steps lead to the database that is shown. The next step replaces any after them.
    pub cursor: usize,
    pub draft: Draft,
    pub privacy: Privacy,
}

/// The scenario played to its end, with its last publish in the editor.
impl From<Scenario> for Workspace {
    fn from(Scenario { title, steps, modules }: Scenario) -> Self {
        let privacy = Privacy::given(&steps);
        let modules = modules.iter().filter_map(|(name, it)| Some((name.clone(), it.source()?.clone()))).collect();
        let timeline: Vec<_> = steps.into_iter().map(|step| Rc::new(with_source(step, &modules, None))).collect();
        let draft = timeline.iter().rev().find_map(|entry| Draft::try_from(Entry::clone(entry)).ok());
        Self { title, cursor: timeline.len(), timeline, draft: draft.unwrap_or_default(), privacy }
    }
}

impl Workspace {
    /// The steps up to the cursor.
    pub fn past(&self) -> &[Rc<Entry>] {
        self.timeline.get(..self.cursor).unwrap_or(&self.timeline)
    }

    pub fn publish(&mut self) {
        self.draft.publish.module = self.name_for(&self.draft.source);
        self.push(self.draft.clone().into());
    }

    /// Plays any step but a publish. A setting replaces one of its kind just before it, so that typing makes one step.
    pub fn play(&mut self, action: Action) {
        let is_setting = matches!(action, Action::Budget(_) | Action::WorkCap(_) | Action::Runner(_));
        if is_setting && self.past().last().is_some_and(|last| discriminant(&last.step.action) == discriminant(&action))
        {
            self.cursor -= 1;
        }
        self.push(Entry { step: action.into(), source: None });
    }

    /// Plays the steps of a fix for `diagnosed`. If the last is a publish, it is left in the editor for the user to make.
    pub fn apply(&mut self, fix: &Fix, diagnosed: &Entry) {
        let mut entries = entries_of(fix, diagnosed);
        let last_publish = entries.pop_if(|last| last.source.is_some());
        for mut entry in entries {
            if let (Action::Publish(publish), Some(source)) = (&mut entry.step.action, &entry.source) {
                publish.module = self.name_for(source);
            }
            self.push(entry);
        }
        if let Some(draft) = last_publish.and_then(|entry| entry.try_into().ok()) {
            self.draft = draft;
        }
    }

    /// Keeps this many steps.
    pub fn truncate(&mut self, steps: usize) {
        self.timeline.truncate(steps);
        self.cursor = self.cursor.min(steps);
    }

    /// How many steps at the start the two timelines have in common.
    pub fn shared_steps(&self, other: &Self) -> usize {
        self.timeline.iter().zip(&other.timeline).take_while(|(ours, theirs)| ours == theirs).count()
    }

    fn push(&mut self, entry: Entry) {
        self.timeline.truncate(self.cursor);
        self.privacy.given_steps = self.privacy.given_steps.min(self.cursor);
        self.timeline.push(entry.into());
        self.cursor = self.timeline.len();
    }

    /// The name under which this source was published before, or else the first of `v1`, `v2`… that is free.
    fn name_for(&self, source: &Source) -> String {
        let published = self.past().iter().filter_map(|entry| match (&entry.step.action, &entry.source) {
            (Action::Publish(publish), Some(source)) => Some((&publish.module, source)),
            _ => None,
        });
        let earlier = published.clone().find(|(_, earlier)| *earlier == source).map(|(name, _)| name.clone());
        let mut names = (1..).map(|number: u32| format!("v{number}"));
        earlier.or_else(|| names.find(|name| published.clone().all(|(taken, _)| taken != name))).unwrap_or_default()
    }
}

/// The steps of a fix, each publish with its source.
pub fn entries_of(fix: &Fix, diagnosed: &Entry) -> Vec<Entry> {
    fix.steps.iter().map(|step| with_source(step.clone(), &fix.modules, diagnosed.source.as_ref())).collect()
}

fn with_source(step: Step, modules: &BTreeMap<String, Source>, otherwise: Option<&Source>) -> Entry {
    let source = match &step.action {
        Action::Publish(publish) => modules.get(&publish.module).or(otherwise).cloned(),
        _ => None,
    };
    Entry { step, source }
}
