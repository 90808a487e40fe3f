//! How work comes into the page, stays there, and leaves it.

pub mod browser;
mod open;
mod saving;
mod secrets;
mod share;
mod shelf;
mod update;

pub use open::OpenButton;
pub use secrets::{EnvFileButton, eye};
pub use share::ShareButton;

use super::Ui;
use super::icon::Icon;
use super::text::Tone;
use yew::prelude::*;

/// What watches over the work, and is seen only when it has something to say.
pub fn keepers(ui: &Ui) -> Html {
    html! { <><saving::Saving ui={ui.clone()} /><secrets::Veil ui={ui.clone()} /><update::Update /></> }
}

fn banner(tone: Tone, text: &str, action: Html) -> Html {
    html! { <div class={classes!("alert", tone)} role="alert">{Icon::Alert.view()}<p class="grow">{text}</p>{action}</div> }
}
