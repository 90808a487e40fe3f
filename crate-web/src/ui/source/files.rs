//! Adding and renaming files, and showing those that have been removed.

use crate::model::Message;
use crate::ui::controls::{button, complaint, focus_in, input, on_submit};
use crate::ui::text::disclosure;
use crate::ui::{Ui, with};
use crate::wording::count;
use rehearsal_engine::program::Source;
use std::rc::Rc;
use yew::prelude::*;

/// What is being given a name.
#[derive(Clone, PartialEq)]
pub enum Naming {
    NewFile,
    File(String),
}

#[derive(PartialEq, Properties)]
pub struct FileNameProps {
    pub ui: Ui,
    pub what: Naming,
    pub on_done: Callback<()>,
}

#[component]
pub fn FileName(FileNameProps { ui, what, on_done }: &FileNameProps) -> Html {
    let (renamed, label, verb) = match what {
        Naming::NewFile => (None, "Path of the new file".into(), "Add"),
        Naming::File(file) => (Some(file.clone()), format!("New path of {file}"), "Rename"),
    };
    let (form, path, refusal) = (use_node_ref(), use_state(String::new), use_state(|| None));
    use_effect_with(
        renamed.clone(),
        with!(form, path => move |renamed: &Option<String>| {
            path.set(renamed.clone().unwrap_or_default());
            focus_in(&form, "input");
        }),
    );
    let onsubmit = on_submit(with!(ui, on_done, path, refusal => move || {
        let mut draft = ui.workspace.draft.clone();
        match draft.name_file(&path, renamed.as_deref()) {
            Ok(file) => {
                ui.send(Message::Revise(draft));
                ui.send(Message::ShowLine { file, line: 1 });
                on_done.emit(());
            }
            Err(cause) => refusal.set(Some(cause)),
        }
    }));
    let example = if ui.workspace.draft.source.root() == Source::ROOT { "views.rs, or Cargo.toml" } else { "views.ts" };
    let onkeydown = on_done.filter_reform(|event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    html! {
        <form class="new-file stack" ref={form} {onsubmit} onkeydown={move |event| { onkeydown.emit(event); }}>
            <div class="row">
                <div class="grow">{input(&label, example, &path)}</div>
                <button class="button">{verb}</button>
                {button("Cancel", on_done.reform(drop))}
            </div>
            {complaint(refusal.as_deref())}
        </form>
    }
}

/// The published files that the draft lacks. They have no tab in which the editor could show that.
pub fn removed_files(ui: &Ui, published: &Source) -> Html {
    let file = |(path, text): (&String, &Rc<str>)| {
        let restore = Message::Revise(ui.revised(|draft| drop(draft.source.files.insert(path.clone(), text.clone()))));
        let body = html! {
            <>
                <div class="diff scroll mono" role="group" aria-label={format!("Text of {path}")} tabindex="0">
                    <div><del>{&**text}</del></div>
                </div>
                <div>{button(&format!("Restore {path}"), ui.on_click(restore))}</div>
            </>
        };
        disclosure(&format!("Removed: {path}, {}", count(text.lines().count() as u64, "line")), body)
    };
    published.files.iter().filter(|(path, _)| ui.workspace.draft.source.file(path).is_none()).map(file).collect()
}
