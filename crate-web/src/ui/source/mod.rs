//! The next publish: its files, environment and options.

mod annotations;
mod binary;
mod codemirror;
mod editor;
mod environment;
mod files;
mod options;

pub use codemirror::{DiffLine, LineKind, diff_lines};

use super::controls::{TabButton, icon_button, tabs};
use super::icon::Icon;
use super::text::Tone;
use super::{Ui, UiProps, with};
use crate::model::Message;
use editor::Editor;
use environment::Environment;
use files::{FileName, Naming, removed_files};
use rehearsal_engine::program::Source;
use yew::prelude::*;

#[component]
pub fn SourcePane(UiProps { ui }: &UiProps) -> Html {
    let comparing = use_state(|| false);
    let naming = use_state(|| None);
    let name = |what: Naming| Callback::from(with!(naming => move |_| naming.set(Some(what.clone()))));
    if let Some((name, text)) = ui.workspace.draft.source.binary_file() {
        return html! {
            <section class="source" aria-label="Source">
                {binary::view(ui, name, text)}
                <Environment ui={ui.clone()} />
                {options::view(ui)}
            </section>
        };
    }
    let file = &ui.screen.file;
    let published = ui.published_source().filter(|source| source.binary_file().is_none());
    let original = published.filter(|_| *comparing).map(|source| source.file(file).cloned().unwrap_or_default());
    let compare = with!(comparing => move |_| comparing.set(!*comparing));
    let remove =
        Message::Replace(ui.revised(|draft| drop(draft.source.files.remove(file))), format!("Removed {file}."));
    html! {
        <section class="source" aria-label="Source">
            <div class="toolbar">
                {file_tabs(ui)}
                {icon_button(Icon::Plus, "Add a file", name(Naming::NewFile))}
                <span class="grow" />
                if file != ui.workspace.draft.source.root() {
                    {icon_button(Icon::Pencil, &format!("Rename {file}"), name(Naming::File(file.clone())))}
                    {icon_button(Icon::Trash, &format!("Remove {file}"), ui.on_click(remove))}
                }
                if published.is_some() {
                    <button class="button quiet" aria-pressed={comparing.to_string()} onclick={compare}
                        title="Compare with the published module">{Icon::Diff.view()}{"Changes"}</button>
                }
            </div>
            if let Some(what) = &*naming {
                <FileName ui={ui.clone()} what={what.clone()} on_done={with!(naming => move |()| naming.set(None))} />
            }
            <div class="removed-files">{for published.filter(|_| *comparing).map(|published| removed_files(ui, published))}</div>
            <Editor ui={ui.clone()} {original} />
            <Environment ui={ui.clone()} />
            {options::view(ui)}
        </section>
    }
}

fn file_tabs(ui: &Ui) -> Html {
    let marks = annotations::marks(ui);
    let source = &ui.workspace.draft.source;
    let is_other = |file: &&str| ![source.root(), Source::MANIFEST].contains(file) && !file.contains("node_modules/");
    let others = source.files.keys().map(String::as_str).filter(is_other);
    // A path crate's files start with `../`, and would sort before the module's own.
    let (outside, own): (Vec<_>, Vec<_>) = others.partition(|file| file.starts_with("../"));
    let files = [source.root()].into_iter().chain(own).chain([Source::MANIFEST]).chain(outside);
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
