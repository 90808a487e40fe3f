//! Saves every change, and starts the page with the last work and then any link.

use super::share::ShareDialog;
use super::shelf::resume;
use crate::errand::ReadScenario;
use crate::model::saved::{Ledger, Update};
use crate::model::{Arrival, Message, Work, Workspace};
use crate::ui::browser::{self, Linked, settled};
use crate::ui::controls::{button, icon_button};
use crate::ui::icon::Icon;
use crate::ui::task::use_task;
use crate::ui::text::{Tone, banner};
use crate::ui::{Ui, UiProps, with};
use gloo::events::EventListener;
use gloo::utils::{history, window};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use yew::platform::spawn_local;
use yew::prelude::*;

/// What the shelf holds of the work on the page.
struct Saved {
    arrival: Rc<Arrival>,
    ledger: Ledger,
    revision: u32,
    workspace: Workspace,
}

#[component]
pub fn Saving(UiProps { ui }: &UiProps) -> Html {
    let (resuming, opening) = (use_task(), use_task());
    let (refusal, downloading) = (use_state_eq(|| None), use_state(|| false));
    let saved = use_mut_ref(|| Saved::of(ui, Ledger::default()));

    use_effect_with(
        (),
        with!(ui, resuming, opening => move |()| {
            let follow_link = with!(ui => move || opening.run(with!(ui => async move {
                let opened = open_link(ui.clone()).await;
                ui.send(Message::Settle);
                opened
            })));
            resuming.run(with!(follow_link => async move {
                // Storage that cannot be read is told of when there is something to save.
                let last = settled(browser::last_work()).await.ok().and_then(|id| id.as_string());
                let resumed = if let Some(id) = last { resume(&ui, &id).await } else { Ok(()) };
                follow_link();
                resumed
            }));
            let listener = EventListener::new(&window(), "hashchange", move |_| follow_link());
            || drop(listener)
        }),
    );

    use_effect(with!(ui, saved, refusal => move || {
        let Some(saving) = saved.borrow_mut().catch_up(&ui) else { return };
        spawn_local(async move { refusal.set(settled(saving).await.err()) });
    }));

    let failures = [&resuming, &opening].map(|task| {
        let dismiss = icon_button(Icon::Close, "Dismiss", with!(task => move |_| task.clear()).into());
        task.error().map(|cause| banner(Tone::Bad, cause, dismiss))
    });
    let download = button("Download it", with!(downloading => move |_| downloading.set(true)).into());
    html! {
        <>
            {for failures.into_iter().flatten()}
            if opening.is_running() && !window().location().hash().unwrap_or_default().is_empty() {
                <div class="alert plain">{opening.status(ui, "Opening the link…")}</div>
            }
            if let Some(cause) = &*refusal {
                {banner(Tone::Warn, &format!("Your work is not being saved: the browser's storage is full or forbidden. {cause}"), download)}
            }
            if *downloading { <ShareDialog ui={ui.clone()} on_close={move |()| downloading.set(false)} /> }
        </>
    }
}

impl Saved {
    fn of(ui: &Ui, ledger: Ledger) -> Self {
        Self { arrival: ui.arrival.clone(), ledger, revision: ui.revision, workspace: ui.workspace.clone() }
    }

    /// Starts to save what has changed, if anything has.
    fn catch_up(&mut self, ui: &Ui) -> Option<js_sys::Promise> {
        let mut is_news = self.revision != ui.revision;
        if !Rc::ptr_eq(&self.arrival, &ui.arrival) {
            let (id, ledger) = ui.arrival.shelved.clone().unzip();
            let goes_on = browser::work_on(id.as_deref());
            *self = Self::of(ui, ledger.filter(|_| goes_on).unwrap_or_default());
            is_news |= id.is_none();
        }
        // A click on the timeline is saved too, unless another tab has this work: then saving would make a copy of it.
        let has_moved = self.workspace != ui.workspace && browser::present_work().is_some();
        if !is_news && !has_moved {
            return None;
        }
        (self.revision, self.workspace) = (ui.revision, ui.workspace.clone());
        self.ledger.withhold(&ui.unsaved);
        let Update { head, new, gone } = self.ledger.update(&ui.work());
        let (numbers, parts): (Vec<_>, _) = new.into_iter().unzip();
        Some(browser::save_work(&ui.workspace.title, !ui.is_own(), is_news, &head, [numbers, gone].concat(), parts))
    }
}

async fn open_link(ui: Ui) -> Result<(), String> {
    let location = window().location();
    let linked = settled(browser::read_hash(&location.hash().unwrap_or_default())).await?;
    if linked.is_undefined() {
        return Ok(());
    }
    let linked: Linked = linked.unchecked_into();
    let read = ui.ask(ReadScenario(linked.toml())).await;
    let scenario = read.map_err(|cause| format!("This link's scenario cannot be read: {cause}"))?;
    ui.send(Message::Resume(Work::received(scenario, linked.ends_in_draft()).into(), Rc::default()));
    // A reload should bring back the work as it is by then, and not the link again.
    history().replace_state_with_url(&JsValue::NULL, "", location.pathname().ok().as_deref()).ok();
    Ok(())
}
