//! A publish's result in a few words, and the bar that always shows the draft's.

use super::icon::Icon;
use super::text::{Tone, prose};
use super::{Ui, with};
use crate::model::{Freshness, Job, Message, Status};
use crate::protocol::{Account, Question};
use crate::wording::{brief, count};
use rehearsal_engine::host::Verdict;
use yew::prelude::*;

pub struct Summary {
    pub tone: Tone,
    pub icon: Icon,
    /// Of a dry run.
    pub future: &'static str,
    /// Of a step that has been played.
    pub past: &'static str,
}

impl Summary {
    pub fn of(account: &Account) -> Self {
        Self::new(account.outcome.result, !account.diagnoses.is_empty())
    }

    fn new(result: Verdict, warned: bool) -> Self {
        let (tone, icon, future, past) = match result {
            Verdict::NoUpdateNeeded => (Tone::Plain, Icon::Check, "Nothing to publish", "Nothing changed"),
            Verdict::UpdatePerformedWithClientDisconnect => {
                (Tone::Warn, Icon::Alert, "Will disconnect clients", "Published, and clients disconnected")
            }
            result if result.passed() && warned => {
                (Tone::Warn, Icon::Alert, "Will pass, with warnings", "Published, with warnings")
            }
            result if result.passed() => (Tone::Good, Icon::Check, "Will pass", "Published"),
            Verdict::ErrorExecutingMigration => (Tone::Bad, Icon::Undo, "Will roll back", "Rolled back"),
            Verdict::CompileError => (Tone::Bad, Icon::Close, "Will not compile", "Did not compile"),
            Verdict::Unsupported => (Tone::Warn, Icon::Question, "Cannot tell", "Cannot tell"),
            _ => (Tone::Bad, Icon::Close, "Will be refused", "Refused"),
        };
        Self { tone, icon, future, past }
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

fn state(ui: &Ui) -> (Tone, Icon, &'static str, String) {
    if let Some(account) = ui.forecast() {
        let Summary { tone, icon, future, .. } = Summary::of(account);
        return (tone, icon, future, reason(account));
    }
    let busy = |title, detail: String| (Tone::Plain, Icon::Spinner, title, detail);
    match &ui.engine.status {
        Status::Down(_) => (Tone::Warn, Icon::Question, "Cannot tell", "The engine is not running.".into()),
        // A pass is not shown this early, since its warnings may say that it is not what it seems.
        Status::Working(Job { verdict: Some(result), outdated: false, .. }) if !result.passed() => {
            let Summary { tone, future, .. } = Summary::new(*result, false);
            (tone, Icon::Spinner, future, "Looking for the cause, and trying fixes.".into())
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
            (Tone::Warn, Icon::Question, "Cannot tell", "The dry run was stopped. An edit starts another.".into())
        }
        Status::Absent | Status::Loading => busy("Checking…", "Starting the engine.".into()),
        _ => busy("Checking…", "Trying the publish on a snapshot.".into()),
    }
}

fn reason(Account { outcome, diagnoses, .. }: &Account) -> String {
    let explained = diagnoses.first().map(|diagnosis| &diagnosis.message).or(outcome.errors.first());
    explained.cloned().unwrap_or_else(|| match (outcome.result, outcome.steps.len()) {
        (Verdict::NoUpdateNeeded, _) => "Edit the source or the environment.".into(),
        (Verdict::Created, _) => "Creates the database, if `cargo build` passes.".into(),
        (_, 0) => "No migration is needed, if `cargo build` passes.".into(),
        (_, steps) => format!("{}, if `cargo build` passes.", count(steps as u64, "migration step")),
    })
}
