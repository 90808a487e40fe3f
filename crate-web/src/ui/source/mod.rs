//! The next publish: its files, environment and options.

mod annotations;
mod codemirror;
mod editor;
mod environment;
mod options;

pub use codemirror::{DiffLine, LineKind, diff_lines};

use super::controls::{TabButton, button, complaint, focus_in, icon_button, input, on_submit, tabs};
use super::icon::Icon;
use super::text::Tone;
use super::{Ui, UiProps, with};
use crate::model::Message;
use editor::Editor;
use environment::Environment;
use rehearsal_engine::program::Source;
use yew::prelude::*;

#[component]
pub fn SourcePane(UiProps { ui }: &UiProps) -> Html {
    let comparing = use_state(|| false);
    let adding = use_state(|| false);
    let file = &ui.screen.file;
    let published = ui.published_source();
    let original = published.filter(|_| *comparing).map(|source| source.file(file).cloned().unwrap_or_default());
    let compare = with!(comparing => move |_| comparing.set(!*comparing));
    let remove =
        Message::Replace(ui.revised(|draft| drop(draft.source.files.remove(file))), format!("Removed {file}."));
    html! {
        <section class="source" aria-label="Source">
            <div class="toolbar">
                {file_tabs(ui)}
                {icon_button(Icon::Plus, "Add a file", with!(adding => move |_| adding.set(true)).into())}
                <span class="grow" />
                if file != Source::ROOT {
                    {icon_button(Icon::Trash, &format!("Remove {file}"), ui.on_click(remove))}
                }
                if published.is_some() {
                    <button class="button quiet" aria-pressed={comparing.to_string()} onclick={compare}
                        title="Compare with the published module">{Icon::Diff.view()}{"Changes"}</button>
                }
            </div>
            if *adding {
                <NewFile ui={ui.clone()} on_done={with!(adding => move |()| adding.set(false))} />
            }
            <Editor ui={ui.clone()} {original} />
            <Environment ui={ui.clone()} />
            {options::view(ui)}
        </section>
    }
}

fn file_tabs(ui: &Ui) -> Html {
    let marks = annotations::marks(ui);
    let source = &ui.workspace.draft.source;
    let others =
        source.files.keys().map(String::as_str).filter(|file| ![Source::ROOT, Source::MANIFEST].contains(file));
    let files = [Source::ROOT].into_iter().chain(others).chain([Source::MANIFEST]);
    let tab = |file: &str| TabButton {
        label: html! {
            <>
                {file}
                if marks.iter().any(|mark| mark.file == file && mark.is_error()) {
                    <span class={classes!("dot", Tone::Bad)} role="img" aria-label="has an error" />
                }
            </>
        },
        selected: file == ui.screen.file,
        onclick: ui.on_click(Message::ShowFile(file.into())),
    };
    tabs("Files", files.filter(|file| source.file(file).is_some()).map(tab))
}

#[derive(PartialEq, Properties)]
struct NewFileProps {
    ui: Ui,
    on_done: Callback<()>,
}

#[component]
fn NewFile(NewFileProps { ui, on_done }: &NewFileProps) -> Html {
    let form = use_node_ref();
    let path = use_state(String::new);
    let refusal = use_state(|| None);
    use_effect_with((), with!(form => move |()| focus_in(&form, "input")));
    let onsubmit = on_submit(with!(ui, on_done, path, refusal => move || {
        let mut draft = ui.workspace.draft.clone();
        match draft.add_file(&path) {
            Ok(file) => {
                ui.send(Message::Revise(draft));
                ui.send(Message::ShowLine { file, line: 1 });
                on_done.emit(());
            }
            Err(cause) => refusal.set(Some(cause)),
        }
    }));
    let onkeydown = on_done.filter_reform(|event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    html! {
        <form class="new-file stack" ref={form} {onsubmit} onkeydown={move |event| { onkeydown.emit(event); }}>
            <div class="row">
                <div class="grow">{input("Path of the new file", "views.rs, or Cargo.toml", &path)}</div>
                <button class="button">{"Add"}</button>
                {button("Cancel", on_done.reform(drop))}
            </div>
            {complaint(refusal.as_deref())}
        </form>
    }
}
