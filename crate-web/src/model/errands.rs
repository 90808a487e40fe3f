//! Errands that wait for the worker, and who waits for them.

use super::Model;
use crate::errand::{Answer, Errand};
use crate::protocol::{Question, Request};
use std::rc::Rc;

#[derive(Clone)]
pub struct Asked {
    pub errand: Rc<Errand>,
    /// Is called once, with the answer or the reason that there is none.
    pub reply: Rc<dyn Fn(Result<Rc<Answer>, String>)>,
}

impl Model {
    /// The oldest errand, if the worker is far enough for it.
    pub(super) fn next_errand(&self) -> Option<Request> {
        let errand = self.errands.front()?.errand.clone();
        let after = if errand.needs_database() { self.workspace.past().len() } else { 0 };
        (after <= self.answers.held).then_some(Request::new(after, Question::Errand(errand)))
    }

    pub(super) fn finish_errand(&mut self, answer: Result<Rc<Answer>, String>) {
        if let Some(asked) = self.errands.pop_front() {
            (asked.reply)(answer);
        }
    }
}
