//! The bar that always shows the verdict on the draft.

use super::icon::Icon;
use super::text::{Tone, prose};
use super::{Ui, with};
use crate::model::{Freshness, Job, Message, Status};
use crate::protocol::Question;
use crate::summary::{Light, Summary, reason};
use crate::wording::brief;
use yew::prelude::*;

pub fn look(light: Light) -> (Tone, Icon) {
    match light {
        Light::Green => (Tone::Good, Icon::Check),
        Light::Unlit => (Tone::Plain, Icon::Dash),
        Light::Warning => (Tone::Warn, Icon::Alert),
        Light::Unknown => (Tone::Warn, Icon::Question),
        Light::RolledBack => (Tone::Bad, Icon::Undo),
        Light::Refused => (Tone::Bad, Icon::Close),
    }
}

pub fn bar(ui: &Ui) -> Html {
    let (tone, icon, title, detail) = state(ui);
    let publish = with!(ui => move |click: MouseEvent| if click.detail() < 2 { ui.send(Message::Publish) });
    html! {
        <section class={classes!("verdict", tone)} aria-label="Verdict" aria-busy={(icon == Icon::Spinner).to_string()}>
            <div role="status">
                <button class="verdict-summary" title="Show the dry run" onclick={ui.on_click(Message::ShowForecast)}>
                    {icon.view()}
                    <span class="grow"><strong>{title}</strong><small>{prose(&detail)}</small></span>
                </button>
            </div>
            if ui.can_stop() {
                <button class="button" onclick={ui.on_click(Message::Stop)}>{"Stop"}</button>
            }
            <button class="button primary" aria-keyshortcuts="Control+Enter Meta+Enter" onclick={publish}>
                {"Publish"}<kbd class="wide-only" aria-hidden="true">{"Ctrl ↵"}</kbd>
            </button>
        </section>
    }
}

fn state(ui: &Ui) -> (Tone, Icon, String, String) {
    if let Some(account) = ui.forecast() {
        let Summary { light, title } = Summary::of_forecast(account);
        let (tone, icon) = look(light);
        return (tone, icon, title, ui.named(&reason(account)));
    }
    let busy = |title: &str, detail: String| (Tone::Plain, Icon::Spinner, title.into(), detail);
    let unknown = |detail: &str| (Tone::Warn, Icon::Question, "Cannot tell".into(), detail.into());
    match &ui.engine.status {
        Status::Down(_) => unknown("The engine is not running."),
        Status::Working(Job { verdict: Some(result), outdated: false, .. }) => {
            let title = Summary::of_failure(*result, false).title;
            (Tone::Bad, Icon::Spinner, title, "Looking for the cause, and trying fixes.".into())
        }
        Status::Working(Job { request, progress, slow: true, outdated: false, .. }) => {
            let progress = progress.as_ref().map(|it| format!("`{}` has spent {} fuel.", it.function, brief(it.fuel)));
            match request.question {
                Question::Play(_) => {
                    busy("Running…", format!("Step {}. {}", request.after + 1, progress.unwrap_or_default()))
                }
                _ => busy("Checking…", progress.unwrap_or_else(|| "Reading the module.".into())),
            }
        }
        _ if ui.answers.forecast.state == Freshness::Abandoned => {
            unknown("The dry run was stopped. An edit starts another.")
        }
        Status::Absent | Status::Loading => busy("Checking…", "Starting the engine.".into()),
        _ => busy("Checking…", "Trying the publish on a snapshot.".into()),
    }
}
