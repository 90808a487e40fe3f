//! One worker, from its start to its end.

use super::with;
use crate::model::Message;
use crate::protocol::{Reply, Request};
use crate::wire;
use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent, Worker};
use yew::Callback;

#[wasm_bindgen::prelude::wasm_bindgen(js_namespace = RehearsalPage)]
extern "C" {
    /// Starts the engine's worker, which raises `error` also if it ends without a word. See `static/worker/spawn.ts`.
    #[wasm_bindgen(catch, js_name = spawnWorker)]
    fn spawn_worker(work: &str) -> Result<Worker, js_sys::Error>;
}

/// Dropping it ends the worker, and nothing more is heard from it.
pub struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Connection {
    /// `work` tells which language to download first.
    pub fn open(work: &str, dispatch: Callback<Message>) -> Option<Self> {
        let lost = |error: &js_sys::Error| dispatch.emit(Message::WorkerLost(error.message().into()));
        let worker = spawn_worker(work).inspect_err(lost).ok()?;
        let on_message = with!(dispatch => move |event: &web_sys::Event| {
            let reply = wire::from_js(event.unchecked_ref::<MessageEvent>().data());
            let reply = reply.unwrap_or_else(|cause| Reply::Fault(format!("not a reply: {cause}")));
            dispatch.emit(Message::Reply(reply));
        });
        let on_error = move |event: &web_sys::Event| {
            // A script that cannot be fetched raises a plain event.
            let cause = event.dyn_ref().map_or_else(|| "its download failed".into(), ErrorEvent::message);
            dispatch.emit(Message::WorkerLost(cause));
        };
        let listeners =
            [EventListener::new(&worker, "message", on_message), EventListener::new(&worker, "error", on_error)];
        Some(Self { worker, _listeners: listeners })
    }

    pub fn send(&self, request: &Request) {
        self.worker.post_message(&wire::to_js(request)).expect("plain data can be posted");
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
