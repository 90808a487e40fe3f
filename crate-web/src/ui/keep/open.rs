//! Opens whatever is picked or dropped: a module, a scenario, a backup, a `.env` file or rows.

use super::secrets::load_env;
use super::share::BACKUP_EXTENSION;
use super::shelf::Shelf;
use crate::errand::{FindModule, ReadScenario};
use crate::model::{Arrival, Message, Work, Workspace, saved};
use crate::ui::browser::{Files, Pick, Picked, on_drop, picker};
use crate::ui::controls::button;
use crate::ui::icon::Icon;
use crate::ui::modal::Modal;
use crate::ui::rows::ImportDialog;
use crate::ui::task::{Task, use_task};
use crate::ui::text::{hint, prose};
use crate::ui::{Ui, UiProps, with};
use crate::wording::count;
use js_sys::Promise;
use rehearsal_engine::program::Source;
use rehearsal_engine::project::{Search, Tree};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

/// What some files turned out to be, where the user has more to say.
enum Opened {
    Done,
    Module { name: String, source: Source },
    Several(Files, Vec<String>),
    Rows(Files),
}

#[component]
pub fn OpenButton(UiProps { ui }: &UiProps) -> Html {
    let (is_open, task) = (use_state(|| false), use_task());
    let on_close = Callback::from(with!(is_open, task => move |()| {
        is_open.set(false);
        task.clear();
    }));
    let on_pick = Callback::from(with!(ui, is_open, task => move |picked: Picked| {
        is_open.set(true);
        task.run(open(ui.clone(), picked));
    }));
    use_effect_with(
        (),
        with!(on_pick => move |()| {
            on_drop(Closure::<dyn Fn(Promise)>::new(move |files| on_pick.emit(Picked(files))).into_js_value());
        }),
    );

    let dialog = |body: Html| html! { <Modal title="Open" on_close={&on_close}>{body}</Modal> };
    let dialog = match task.value() {
        _ if !*is_open => Html::default(),
        Some(Opened::Done) => Html::default(),
        Some(Opened::Rows(files)) => {
            html! { <ImportDialog ui={ui.clone()} file={files.clone()} on_close={&on_close} /> }
        }
        Some(Opened::Module { name, source }) => dialog(roles(ui, name, source, &on_close)),
        Some(Opened::Several(files, folders)) => dialog(choices(ui, files, folders, &task)),
        None => dialog(html! {
            <>
                {hint("A module's folder or zip, a scenario, a `.env` file, or rows as CSV or JSON. You can also drop them anywhere on the page. Nothing is uploaded.")}
                <div class="row">
                    {picker("Choose a folder", Pick::Folder, on_pick.clone())}
                    {picker("Choose a file", Pick::File, on_pick)}
                </div>
                {task.status(ui, "Reading…")}
                <Shelf ui={ui.clone()} on_close={&on_close} />
            </>
        }),
    };
    let onclick = move |_| {
        task.clear();
        is_open.set(true);
    };
    html! {
        <>
            <button class="button quiet" aria-haspopup="dialog" {onclick}>{Icon::Folder.view()}<span class="roomy">{"Open"}</span></button>
            {dialog}
        </>
    }
}

fn roles(ui: &Ui, name: &str, source: &Source, on_close: &Callback<()>) -> Html {
    let role = |label: &str, effect: &str, message: Message| {
        let onclick = with!(ui, on_close => move |_| {
            ui.send(message.clone());
            on_close.emit(());
        });
        html! {
            <button class="example card" {onclick}>
                <span class="grow"><strong>{label}</strong><small>{effect}</small></span>{Icon::Arrow.view()}
            </button>
        }
    };
    let next = Message::Replace(ui.revised(|draft| draft.source = source.clone()), format!("Opened {name}."));
    let deployed = Message::Open(Workspace::deployed(name.into(), source.clone()).into());
    html! {
        <>
            <p>{prose(&format!("`{name}` is a module of {}. Which version is it?", count(source.files.len() as u64, "file")))}</p>
            {role("The deployed one", "Start a new database with it. Then add rows, and open or write the next version.", deployed)}
            {role("The next one", "Put it in the editor, to be published over the present database.", next)}
        </>
    }
}

fn choices(ui: &Ui, files: &Files, folders: &[String], task: &Task<Opened>) -> Html {
    let choice = |folder: &String| {
        let choose = with!(ui, files, folder, task => move |_| task.run(find_module(ui.clone(), files.clone(), Some(folder.clone()))));
        button(folder, choose.into())
    };
    html! { <><p>{format!("{} has several modules. Which one?", files.name())}</p><div class="row">{for folders.iter().map(choice)}</div></> }
}

async fn open(ui: Ui, picked: Picked) -> Result<Opened, String> {
    let files = picked.files().await?;
    let name = files.name();
    if files.paths() != [name.as_str()] {
        return find_module(ui, files, None).await;
    }
    let lowercase = name.to_ascii_lowercase();
    match lowercase.rsplit('.').next().unwrap_or_default() {
        _ if lowercase == "cargo.toml" => Err("Open the folder that holds Cargo.toml.".into()),
        "rs" => Ok(Opened::Module { source: files.text().await?.as_str().into(), name }),
        "toml" => {
            let read = ui.ask(ReadScenario(files.text().await?)).await;
            let work = Work::received(read.map_err(|cause| format!("{name}: {cause}"))?, false);
            ui.send(Message::Resume(work.into(), Arrival::default().into()));
            Ok(Opened::Done)
        }
        BACKUP_EXTENSION => {
            let work =
                saved::read_backup(&files.text().await?).map_err(|cause| format!("{name} cannot be read: {cause}"))?;
            ui.send(Message::Resume(work.into(), Arrival::default().into()));
            Ok(Opened::Done)
        }
        _ if lowercase.split('.').any(|part| part == "env") => load_env(&ui, &files).await.map(|()| Opened::Done),
        "csv" | "tsv" | "json" | "jsonl" | "ndjson" | "txt" => Ok(Opened::Rows(files)),
        _ => Err(format!("{name} is not a module, a zip, a scenario, a backup, a .env file, or rows as CSV or JSON.")),
    }
}

async fn find_module(ui: Ui, files: Files, chosen: Option<String>) -> Result<Opened, String> {
    let name = chosen.clone().unwrap_or_else(|| files.name());
    let mut tree = Tree { paths: files.paths(), chosen, ..Tree::default() };
    loop {
        match ui.ask(FindModule(tree.clone())).await? {
            Search::Needs(paths) => tree.texts.extend(paths.iter().cloned().zip(files.read(paths.clone()).await?)),
            Search::Found { source, .. } => return Ok(Opened::Module { name, source }),
            Search::Several(folders) => return Ok(Opened::Several(files, folders)),
            Search::Invalid(cause) => return Err(format!("{name}: {cause}.")),
            Search::Nothing => return Err(format!("{name} has no Rust module: there is no src/lib.rs in it.")),
        }
    }
}
