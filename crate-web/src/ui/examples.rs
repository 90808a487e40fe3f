//! The welcome, and the list of examples with its search.

use super::browser::fetch_binary;
use super::controls::{icon_button, typed};
use super::icon::Icon;
use super::text::{empty, hint, section};
use super::{Ui, UiProps, with};
use crate::examples::{self, Example};
use crate::model::{Draft, Message, Workspace};
use rehearsal_engine::program::{Artifact, Source};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlDialogElement;
use yew::prelude::*;

pub fn welcome(ui: &Ui) -> Html {
    let examples = examples::all();
    let featured = examples.iter().filter(|example| example.featured).map(|example| item(ui, example, "card"));
    html! {
        <div class="welcome stack loose">
            <div class="stack">
                <h2>{"Try a publish before you make it"}</h2>
                <p>{"Edit a SpacetimeDB module, and see what the server will say, why, and what makes it pass. It all runs in your browser."}</p>
            </div>
            {section("Watch one roll back", html! { <ul class="stack">{for featured}</ul> })}
            <p class="hint">{"Or "}<button class="link" onclick={start_empty(ui, Source::ROOT)}>{"start empty"}</button>{" and paste your own module, or "}
                <button class="link" onclick={start_empty(ui, Source::SCRIPT_ROOT)}>{"start in TypeScript"}</button>{"."}</p>
        </div>
    }
}

#[component]
pub fn ExamplesButton(UiProps { ui }: &UiProps) -> Html {
    let dialog = use_node_ref();
    let query = use_state(String::new);
    let open = with!(dialog => move |_| drop(dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal())));
    // A click on any button in the dialog, or on the backdrop, has done the dialog's work.
    let close = |event: MouseEvent| {
        let target = event.target_unchecked_into::<web_sys::Element>();
        if target.matches("dialog, button, button *").unwrap_or_default()
            && let Ok(Some(dialog)) = target.closest("dialog")
        {
            wasm_bindgen::JsCast::unchecked_into::<HtmlDialogElement>(dialog).close();
        }
    };
    let oninput = with!(query => move |event: InputEvent| query.set(typed(&event)));
    let examples = examples::all();
    let found = examples::search(&examples, &query);
    html! {
        <>
            <button class="button quiet" aria-haspopup="dialog" onclick={open}>{Icon::Book.view()}{"Examples"}</button>
            <dialog aria-label="Examples" ref={dialog} onclick={close}>
                <div class="dialog-body stack">
                    <div class="row">
                        <input class="grow" aria-label="Search the examples" placeholder="Search, or paste a server error"
                            value={(*query).clone()} {oninput} />
                        {icon_button(Icon::Close, "Close", Callback::noop())}
                    </div>
                    if found.is_empty() {
                        {empty("No example matches that.")}
                    } else {
                        <ul>{for found.into_iter().map(|example| item(ui, example, ""))}</ul>
                    }
                    <div class="row">
                        <button class="button" onclick={start_empty(ui, Source::ROOT)}>{"Start empty"}</button>
                        <button class="button" onclick={start_empty(ui, Source::SCRIPT_ROOT)}>{"Start in TypeScript"}</button>
                        {hint("No database yet: paste your module and publish it.")}
                    </div>
                </div>
            </dialog>
        </>
    }
}

fn item(ui: &Ui, example: &Example, class: &'static str) -> Html {
    let (ui, name) = (ui.clone(), example.name.clone());
    html! {
        <li>
            <button class={classes!("example", class)} onclick={move |_| spawn_local(open(ui.clone(), name.clone()))}>
                <span class="grow">
                    <strong>{&example.scenario.title}</strong>
                    <small>{&example.lesson}</small>
                    if let Some(message) = &example.message { <samp>{message}</samp> }
                </span>
                {Icon::Arrow.view()}
            </button>
        </li>
    }
}

/// An example's binaries are fetched only now. One that cannot be is left without its bytes, which its publish says.
async fn open(ui: Ui, name: String) {
    let Some(mut example) = examples::all().iter().find(|example| example.name == name).cloned() else { return };
    for (module, file) in example.binaries() {
        let text = JsFuture::from(fetch_binary(&file)).await.ok().and_then(|text| text.as_string());
        example
            .scenario
            .modules
            .insert(module, Artifact::Source(Source::from_iter([(file, text.unwrap_or_default())])));
    }
    ui.send(Message::Open(example.workspace().into()));
}

fn start_empty(ui: &Ui, root: &str) -> Callback<MouseEvent> {
    let mut draft = Draft::default();
    draft.source = Source::from_iter([(root, "")]);
    ui.on_click(Message::Open(Workspace { title: "Untitled".into(), draft, ..Workspace::default() }.into()))
}
