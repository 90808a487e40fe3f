//! A workspace as a scenario for someone else, and back.

use super::{Draft, Work, Workspace};
use rehearsal_engine::host::Action;
use rehearsal_engine::privacy::{left_out, shareable};
use rehearsal_engine::scenario::{Marks, Scenario};

impl Work {
    /// A scenario from a link or a file. If it `ends_in_draft`, its last publish has not been made.
    ///
    /// The values that its sender marked start hidden. Any others are private too, but are shown.
    pub fn received(scenario: Scenario, ends_in_draft: bool) -> Self {
        let mut work = Self::from(Workspace::from(scenario));
        let workspace = &mut work.workspace;
        if let Some(draft) = workspace.timeline.last().filter(|_| ends_in_draft).and_then(|last| Draft::of(last)) {
            workspace.timeline.pop();
            (workspace.draft, workspace.cursor, workspace.sent) = (draft, workspace.timeline.len(), None);
        }
        workspace.mark_received();
        work
    }
}

impl Workspace {
    /// All that [`scenario`](Self::scenario) leaves out, unless there is consent.
    pub fn private(&self) -> Marks {
        let mut marks = Marks::default();
        self.with_draft_published().past().iter().for_each(|entry| marks.absorb(&entry.step.private));
        marks
    }

    /// The steps up to the cursor and then any draft, less the private data that `consent` does not name.
    pub fn scenario(&self, consent: &Marks) -> Scenario {
        let mut scenario = Scenario { title: self.title.clone(), ..Scenario::default() };
        for entry in self.with_draft_published().past() {
            if let (Action::Publish(publish), Some(source)) = (&entry.step.action, &entry.source) {
                scenario.modules.insert(publish.module.clone(), source.clone().into());
            }
            scenario.steps.push(entry.step.clone());
        }
        shareable(&scenario, consent)
    }

    /// What the sender of this work kept back, such as "rows of `player`".
    pub(super) fn left_out(&self) -> Vec<String> {
        left_out(self.with_draft_published().timeline.iter().map(|entry| &entry.step))
    }

    fn with_draft_published(&self) -> Self {
        let mut whole = self.clone();
        if self.has_draft() {
            whole.publish();
        }
        whole
    }
}
