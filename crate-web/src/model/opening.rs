//! Other work takes the place of the present work, with its own changes to undo.

use super::saved::Ledger;
use super::{Changes, Message, Model, Notice, Pane, Subject, Tab, Workspace};
use crate::errand::Errand;
use std::collections::BTreeSet;
use std::rc::Rc;

/// All that a reload or a backup brings back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    pub workspace: Workspace,
    pub changes: Changes,
    pub(super) hidden: BTreeSet<String>,
}

/// The private values that come with a scenario start hidden.
impl From<Workspace> for Work {
    fn from(workspace: Workspace) -> Self {
        let hidden = workspace.private_values().map(|(key, _)| key.clone()).collect();
        Self { workspace, changes: Changes::default(), hidden }
    }
}

/// How the work came onto the page, which decides where it is saved.
#[derive(Default)]
pub struct Arrival {
    /// It came with changes that the user had made.
    pub is_own: bool,
    /// Its name on the shelf and what is stored there, if it was taken from the shelf.
    pub shelved: Option<(String, Ledger)>,
}

impl Model {
    /// It plays nothing before [`Message::Settle`], so a link in one language fetches nothing of an example's in the other.
    pub fn expecting_other_work(workspace: Workspace) -> Self {
        Self { expects_other_work: true, ..Self::new(workspace) }
    }

    /// A browser's storage may never answer, so the user's own change ends the wait too.
    pub(super) fn is_settled(&self) -> bool {
        !self.expects_other_work || self.is_own()
    }

    /// The scenario that a new worker is to read, or else the name of the file that the draft starts at.
    pub fn first_work(&self) -> &str {
        match self.errands.front().map(|asked| &*asked.errand) {
            Some(Errand::ReadScenario(text)) => text,
            _ => self.workspace.draft.source.root(),
        }
    }

    pub fn work(&self) -> Work {
        Work { workspace: self.workspace.clone(), changes: self.changes.clone(), hidden: self.hidden.clone() }
    }

    /// Whether the user has changed the work, so that it must outlive the opening of another.
    pub fn is_own(&self) -> bool {
        self.arrival.is_own || !self.changes.is_empty()
    }

    pub(super) fn open(&mut self, Work { workspace, changes, hidden }: Work, arrival: Rc<Arrival>) {
        let is_resumed = arrival.shelved.is_some();
        // The way back does not go by the shelf, which may be full or forbidden.
        self.notice = (self.is_own() && !is_resumed).then(|| {
            let back = Message::Resume(self.work().into(), Arrival { is_own: true, shelved: None }.into());
            Notice { text: "Your earlier work is kept, under Open.".into(), offer: Some(("Go back", back)) }
        });
        self.unsaved = if is_resumed { Default::default() } else { workspace.pulled() };
        self.edit(|present| *present = workspace);
        self.hide(hidden);
        (self.changes, self.arrival, self.last_keystroke) = (changes, arrival, None);
        self.answers.forget_other_work();

        let missing = self.workspace.left_out();
        if !missing.is_empty() && !is_resumed {
            let text = format!("Whoever shared this left out {}, so steps may end otherwise here.", missing.join(", "));
            self.notice = Some(Notice { text, offer: self.notice.take().and_then(|notice| notice.offer) });
        }

        let ends_in_publish = self.workspace.past().last().is_some_and(|entry| entry.source.is_some());
        if ends_in_publish && !self.workspace.has_draft() {
            self.screen.show_report(Subject::LastStep);
        } else {
            (self.screen.tab, self.screen.subject) = (Tab::Publish, Subject::Forecast);
        }
        if is_resumed {
            self.screen.pane = Pane::Source;
        }
    }
}
