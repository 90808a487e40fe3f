//! Light or dark: the system's choice, until the user makes one.

use super::controls::icon_button;
use super::icon::Icon;
use super::with;
use gloo::utils::{document_element, window};
use yew::prelude::*;

const KEY: &str = "rehearsal.theme";

#[component]
pub fn ThemeSwitch() -> Html {
    let chosen = use_state(|| storage()?.get_item(KEY).ok()?);
    use_effect_with((*chosen).clone(), |chosen| {
        if let Some(theme) = chosen {
            document_element().set_attribute("data-theme", theme).ok();
        }
    });
    let is_dark = chosen.as_deref().map_or_else(system_is_dark, |theme| theme == "dark");
    let (other, icon) = if is_dark { ("light", Icon::Sun) } else { ("dark", Icon::Moon) };
    let switch = with!(chosen => move |_| {
        // Without storage the choice lasts for this visit.
        storage().map(|storage| storage.set_item(KEY, other));
        chosen.set(Some(other.into()));
    });
    icon_button(icon, &format!("Switch to the {other} theme"), switch.into())
}

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

fn system_is_dark() -> bool {
    window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches())
}
