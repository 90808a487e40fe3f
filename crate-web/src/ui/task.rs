//! Work that a component waits for.

use super::Ui;
use super::controls::{button, complaint};
use super::icon::Icon;
use crate::errand::{Answer, Ask, Errand};
use crate::model::{Asked, Message};
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use yew::platform::pinned::oneshot;
use yew::platform::spawn_local;
use yew::prelude::*;

impl Ui {
    /// The errand is sent at once, so that it keeps its place among the user's other actions.
    ///
    /// Fails if the engine refuses the errand, or is stopped before it has an answer.
    pub(super) fn ask<Question: Ask>(
        &self,
        question: Question,
    ) -> impl Future<Output = Result<Question::Answer, String>> + use<Question> {
        let answer = self.run_errand(question.into());
        async { Ok(Question::take(answer.await?).expect("the worker answers errands in turn")) }
    }

    /// Apart from `ask`, so that the download holds it once and not for each kind of errand.
    fn run_errand(&self, errand: Errand) -> impl Future<Output = Result<Answer, String>> + use<> {
        let (sender, receiver) = oneshot::channel();
        let sender = Cell::new(Some(sender));
        let reply = Rc::new(move |answer| drop(sender.take().map(|sender| sender.send(answer))));
        self.send(Message::Ask(Asked { errand: errand.into(), reply }));
        async { receiver.await.map_err(|cause| cause.to_string())?.map(Rc::unwrap_or_clone) }
    }
}

enum State<T> {
    Idle,
    Running,
    Ended(Result<T, String>),
}

/// The latest of some runs. An earlier one that ends later is dropped.
pub struct Task<T> {
    state: UseStateHandle<State<T>>,
    runs: Rc<RefCell<u32>>,
}

#[hook]
pub fn use_task<T: 'static>() -> Task<T> {
    Task { state: use_state(|| State::Idle), runs: use_mut_ref(|| 0) }
}

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), runs: self.runs.clone() }
    }
}

impl<T: 'static> Task<T> {
    pub fn run(&self, work: impl Future<Output = Result<T, String>> + 'static) {
        self.run_boxed(Box::pin(work));
    }

    /// Apart from `run`, so that the download holds it once for each result and not for each caller.
    fn run_boxed(&self, work: Pin<Box<dyn Future<Output = Result<T, String>>>>) {
        self.clear();
        self.state.set(State::Running);
        let (task, run) = (self.clone(), *self.runs.borrow());
        spawn_local(async move {
            let result = work.await;
            if *task.runs.borrow() == run {
                task.state.set(State::Ended(result));
            }
        });
    }

    pub fn clear(&self) {
        *self.runs.borrow_mut() += 1;
        self.state.set(State::Idle);
    }

    pub fn value(&self) -> Option<&T> {
        if let State::Ended(result) = &*self.state { result.as_ref().ok() } else { None }
    }

    pub fn error(&self) -> Option<&str> {
        if let State::Ended(Err(cause)) = &*self.state { Some(cause) } else { None }
    }

    pub fn is_idle(&self) -> bool {
        matches!(*self.state, State::Idle)
    }

    pub fn is_running(&self) -> bool {
        matches!(*self.state, State::Running)
    }

    /// Says that the task is running, with the way to stop the engine, or why it failed.
    pub fn status(&self, ui: &Ui, doing: &str) -> Html {
        if self.is_running() { running(ui, doing) } else { complaint(self.error()) }
    }
}

fn running(ui: &Ui, doing: &str) -> Html {
    html! {
        <div class="row muted" role="status">
            {Icon::Spinner.view()}{doing}
            if ui.can_stop() { {button("Stop", ui.on_click(Message::Stop))} }
        </div>
    }
}
