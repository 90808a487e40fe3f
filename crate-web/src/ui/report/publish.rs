//! How far a publish got, and what it did on the way.

use crate::protocol::{Account, Comparison, Part};
use crate::ui::Ui;
use crate::ui::icon::Icon;
use crate::ui::text::{Tone, badge, disclosure, section, sheet};
use crate::wording::count;
use rehearsal_engine::host::{Stage, Verdict};
use yew::prelude::*;

/// A schema with more unchanged parts than this has them folded away.
const MAX_UNCHANGED_SHOWN: usize = 6;

/// What became of a stage, or of a step of the plan.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Done,
    Undone,
    Failed,
    Unknown,
    Unreached,
}

impl Fate {
    fn look(self, played: bool) -> (Tone, Icon, &'static str) {
        match self {
            Self::Done => (Tone::Good, Icon::Check, ""),
            Self::Undone => (Tone::Warn, Icon::Undo, "undone"),
            Self::Failed => (Tone::Bad, Icon::Close, if played { "failed" } else { "fails" }),
            Self::Unknown => (Tone::Warn, Icon::Question, "unknown"),
            Self::Unreached => (Tone::Plain, Icon::Dash, "not run"),
        }
    }

    fn of_last(result: Verdict) -> Self {
        if result == Verdict::Unsupported { Self::Unknown } else { Self::Failed }
    }
}

pub fn stages(Account { outcome, report, .. }: &Account, played: bool) -> Html {
    let Some(&last) = report.stages.last().filter(|_| outcome.result != Verdict::NoUpdateNeeded) else {
        return Html::default();
    };
    let passed = outcome.result.passed();
    let fate = |stage: Stage| match stage {
        _ if passed => Fate::Done,
        _ if stage == last => Fate::of_last(outcome.result),
        Stage::Compile | Stage::Validate | Stage::Plan => Fate::Done,
        _ => Fate::Undone,
    };
    let entered = report.stages.iter().map(|&stage| (stage, fate(stage)));
    let ahead = [Stage::Validate, Stage::Plan, Stage::Migrate, Stage::Views, Stage::Commit];
    let unreached = ahead.into_iter().filter(|&stage| !passed && stage > last).map(|stage| (stage, Fate::Unreached));
    let item = |(stage, fate): (Stage, Fate)| {
        let (tone, icon, note) = fate.look(played);
        let name = if stage == Stage::Environment { "Env".into() } else { format!("{stage:?}") };
        html! {
            <li class={classes!(tone, (fate == Fate::Unreached).then_some("unreached"))}>{icon.view()}{name}<small>{note}</small></li>
        }
    };
    html! { <ol class="stages" aria-label="Stages">{for entered.chain(unreached).map(item)}</ol> }
}

pub fn plan(Account { outcome, report, .. }: &Account, played: bool) -> Html {
    if outcome.steps.is_empty() {
        return Html::default();
    }
    let fate = |position: usize| match report.failed_step {
        _ if outcome.result.passed() => Fate::Done,
        Some(failed) if position == failed => Fate::of_last(outcome.result),
        Some(failed) if position < failed => Fate::Undone,
        None if report.stages.last().is_some_and(|last| *last > Stage::Migrate) => Fate::Undone,
        _ => Fate::Unreached,
    };
    let item = |(position, step): (usize, &String)| {
        let (tone, icon, note) = fate(position).look(played);
        html! { <li class={tone}>{icon.view()}<code class="grow">{step}</code>if !note.is_empty() { {badge(tone, note)} }</li> }
    };
    let printed =
        |text: &String| disclosure("As the server prints it", html! { <pre class="terminal">{text.trim_end()}</pre> });
    section(
        "Migration plan",
        html! {
            <>
                <ol class="lines" aria-label="Migration plan">{for outcome.steps.iter().enumerate().map(item)}</ol>
                {report.plan_text.as_ref().map(printed)}
            </>
        },
    )
}

pub fn comparison(ui: &Ui, account: &Account, played: bool) -> Html {
    if account.comparison.is_empty() || account.outcome.result == Verdict::CompileError {
        return Html::default();
    }
    let was_undone = account.comparison.iter().any(|part| part.during != part.after);
    let after = if played { "Now" } else { "After" };
    let headings: &[&str] =
        if was_undone { &["Name", "Before", "Done, then undone", after] } else { &["Name", "Before", after] };
    let (mut shown, mut unchanged): (Vec<_>, Vec<_>) = account.comparison.iter().partition(|part| part.changed());
    if unchanged.len() <= MAX_UNCHANGED_SHOWN {
        shown.append(&mut unchanged);
    }
    let table = |label, parts: &[&Comparison]| {
        sheet(label, headings, parts.iter().map(|part| row(ui, part, was_undone)).collect())
    };
    section(
        "The database",
        html! {
            <>
                if !shown.is_empty() { {table("Before and after", &shown)} }
                if !unchanged.is_empty() {
                    {disclosure(&count(unchanged.len() as u64, "unchanged part"), table("Unchanged", &unchanged))}
                }
            </>
        },
    )
}

fn row(ui: &Ui, Comparison { part, name, before, during, after }: &Comparison, was_undone: bool) -> Html {
    let kind = match part {
        Part::Table => "table ",
        Part::Column => "column ",
        Part::View => "view ",
        Part::Key => "key ",
    };
    let cell = |state: &Option<String>, tone: Tone| {
        let class = (state != before).then(|| classes!("differs", tone));
        let state = state.as_deref().map(|state| if *part == Part::Key { ui.shown_value(name, state) } else { state });
        html! { <td {class}>if let Some(state) = state { {state} } else { <i class="muted">{"none"}</i> }</td> }
    };
    html! {
        <tr>
            <th scope="row"><span class="muted">{kind}</span><code>{name}</code></th>
            {cell(before, Tone::Plain)}
            if was_undone { {cell(during, Tone::Warn)} }
            {cell(after, Tone::Good)}
        </tr>
    }
}
