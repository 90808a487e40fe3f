//! Undo, redo, and the list of branches.

use super::controls::icon_button;
use super::icon::Icon;
use super::modal::Modal;
use super::text::hint;
use super::{Ui, UiProps, with};
use crate::model::{Branch, Change, Message};
use crate::wording::count;
use std::rc::Rc;
use yew::prelude::*;

const MAX_STEPS_NAMED: usize = 4;

pub fn undo_buttons(ui: &Ui) -> Html {
    let button = |verb: &'static str, icon: Icon, keys: &'static str, change: Option<&Change>, message: Message| {
        let title = change.map_or_else(|| verb.into(), |change| format!("{verb} {}", change.what));
        html! {
            <button class="button quiet" aria-label={verb} aria-keyshortcuts={keys} {title} disabled={change.is_none()}
                onclick={ui.on_click(message)}>{icon.view()}</button>
        }
    };
    html! {
        <div class="undo">
            {button("Undo", Icon::Undo, "Control+Z Meta+Z", ui.changes.next_undo(), Message::Undo)}
            {button("Redo", Icon::Redo, "Control+Shift+Z Meta+Shift+Z", ui.changes.next_redo(), Message::Redo)}
        </div>
    }
}

#[component]
pub fn BranchesButton(UiProps { ui }: &UiProps) -> Html {
    let is_open = use_state(|| false);
    let on_close = Callback::from(with!(is_open => move |()| is_open.set(false)));
    let branches = &ui.workspace.branches;
    let item = |branch: &Rc<Branch>| {
        let (name, difference) = described(ui, branch);
        let onclick = with!(ui, branch, on_close => move |_| {
            ui.send(Message::ReturnTo(branch.clone()));
            on_close.emit(());
        });
        html! {
            <li class="row">
                <button class="example grow" {onclick}>
                    <span class="grow"><strong>{&name}</strong><small>{difference}</small></span>
                </button>
                {icon_button(Icon::Trash, &format!("Delete the branch of {name}"), ui.on_click(Message::DeleteBranch(branch.clone())))}
            </li>
        }
    };
    html! {
        <>
            if *is_open {
                <Modal title="Branches" on_close={&on_close}>
                    {hint("Each holds steps, and what was in the editor. When you return to one, what you have now becomes a branch.")}
                    <ul>{for branches.iter().rev().map(item)}</ul>
                </Modal>
            }
            if !branches.is_empty() {
                <button class="button quiet" aria-haspopup="dialog" aria-label="Branches" title="Branches"
                    onclick={with!(is_open => move |_| is_open.set(true))}>{Icon::Branch.view()}{branches.len()}</button>
            }
        </>
    }
}

/// A name for the branch, and how it differs from the workspace.
fn described(ui: &Ui, Branch { timeline, draft }: &Branch) -> (String, String) {
    let workspace = &ui.workspace;
    let shared = workspace.shared_steps(timeline);
    let own = timeline[shared..].iter().map(|entry| ui.words_of(&entry.step).0);
    let more = (own.len() > MAX_STEPS_NAMED).then(|| "…".into());
    let steps = match own.take(MAX_STEPS_NAMED).chain(more).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => "No step of its own.".into(),
        steps => format!("From step {}: {steps}", shared + 1),
    };
    let source = &workspace.draft.source;
    let files = draft.source.files.iter().filter(|(path, text)| source.file(path) != Some(text));
    let editor = match files.map(|(path, _)| path.as_str()).collect::<Vec<_>>().join(", ") {
        _ if *draft == workspace.draft => String::new(),
        none if none.is_empty() => ", and another draft".into(),
        files => format!(", and another {files}"),
    };
    (count(timeline.len() as u64, "step") + &editor, steps)
}
