//! What a change would cut off is kept as a branch.
//!
//! Go back to step 3 of 8 and call a reducer: the timeline now has four steps, and the eight are a branch. Returning to
//! that branch makes a branch of the four in its turn. Only the user deletes one.

use super::{Draft, Workspace};
use crate::protocol::Entry;
use std::rc::Rc;

/// A timeline, and what the editor held when it was left.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub timeline: Vec<Rc<Entry>>,
    pub draft: Draft,
}

impl Workspace {
    /// Whether the editor holds work that is in no step and on no branch.
    pub fn has_unkept_draft(&self) -> bool {
        self.draft != Draft::default()
            && !self.timeline.iter().any(|entry| self.draft.is_left_by(entry))
            && !self.branches.iter().any(|branch| branch.draft == self.draft)
    }

    /// Ends the timeline at the cursor.
    pub(super) fn leave_later_steps(&mut self) {
        let is_kept = || self.branches.iter().any(|branch| branch.timeline.starts_with(&self.timeline));
        if self.cursor < self.timeline.len() && !is_kept() {
            self.set_aside();
        }
        self.timeline.truncate(self.cursor);
        self.sent.take_if(|position| *position >= self.cursor);
    }

    /// Takes a draft that is not an edit of the present one.
    pub(super) fn replace_draft(&mut self, draft: Draft) {
        if draft != self.draft && self.has_unkept_draft() {
            self.set_aside();
        }
        self.revise(draft);
    }

    /// Changes places with a branch, and goes to its end.
    pub(super) fn return_to(&mut self, branch: &Branch) {
        self.delete_branch(branch);
        self.set_aside();
        Branch { timeline: self.timeline, draft: self.draft } = branch.clone();
        (self.cursor, self.sent) = (self.timeline.len(), None);
    }

    pub(super) fn delete_branch(&mut self, branch: &Branch) {
        self.branches.retain(|other| **other != *branch);
    }

    fn set_aside(&mut self) {
        let left = Branch { timeline: self.timeline.clone(), draft: self.draft.clone() };
        self.branches.retain(|older| !(left.timeline.starts_with(&older.timeline) && left.draft == older.draft));
        self.branches.push(left.into());
    }
}
