//! Why a step failed, and the fixes that have been seen to work.

use super::Told;
use super::staged::Staged;
use crate::model::{Message, entries_of};
use crate::protocol::Entry;
use crate::ui::Ui;
use crate::ui::source::{DiffLine, LineKind, diff_lines};
use crate::ui::text::{Tone, badge, hint, place, prose, section};
use crate::wording;
use rehearsal_engine::explain::{Diagnosis, Fact, Fix, Severity};
use rehearsal_engine::host::{Action, Publish};
use rehearsal_engine::privacy::{Mask, Veil};
use rehearsal_engine::program::Source;
use std::collections::BTreeSet;
use std::rc::Rc;
use yew::prelude::*;

pub fn view(ui: &Ui, told: Told) -> Html {
    // The check's doubts already give each assumption of a publish that passes.
    let is_a_doubt = |it: &Diagnosis| it.code == "assumption" && told.account.outcome.result.passed();
    let shown: Vec<Html> =
        told.account.diagnoses.iter().filter(|it| !is_a_doubt(it)).map(|it| diagnosis(ui, told, it)).collect();
    if shown.is_empty() { Html::default() } else { section("Rehearsal explains", shown.into_iter().collect()) }
}

fn diagnosis(
    ui: &Ui,
    told: Told,
    Diagnosis { code, severity, message, place: at, evidence, fixes, .. }: &Diagnosis,
) -> Html {
    let tone = if *severity == Severity::Error { Tone::Bad } else { Tone::Warn };
    html! {
        <div class={classes!("diagnosis", "card", "stack", tone)}>
            <div class="row">{badge(tone, code)}{place(ui, at.clone())}</div>
            <p>{prose(&ui.named(message))}</p>
            if !evidence.is_empty() { <dl class="evidence">{for evidence.iter().map(|it| fact(ui, it))}</dl> }
            {for fixes.iter().map(|it| fix(ui, told, it))}
        </div>
    }
}

pub(super) fn fact(ui: &Ui, Fact { label, text, place: at, .. }: &Fact) -> Html {
    html! { <><dt>{prose(label)}</dt><dd>{prose(&ui.named(text))}{" "}{place(ui, at.clone())}</dd></> }
}

fn fix(ui: &Ui, Told { entry, played, .. }: Told, fix: &Fix) -> Html {
    let fix = Rc::new(fix.clone());
    let leaves_work = ui.workspace.cursor < ui.workspace.timeline.len() || (played && ui.workspace.has_unkept_draft());
    let apply = Message::Apply { fix: fix.clone(), diagnosed: entry.clone(), played };
    html! {
        <div class="fix stack">
            <div class="row">
                <h4 class="grow">{prose(&fix.title)}</h4>
                if fix.plan.as_ref().is_none_or(|plan| plan.gaps.is_empty()) {
                    <button class="button" aria-label={format!("Apply: {}", fix.title)} onclick={ui.on_click(apply)}>{"Apply"}</button>
                }
            </div>
            if fix.plan.is_some() {
                <Staged ui={ui.clone()} fix={fix.clone()} diagnosed={entry.clone()} />
            } else {
                <FixDiff fix={fix.clone()} diagnosed={entry.clone()} hidden={ui.hidden_values()} />
            }
            {for fix.costs.iter().map(|cost| html! { <p class="note warn">{prose(cost)}</p> })}
            if leaves_work { {hint("Any later steps or newer edits that it replaces are kept as a branch.")} }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct FixDiffProps {
    fix: Rc<Fix>,
    diagnosed: Rc<Entry>,
    hidden: BTreeSet<String>,
}

/// A component, so that the texts are compared only when they change.
#[component]
fn FixDiff(FixDiffProps { fix, diagnosed, hidden }: &FixDiffProps) -> Html {
    let mut entries = entries_of(fix, diagnosed);
    let retried = entries.pop();
    let change = |entry: &Entry| match (&diagnosed.step.action, &entry.step.action, &diagnosed.source, &entry.source) {
        (Action::Publish(old), Action::Publish(new), Some(old_source), Some(new_source)) => html! {
            <>{hunks("options", &options(old, hidden), &options(new, hidden), false)}{file_changes(old_source, new_source)}</>
        },
        _ => Html::default(),
    };
    let veil = Veil { hidden: hidden.iter().collect(), ..Veil::default() };
    let first = |entry: &Entry| {
        let words = veil.text(&entry.step.private, &wording::step(&entry.step.action).1);
        html! {
            <><span class="place">{"first"}</span><ins>{"+ "}{words}</ins>{change(entry)}</>
        }
    };
    html! {
        <div class="diff scroll mono" role="group" aria-label={format!("Changes: {}", fix.title)} tabindex="0">
            <div>
                {for entries.iter().map(first)}
                if entries.iter().any(|entry| entry.source.is_some()) { <span class="place">{"then publish again"}</span> }
                {retried.as_ref().map(change)}
            </div>
        </div>
    }
}

/// A publish's options, one a line.
fn options(publish: &Publish, hidden: &BTreeSet<String>) -> String {
    let shown = |value: &String| if hidden.contains(value) { Mask::COVER.into() } else { format!("{value:?}") };
    let flags = [
        (publish.break_clients, "disconnect clients"),
        (publish.delete_data, "delete data"),
        (publish.replace_env, "replace the environment"),
        (publish.skip_init, "skip init"),
    ];
    let flags = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| format!("{name}\n"));
    let set = publish.env.iter().map(|(key, value)| format!("set {key} = {}\n", shown(value)));
    let unset = publish.unset_env.iter().map(|key| format!("unset {key}\n"));
    let built = publish.build.env.iter().map(|(key, value)| format!("build with {key} = {}\n", shown(value)));
    flags.chain(set).chain(unset).chain(built).collect()
}

pub(super) fn file_changes(old: &Source, new: &Source) -> Html {
    let changed = new.files.iter().filter(|(path, text)| old.file(path) != Some(text));
    changed.map(|(path, text)| hunks(path, old.file(path).map_or("", |text| text), text, true)).collect()
}

fn hunks(name: &str, old: &str, new: &str, is_file: bool) -> Html {
    let line = |DiffLine { kind, text, .. }: &DiffLine| match kind {
        LineKind::Kept if is_file => html! { <span>{"  "}{text}</span> },
        LineKind::Kept => Html::default(),
        LineKind::Removed => html! { <del>{"− "}{text}</del> },
        LineKind::Added => html! { <ins>{"+ "}{text}</ins> },
    };
    let hunk = |lines: &Vec<DiffLine>| {
        let start = lines.first().filter(|_| is_file).map(|line| format!(":{}", line.number));
        html! { <><span class="place">{name}{start}</span>{for lines.iter().map(line)}</> }
    };
    diff_lines(old, new).iter().map(hunk).collect()
}
