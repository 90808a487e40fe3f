//! Opens whatever is picked or dropped: a module, a snapshot, a scenario, a backup, a `.env` file or rows.

use super::connect::Connect;
use super::project::{self, Project};
use super::secrets::load_env;
use super::share::BACKUP_EXTENSION;
use super::shelf::Shelf;
use crate::errand::ReadScenario;
use crate::model::{Arrival, Message, Work, saved};
use crate::ui::browser::{Files, Pick, Picked, on_drop, picker};
use crate::ui::controls::button;
use crate::ui::icon::Icon;
use crate::ui::modal::Modal;
use crate::ui::rows::ImportDialog;
use crate::ui::task::use_task;
use crate::ui::text::hint;
use crate::ui::{Ui, UiProps, with};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

/// What some files turned out to be, where the user has more to say.
pub(super) enum Opened {
    Done,
    Project(Project),
    Rows(Files),
    /// The user wants to connect to a database instead.
    Connecting,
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
        Some(Opened::Connecting) => html! {
            <Modal title="Connect to a database" on_close={&on_close}><Connect ui={ui.clone()} on_close={&on_close} /></Modal>
        },
        Some(Opened::Project(project)) => dialog(project.view(ui, &task, &on_close)),
        None => dialog(html! {
            <>
                {hint("A module's folder, zip or `.wasm`, a snapshot, a scenario, a `.env` file, or rows as CSV or JSON. You can also drop them anywhere on the page. Nothing is uploaded.")}
                <div class="row">
                    {picker("Choose a folder", Pick::Folder, on_pick.clone())}
                    {picker("Choose a file", Pick::File, on_pick)}
                    {button("Connect to a database", with!(task => move |_| task.run(async { Ok(Opened::Connecting) })).into())}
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

async fn open(ui: Ui, picked: Picked) -> Result<Opened, String> {
    let files = picked.files().await?;
    let name = files.name();
    if files.paths() != [name.as_str()] {
        return project::open(ui, files, None).await;
    }
    let lowercase = name.to_ascii_lowercase();
    match lowercase.rsplit('.').next().unwrap_or_default() {
        _ if lowercase == "cargo.toml" => Err("Open the folder that holds Cargo.toml.".into()),
        "rs" | "ts" | "js" => Ok(Opened::Project(Project::of_one_file(files).await?)),
        "wasm" => Ok(Opened::Project(Project::of_binary(files).await?)),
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
