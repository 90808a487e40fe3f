//! What every part of the page is given.

use crate::model::{Draft, Message, Model};
use rehearsal_engine::host::Action;
use std::ops::Deref;
use std::rc::Rc;
use yew::{Callback, MouseEvent, Properties};

/// The model as it is being drawn, and the way to change it.
#[derive(Clone)]
pub struct Ui {
    pub model: Rc<Model>,
    pub dispatch: Callback<Message>,
}

#[derive(PartialEq, Properties)]
pub struct UiProps {
    pub ui: Ui,
}

impl Ui {
    pub fn send(&self, message: Message) {
        self.dispatch.emit(message);
    }

    pub fn on_click(&self, message: Message) -> Callback<MouseEvent> {
        self.dispatch.reform(move |_| message.clone())
    }

    pub fn play_on_click(&self, action: Action) -> Callback<MouseEvent> {
        self.on_click(Message::Play(action))
    }

    pub fn revised(&self, revise: impl FnOnce(&mut Draft)) -> Draft {
        let mut draft = self.workspace.draft.clone();
        revise(&mut draft);
        draft
    }
}

impl Deref for Ui {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}

impl PartialEq for Ui {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.model, &other.model)
    }
}
