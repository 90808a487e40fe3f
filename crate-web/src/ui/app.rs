//! The root component: it owns the model and the worker, and passes messages between them.

use super::connection::Connection;
use super::{Ui, frame};
use crate::examples;
use crate::model::{Command, Message, Model, Status};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Interval;
use gloo::utils::{document, window};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use yew::prelude::*;

const TICK_MILLISECONDS: u32 = 200;

pub struct App {
    model: Rc<Model>,
    connection: Option<Connection>,
    /// Runs while the worker is at work.
    ticker: Option<Interval>,
    _listeners: [EventListener; 2],
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link().clone();
        let shortcut = EventListenerOptions::enable_prevent_default();
        let keys = EventListener::new_with_options(&document(), "keydown", shortcut, move |event| {
            if let Some(message) = event.dyn_ref().and_then(shortcut_of).filter(|_| !is_dialog_open()) {
                event.prevent_default();
                link.send_message(message);
            }
        });
        let link = context.link().clone();
        let back_online = EventListener::new(&window(), "online", move |_| link.send_message(Message::Retry));

        let workspace = examples::all().first().map(examples::Example::workspace).unwrap_or_default();
        let model = Rc::new(Model::expecting_other_work(workspace));
        let mut app = Self { model, connection: None, ticker: None, _listeners: [keys, back_online] };
        app.drive_worker(context);
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        Rc::make_mut(&mut self.model).update(message, js_sys::Date::now());
        self.drive_worker(context);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        frame::view(&Ui { model: self.model.clone(), dispatch: context.link().callback(|message| message) })
    }
}

impl App {
    fn drive_worker(&mut self, context: &Context<Self>) {
        while let Some(command) = Rc::make_mut(&mut self.model).next_command(js_sys::Date::now()) {
            match (command, &self.connection) {
                (Command::Start, _) => {
                    let dispatch = context.link().callback(|message| message);
                    self.connection = Connection::open(self.model.first_work(), dispatch);
                }
                (Command::Send(request), Some(connection)) => connection.send(&request),
                (Command::Send(_), None) => {}
            }
        }
        match self.model.engine.status {
            Status::Working(_) => {
                let link = context.link().clone();
                self.ticker
                    .get_or_insert_with(|| Interval::new(TICK_MILLISECONDS, move || link.send_message(Message::Tick)));
            }
            Status::Down(_) => (self.connection, self.ticker) = (None, None),
            _ => self.ticker = None,
        }
    }
}

/// Behind a dialog, a publish or an undo would go unseen.
fn is_dialog_open() -> bool {
    matches!(document().query_selector("dialog[open]"), Ok(Some(_)))
}

fn shortcut_of(event: &KeyboardEvent) -> Option<Message> {
    // A field for one line keeps the browser's own undo, since most of what is typed there is not work yet.
    let is_in_field = || {
        let target = event.target_dyn_into::<web_sys::Element>();
        target.is_some_and(|it| it.matches("input:not([type=checkbox]), textarea").unwrap_or_default())
    };
    // On some keyboards a letter is typed with AltGr, which reads as Ctrl and Alt.
    match event.key().as_str() {
        _ if !(event.ctrl_key() || event.meta_key()) || event.alt_key() => None,
        "Enter" if !event.repeat() => Some(Message::Publish),
        _ if is_in_field() => None,
        // The code stands for the letter also where the layout is not Latin.
        _ => match u8::try_from(event.key_code()) {
            Ok(b'Z') if !event.shift_key() => Some(Message::Undo),
            Ok(b'Z' | b'Y') => Some(Message::Redo),
            _ => None,
        },
    }
}
