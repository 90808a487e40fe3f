//! Saves every change, and starts the page with the last work and then any link.

use super::share::ShareDialog;
use super::shelf::{self, resume};
use crate::errand::Errand;
use crate::model::{Message, Workspace};
use crate::ui::browser::{self, Linked, settled};
use crate::ui::controls::{button, icon_button};
use crate::ui::icon::Icon;
use crate::ui::task::use_task;
use crate::ui::text::{Tone, banner};
use crate::ui::{Ui, UiProps, with};
use gloo::events::EventListener;
use gloo::utils::{history, window};
use rehearsal_engine::scenario::Scenario;
use wasm_bindgen::prelude::*;
use yew::platform::spawn_local;
use yew::prelude::*;

/// What the shelf holds of the work on the page.
struct Saved {
    workspace: Workspace,
    openings: u32,
    /// The user has changed the work, so it must outlive the opening of another.
    touched: bool,
    /// The last save went well, so the next may leave out a timeline that is the same.
    whole: bool,
}

#[component]
pub fn Saving(UiProps { ui }: &UiProps) -> Html {
    let (resuming, opening) = (use_task(), use_task());
    let (refusal, downloading) = (use_state_eq(|| None), use_state(|| false));
    let saved = use_mut_ref(|| Saved { workspace: ui.workspace.clone(), openings: 0, touched: false, whole: false });

    use_effect_with(
        (),
        with!(ui, resuming, opening => move |()| {
            let follow_link = with!(ui => move || opening.run(open_link(ui.clone())));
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
        spawn_local(async move {
            let cause = settled(saving).await.err();
            saved.borrow_mut().whole = cause.is_none();
            refusal.set(cause);
        });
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
    /// Starts to save what has changed, if anything has.
    fn catch_up(&mut self, ui: &Ui) -> Option<js_sys::Promise> {
        let (old, new) = (&self.workspace, &ui.workspace);
        if self.openings != ui.arrival.openings {
            if self.touched && !ui.arrival.is_resumed {
                browser::start_new_work();
            }
            (self.openings, self.touched, self.whole) = (ui.arrival.openings, ui.arrival.is_own, false);
        } else if old == new {
            return None;
        } else {
            // The page itself clears a draft's environment once it is published.
            let is_edit = old.timeline != new.timeline || old.draft.source != new.draft.source;
            self.touched |= is_edit || new.private_values().next().is_some();
        }
        let has_timeline = self.whole && old.timeline == new.timeline;
        self.workspace = new.clone();
        Some(shelf::save(new, self.touched, has_timeline))
    }
}

async fn open_link(ui: Ui) -> Result<(), String> {
    let location = window().location();
    let linked = settled(browser::read_hash(&location.hash().unwrap_or_default())).await?;
    if linked.is_undefined() {
        return Ok(());
    }
    let linked: Linked = linked.unchecked_into();
    let read = ui.ask::<Scenario>(Errand::ReadScenario(linked.toml())).await;
    let workspace = Workspace::from(read.map_err(|cause| format!("This link's scenario cannot be read: {cause}"))?);
    ui.send(Message::Open(if linked.ends_in_draft() { workspace.with_last_step_as_draft() } else { workspace }.into()));
    // A reload should bring back the work as it is by then, and not the link again.
    history().replace_state_with_url(&JsValue::NULL, "", location.pathname().ok().as_deref()).ok();
    Ok(())
}
