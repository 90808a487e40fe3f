//! How work comes into the page, stays there, and leaves it.

mod connect;
mod open;
mod project;
mod saving;
mod secrets;
mod share;
mod shelf;
mod snapshot;
mod update;

pub use open::OpenButton;
pub use secrets::{EnvFileButton, eye};
pub use share::ShareButton;

use super::Ui;
use yew::prelude::*;

/// What watches over the work, and is seen only when it has something to say.
pub fn keepers(ui: &Ui) -> Html {
    // The reminder keeps its place when it is absent. Yew would otherwise start `Saving` afresh each time that it came or went.
    html! { <><saving::Saving ui={ui.clone()} />{snapshot::reminder(ui).unwrap_or_default()}<update::Update ui={ui.clone()} /></> }
}
