//! The page. Each part is a function of the model, or a component where it has state of its own.

mod app;
mod clients;
mod connection;
mod console;
mod controls;
mod data;
mod examples;
mod frame;
mod icon;
mod module;
mod report;
mod source;
mod text;
mod theme;
mod timeline;
mod verdict;

pub use app::App;

use crate::model::{Draft, Message, Model};
use rehearsal_engine::host::Action;
use std::ops::Deref;
use std::rc::Rc;
use yew::{Callback, MouseEvent, Properties};

/// The model as it is being drawn, and the way to change it.
#[derive(Clone)]
struct Ui {
    model: Rc<Model>,
    dispatch: Callback<Message>,
}

#[derive(PartialEq, Properties)]
struct UiProps {
    ui: Ui,
}

impl Ui {
    fn send(&self, message: Message) {
        self.dispatch.emit(message);
    }

    fn on_click(&self, message: Message) -> Callback<MouseEvent> {
        self.dispatch.reform(move |_| message.clone())
    }

    fn play_on_click(&self, action: Action) -> Callback<MouseEvent> {
        self.on_click(Message::Play(action))
    }

    fn revised(&self, revise: impl FnOnce(&mut Draft)) -> Draft {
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

/// Gives a closure its own clones of some variables: `with!(a, b => move |event| ..)`.
macro_rules! with {
    ($($name:ident),+ => $closure:expr) => {{
        $(let $name = $name.clone();)+
        $closure
    }};
}
use with;
