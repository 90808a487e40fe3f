//! The user's work at one moment: a timeline, the next publish, and the branches that were left behind.

use super::{Branch, Draft};
use crate::protocol::Entry;
use rehearsal_engine::explain::Fix;
use rehearsal_engine::host::Action;
use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::program::{Artifact, Source};
use rehearsal_engine::scenario::{Scenario, Step};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A clone shares its steps and the texts of its files, so it is cheap to keep one for each change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workspace {
    pub title: String,
    pub timeline: Vec<Rc<Entry>>,
    /// How many steps lead to the database that is shown. The next step leaves any later ones on a branch.
    pub cursor: usize,
    pub draft: Draft,
    /// The newest is last.
    pub branches: Vec<Rc<Branch>>,
    /// The position of the publish that was made from the draft, until its result is known.
    pub sent: Option<usize>,
}

/// The scenario played to its end, with its last publish in the editor.
impl From<Scenario> for Workspace {
    fn from(Scenario { title, steps, modules, .. }: Scenario) -> Self {
        let modules = modules.iter().map(|(name, it)| (name.clone(), it.to_files())).collect();
        let timeline: Vec<_> = steps.into_iter().map(|step| Rc::new(with_source(step, &modules))).collect();
        let sent = timeline.iter().rposition(|entry| entry.source.is_some());
        let draft = sent.and_then(|position| Draft::of(&timeline[position])).unwrap_or_default().after_sending();
        Self { title, cursor: timeline.len(), timeline, draft, branches: Vec::new(), sent }
    }
}

impl Workspace {
    /// A database that runs this module.
    pub fn deployed(title: String, source: Source) -> Self {
        Self::deployed_by(title, Draft { source, ..Draft::default() })
    }

    /// A database that this publish has made. Its environment values are private.
    pub fn deployed_by(title: String, mut draft: Draft) -> Self {
        draft.private.keys.extend(draft.publish.env.keys().cloned());
        let mut workspace = Self { title, draft, ..Self::default() };
        workspace.publish();
        workspace
    }

    /// A copy of a real database, with its own module in the editor if that can be run.
    pub fn adopting(snapshot: Snapshot) -> Self {
        let runs = |artifact: &Artifact| !matches!(artifact, Artifact::Description(_));
        let source = Some(snapshot.artifact()).filter(runs).map_or("".into(), |it| it.to_files());
        let mut workspace =
            Self { title: snapshot.name.clone(), draft: Draft { source, ..Draft::default() }, ..Self::default() };
        workspace.play(Action::Adopt(snapshot.into()).into());
        workspace
    }

    /// The steps up to the cursor.
    pub fn past(&self) -> &[Rc<Entry>] {
        self.timeline.get(..self.cursor).unwrap_or(&self.timeline)
    }

    /// Whether the editor holds something other than the last publish before the cursor.
    pub fn has_draft(&self) -> bool {
        let last = self.past().iter().rfind(|entry| entry.source.is_some());
        last.is_none_or(|published| !self.draft.is_left_by(published))
    }

    pub(super) fn publish(&mut self) {
        self.draft.publish.module = self.name_for(&self.draft.source);
        self.push(self.draft.clone().into());
        self.draft = self.draft.clone().after_sending();
        self.sent = Some(self.cursor - 1);
    }

    /// Plays any step but a publish.
    pub(super) fn play(&mut self, step: Step) {
        self.push(Entry { step, source: None });
    }

    /// Plays the steps of a fix for `diagnosed`. If the last is a publish, it is left in the editor for the user to make.
    ///
    /// With `takes_its_place`, `diagnosed` is the step before the cursor, and the fix is played instead of it.
    pub(super) fn apply(&mut self, fix: &Fix, diagnosed: &Entry, takes_its_place: bool) {
        let mut entries = entries_of(fix, diagnosed);
        let last_publish = entries.iter().rev().find_map(Draft::of);
        let is_left_to_the_user = entries.pop_if(|last| last.source.is_some()).is_some();
        // A fix for a call may publish edited source on its way. The editor follows, unless it holds newer work.
        match last_publish {
            Some(draft) if is_left_to_the_user && self.draft.is_left_by(diagnosed) => self.revise(draft),
            Some(draft) if is_left_to_the_user => self.replace_draft(draft),
            Some(draft) if !self.has_draft() => self.revise(draft.settled()),
            _ => {}
        }
        if takes_its_place {
            self.cursor -= 1;
        }
        for mut entry in entries {
            if let (Action::Publish(publish), Some(source)) = (&mut entry.step.action, &entry.source) {
                let (is_stage, name) = (fix.plan.is_some(), &publish.module);
                if !is_stage || self.published().any(|(taken, _)| taken == name) {
                    publish.module = self.name_for(source);
                }
            }
            self.push(entry);
        }
    }

    /// Takes an edited draft.
    pub(super) fn revise(&mut self, draft: Draft) {
        self.sent.take_if(|_| draft.publish != self.draft.publish);
        self.draft = draft;
    }

    /// Takes the result of the publish that was made from the draft. One that failed keeps its options for the next try.
    pub(super) fn learn_result(&mut self, passed: bool) {
        if self.sent.take().is_some() && passed {
            self.draft = self.draft.clone().settled();
        }
    }

    /// Takes one step out, and puts the cursor after the rest.
    pub(super) fn skip(&mut self, position: usize) {
        let Some(rest) = self.timeline.get(position + 1..).map(<[_]>::to_vec) else { return };
        self.cursor = position;
        self.leave_later_steps();
        self.timeline.extend(rest);
        self.cursor = self.timeline.len();
    }

    /// Gives the publish before the cursor the draft's source, and puts the cursor after the steps that follow it.
    ///
    /// The editor then holds the last version again, since the edit was one of an earlier stage.
    pub(super) fn amend(&mut self) {
        let Some(mut amended) = self.past().last().and_then(|entry| Draft::of(entry)) else { return };
        let rest = self.timeline[self.cursor..].to_vec();
        self.cursor -= 1;
        self.leave_later_steps();
        amended.source = self.draft.source.clone();
        let name = &amended.publish.module;
        let mut others = self.timeline.iter().chain(&rest).filter_map(|entry| entry.step.action.as_publish());
        if others.any(|other| other.module == *name) {
            amended.publish.module = format!("{name}_step{}", self.cursor + 1);
        }
        self.push(amended.into());
        self.timeline.extend(rest);
        self.cursor = self.timeline.len();
        if let Some(last) = self.timeline.iter().rev().find_map(|entry| Draft::of(entry)) {
            self.revise(last.settled());
        }
    }

    /// How many steps at its start the timeline has in common with another.
    pub fn shared_steps(&self, other: &[Rc<Entry>]) -> usize {
        self.timeline.iter().zip(other).take_while(|(ours, theirs)| ours == theirs).count()
    }

    fn push(&mut self, entry: Entry) {
        self.leave_later_steps();
        self.timeline.push(entry.into());
        self.cursor = self.timeline.len();
    }

    /// The name under which this source was published before, or else the first of `v1`, `v2`… that is free.
    fn name_for(&self, source: &Source) -> String {
        let earlier = self.published().find(|(_, earlier)| *earlier == source).map(|(name, _)| name.clone());
        let mut names = (1..).map(|number: u32| format!("v{number}"));
        earlier.or_else(|| names.find(|name| self.published().all(|(taken, _)| taken != name))).unwrap_or_default()
    }

    fn published(&self) -> impl Iterator<Item = (&String, &Source)> {
        self.past().iter().filter_map(|entry| Some((&entry.step.action.as_publish()?.module, entry.source.as_ref()?)))
    }
}

/// The steps of a fix, each publish with its source.
pub fn entries_of(fix: &Fix, diagnosed: &Entry) -> Vec<Entry> {
    let entry = |(step, module): (&Step, Option<(_, &Source)>)| {
        let unchanged = diagnosed.source.as_ref().filter(|_| matches!(step.action, Action::Publish(_)));
        Entry { step: step.clone(), source: module.map(|(_, edited)| edited).or(unchanged).cloned() }
    };
    fix.to_apply().map(entry).collect()
}

fn with_source(step: Step, modules: &BTreeMap<String, Source>) -> Entry {
    let source = match &step.action {
        Action::Publish(publish) => modules.get(&publish.module).cloned(),
        _ => None,
    };
    Entry { step, source }
}
