//! The engine's side of the [protocol](crate::protocol).

mod account;
mod beside;
mod comparison;
mod errands;
mod files;
mod plan;
mod rows;
mod script;
mod script_check;
mod service;
mod slips;

pub use service::Service;

use crate::protocol::Reply;
use crate::wire;
use gloo::events::EventListener;
use std::cell::Cell;
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

const MILLISECONDS_BETWEEN_PROGRESS: f64 = 100.0;

/// Answers the messages that are posted to this worker, for as long as it lives.
pub fn serve() {
    // A panic otherwise reaches the page as `RuntimeError: unreachable`, without its text.
    std::panic::set_hook(Box::new(|panic| post(&Reply::Fault(panic.to_string()))));

    let last_progress = Cell::new(0.0);
    let mut service = Service::new(move |reply| {
        let now = js_sys::Date::now();
        if !matches!(reply, Reply::Progress(_)) || now - last_progress.get() >= MILLISECONDS_BETWEEN_PROGRESS {
            last_progress.set(now);
            post(&reply);
        }
    });
    EventListener::new(&scope(), "message", move |event| {
        post(&match wire::from_js(event.unchecked_ref::<MessageEvent>().data()) {
            Ok(request) => service.answer(request),
            Err(cause) => Reply::Fault(format!("not a request: {cause}")),
        });
    })
    .forget();
    post(&Reply::Ready);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(reply: &Reply) {
    scope().post_message(&wire::to_js(reply)).expect("plain data can be posted");
}
