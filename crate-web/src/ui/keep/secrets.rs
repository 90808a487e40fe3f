//! Loading environment values from a file, and hiding them.

use crate::errand::ReadEnv;
use crate::model::Message;
use crate::ui::browser::{Files, Pick, Picked, picker};
use crate::ui::controls::icon_button;
use crate::ui::icon::Icon;
use crate::ui::task::use_task;
use crate::ui::{Ui, UiProps, with};
use yew::prelude::*;

/// Hides or shows a value, if it is private.
pub fn eye(ui: &Ui, key: &str, value: Option<&str>) -> Html {
    let Some(value) = value.filter(|value| ui.workspace.is_private(key, value)) else { return Html::default() };
    let (icon, verb) = if ui.hides(key, value) { (Icon::EyeShut, "Show") } else { (Icon::Eye, "Hide") };
    icon_button(icon, &format!("{verb} {key}"), ui.on_click(Message::ToggleSecret(key.into())))
}

#[component]
pub fn EnvFileButton(UiProps { ui }: &UiProps) -> Html {
    let loading = use_task();
    let on_pick = with!(ui, loading => move |picked: Picked| {
        loading.run(with!(ui => async move { load_env(&ui, &picked.files().await?).await }));
    });
    html! { <><div>{picker("Load a .env file", Pick::File, on_pick.into())}</div>{loading.status(ui, "Reading…")}</> }
}

pub async fn load_env(ui: &Ui, files: &Files) -> Result<(), String> {
    let read = ui.ask(ReadEnv(files.text().await?)).await;
    let values = read.map_err(|cause| format!("{}: {cause}", files.name()))?;
    if values.is_empty() {
        return Err(format!("{} sets no key.", files.name()));
    }
    ui.send(Message::LoadEnv(values));
    Ok(())
}
