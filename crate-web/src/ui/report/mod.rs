//! The account of a step: the server's words first, and then Rehearsal's.

mod diagnoses;
mod doubts;
mod effects;
mod publish;
mod staged;

pub use effects::sent_rows;

use super::controls::button;
use super::icon::Icon;
use super::text::{Tone, badge, empty, hint, prose, section};
use super::verdict::look;
use super::{Ui, examples};
use crate::model::{Draft, Freshness, Message, Status, Subject};
use crate::protocol::{Account, Entry};
use crate::summary::{Light, Summary, of_basis, of_creation, of_slip};
use rehearsal_engine::host::Verdict;
use rehearsal_engine::program::Source;
use std::rc::Rc;
use yew::prelude::*;

/// A step, or the dry run of the draft, with its account.
#[derive(Clone, Copy)]
struct Told<'a> {
    entry: &'a Rc<Entry>,
    account: &'a Account,
    played: bool,
}

pub fn view(ui: &Ui) -> Html {
    let (told, played) = match ui.screen.subject {
        Subject::Welcome => return examples::welcome(ui),
        Subject::StoppedStep => return stopped(ui),
        Subject::LastStep => (ui.last_step(), true),
        Subject::Forecast => (ui.answers.forecast.last.as_ref().map(|(entry, account)| (entry, account)), false),
    };
    match told {
        Some((entry, account)) => of_publish(ui, Told { entry, account, played }),
        None if matches!(ui.engine.status, Status::Down(_)) => empty("The engine is not running."),
        None if played => empty("Publishing…"),
        None if ui.answers.forecast.state == Freshness::Abandoned => html! {
            <div class="empty stack">
                <p>{"The dry run was stopped, so there is no verdict."}</p>
                <p>{button("Run it again", ui.on_click(Message::Retry))}</p>
            </div>
        },
        None => empty("Checking…"),
    }
}

fn stopped(ui: &Ui) -> Html {
    let position = ui.workspace.cursor;
    html! {
        <div class={classes!("headline", Tone::Warn)} role="status">
            {Icon::Question.view()}
            <div class="stack grow">
                <h2>{format!("Step {} was stopped", position + 1)}</h2>
                <p>{"It has no result, and the database is as it was before it. The timeline keeps it, and any later steps."}</p>
                <div class="row">
                    {button("Run it again", ui.on_click(Message::Visit(ui.workspace.timeline.len())))}
                    {button("Go on without it", ui.on_click(Message::Skip(position)))}
                </div>
            </div>
        </div>
    }
}

fn of_publish(ui: &Ui, told: Told) -> Html {
    let Told { account, played, .. } = told;
    let is_outdated = !played && ui.forecast().is_none();
    html! {
        <article class="report stack loose" aria-busy={is_outdated.to_string()} inert={is_outdated}>
            {headline(ui, told, is_outdated)}
            {doubts::view(ui, told)}
            {publish::stages(account, played)}
            {server_message(account)}
            {diagnoses::view(ui, told)}
            {publish::plan(account, played)}
            {publish::comparison(ui, account, played)}
            {effects::fuel(ui, account)}
            {effects::logs(account)}
            {effects::clients(account)}
        </article>
    }
}

/// The account of any step but a publish.
pub fn of_step(ui: &Ui, entry: &Rc<Entry>, account: &Account) -> Html {
    html! {
        <article class="card stack loose" aria-label="Result">
            <div class="row" role="status">
                {badge(look(Summary::of_step(account).light).0, &account.outcome.result.to_string())}
                <p class="grow mono">{ui.words_of(&entry.step).1}</p>
            </div>
            {server_message(account)}
            {diagnoses::view(ui, Told { entry, account, played: true })}
            {effects::rows(account)}
            {effects::fuel(ui, account)}
            {effects::logs(account)}
            {effects::clients(account)}
        </article>
    }
}

/// The report of an outdated dry run stays in view, so that the page does not flicker, but its verdict does not.
fn headline(ui: &Ui, Told { entry, account, played }: Told, is_outdated: bool) -> Html {
    let Summary { light, title } = match played {
        _ if is_outdated => Summary { light: Light::Unlit, title: "Checking…".into() },
        true => Summary::of_step(account),
        false => Summary::of_forecast(account),
    };
    let ((tone, icon), result) = (look(light), account.outcome.result);
    let consequence = match result {
        _ if result.passed() && !account.report.refusals.is_empty() => {
            "The server would take it, but `spacetime publish` does not send it."
        }
        Verdict::NoUpdateNeeded => "The module and the environment are those that the database has.",
        _ if result.passed() && account.conclusion.as_ref().is_some_and(|it| !it.doubts.is_empty()) => {
            "It passes here, but what is in doubt below could make it fail on the real server."
        }
        _ if result.passed() && entry.source.as_ref().is_some_and(|it| it.root() != Source::ROOT) => {
            "This assumes that `tsc` passes: types are not checked here."
        }
        _ if result.passed() => "This assumes that `cargo build` passes: lifetimes and borrows are not checked here.",
        _ if !played => "This is a dry run on a snapshot. Nothing has been published.",
        _ if account.rows_deleted() > 0 => "The old database was deleted all the same.",
        Verdict::ErrorExecutingMigration => "The schema, rows, views and environment are as they were.",
        _ => "The database has not changed.",
    };
    let cautions = account.slip.iter().map(of_slip).chain(of_creation(account));
    let earlier = Draft::of(entry).filter(|draft| played && draft.source != ui.workspace.draft.source);
    // A version is its source and its build. Flags such as Delete data were consent to one publish.
    let restore = |Draft { source, publish, .. }: Draft| {
        let notice = format!("The editor now holds {}.", publish.module);
        let draft = ui.revised(|draft| (draft.source, draft.publish.build) = (source, publish.build));
        html! {
            <p class="row">
                <button class="link" onclick={ui.on_click(Message::Replace(draft, notice))}>{"Open this version in the editor"}</button>
                if ui.workspace.cursor < ui.workspace.timeline.len() {
                    <button class="link" onclick={ui.on_click(Message::Amend)}>{"Play on with the editor's version in its place"}</button>
                }
            </p>
        }
    };
    html! {
        <div class={classes!("headline", tone, (!played).then_some("forecast"))} role={played.then_some("status")}>
            {icon.view()}
            <div class="stack grow">
                <div class="row">
                    <h2 class="grow">{title}</h2>
                    <code class="toned">{result.to_string()}</code>
                </div>
                {for cautions.map(|caution| html! { <p>{prose(&caution)}</p> })}
                <p>{prose(consequence)}</p>
                {of_basis(account).map(|basis| hint(&basis))}
                {earlier.map(restore)}
            </div>
        </div>
    }
}

fn server_message(Account { outcome, diagnoses, .. }: &Account) -> Html {
    // These two are Rehearsal's own results, which the diagnoses put better.
    let is_ours = matches!(outcome.result, Verdict::CompileError | Verdict::Unsupported);
    if outcome.errors.is_empty() || (is_ours && !diagnoses.is_empty()) {
        return Html::default();
    }
    let message = html! { <pre class="terminal"><samp>{outcome.errors.join("\n")}</samp></pre> };
    section(if is_ours { "Rehearsal says" } else { "The server says" }, message)
}
