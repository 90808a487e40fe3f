//! Errands that wait for the worker, and who waits for them.

use super::{Message, Model};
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
        if let Ok(Answer::MakeStep(Some(step))) = answer.as_deref() {
            self.play(step.action.clone());
        }
        if let Some(asked) = self.errands.pop_front() {
            (asked.reply)(answer);
        }
    }

    /// Whether the user has typed a step that the worker has yet to read.
    pub(super) fn awaits_step(&self) -> bool {
        self.errands.iter().any(|asked| matches!(*asked.errand, Errand::MakeStep(_)))
    }

    /// Holds back what must come after such a step, and gives anything else back.
    ///
    /// A click on Publish ends the edit of a cell, and the publish has to meet the edited row.
    pub(super) fn in_turn(&mut self, message: Message) -> Option<Message> {
        let moves_on = matches!(message, Message::Play(_) | Message::Publish | Message::Visit(_) | Message::Undo);
        if !(moves_on && self.awaits_step()) {
            return Some(message);
        }
        self.held_back.push(message);
        None
    }

    pub(super) fn go_on(&mut self, now: f64) {
        if !self.awaits_step() {
            std::mem::take(&mut self.held_back).into_iter().for_each(|message| self.update(message, now));
        }
    }
}
