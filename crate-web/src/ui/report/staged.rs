//! A fix that takes several publishes: its stages, its proof, and what it waits for.

use super::diagnoses::{fact, file_changes};
use crate::errand::{PlanRequest, WritePlan};
use crate::model::{Message, entries_of};
use crate::protocol::Entry;
use crate::ui::browser::download_zip;
use crate::ui::controls::button;
use crate::ui::task::use_task;
use crate::ui::text::{hint, prose};
use crate::ui::{Ui, with};
use crate::wording::{count, grouped};
use rehearsal_engine::explain::{Fix, Gap, PlanStage};
use rehearsal_engine::host::Action;
use rehearsal_engine::program::Source;
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct StagedProps {
    pub ui: Ui,
    pub fix: Rc<Fix>,
    pub diagnosed: Rc<Entry>,
}

#[component]
pub fn Staged(StagedProps { ui, fix, diagnosed }: &StagedProps) -> Html {
    let (opened, writing) = (use_state(|| None), use_task());
    let Some(plan) = &fix.plan else { return Html::default() };
    let stage_button = |(position, stage): (usize, &PlanStage)| {
        let is_open = *opened == Some(position);
        let onclick = with!(opened => move |_| opened.set((!is_open).then_some(position)));
        html! { <li><button class="button" aria-expanded={is_open.to_string()} {onclick}><span>{position + 1}{". "}{prose(&stage.title)}</span></button></li> }
    };
    let download = with!(ui, fix, diagnosed, writing => move |_| {
        let files = ui.ask(WritePlan(PlanRequest { diagnosed: diagnosed.clone(), fix: fix.clone() }));
        writing.run(async { files.await.map(|files| download_zip("plan.zip", crate::wire::to_js(&files))) });
    });
    html! {
        <>
            {for plan.gaps.iter().map(|it| gap(ui, it))}
            {for plan.proof.iter().map(|arrival| html! { <p class="note good">{prose(&arrival.to_string())}</p> })}
            <ol class="plan-stages" aria-label="Stages">{for plan.stages.iter().enumerate().map(stage_button)}</ol>
            {opened.and_then(|position| stage(&plan.stages, position, &entries_of(fix, diagnosed), diagnosed))}
            if plan.gaps.is_empty() {
                <div class="row">
                    {button("Download the plan", download.into())}
                    {hint("A patch for each stage, the commands to run, and a scenario.")}
                </div>
                {writing.status(ui, "Writing…")}
            }
        </>
    }
}

fn gap(ui: &Ui, Gap { reason, misfits, file, text, .. }: &Gap) -> Html {
    let is_added = ui.workspace.draft.source.file(file).is_some();
    let add = Message::AddFile { file: file.clone(), text: text.as_str().into() };
    html! {
        <>
            <p>{prose(reason)}</p>
            if !misfits.is_empty() { <dl class="evidence">{for misfits.iter().map(|it| fact(ui, it))}</dl> }
            <div>{button(&format!("{} {file}", if is_added { "Open" } else { "Fill in" }), ui.on_click(add))}</div>
        </>
    }
}

/// What one stage risks, calls and changes. `entries` are the steps of all the stages.
fn stage(stages: &[PlanStage], position: usize, entries: &[Entry], diagnosed: &Entry) -> Option<Html> {
    let PlanStage { title, steps, hazards, fuel, .. } = stages.get(position)?;
    let (earlier, rest) = entries.split_at_checked(stages[..position].iter().map(|it| it.steps).sum())?;
    let own = rest.get(..*steps)?;
    let before: &Source = earlier.iter().rev().chain([diagnosed]).find_map(|entry| entry.source.as_ref())?;
    let calls = own.chunk_by(|a, b| a == b).filter_map(|alike| match &alike[0].step.action {
        Action::Call { reducer, .. } => {
            Some(format!("Then `{reducer}` moves the rows, here in {}.", count(alike.len() as u64, "call")))
        }
        _ => None,
    });
    let fuel = (*fuel > 0).then(|| format!("Its longest transaction spends about {} fuel.", grouped(*fuel)));
    Some(html! {
        <>
            <ul class="hazards">{for calls.chain(hazards.iter().cloned()).chain(fuel).map(|it| html! { <li>{prose(&it)}</li> })}</ul>
            <div class="diff scroll mono" role="group" aria-label={format!("Changes: {title}")} tabindex="0">
                <div>{file_changes(before, own.first()?.source.as_ref()?)}</div>
            </div>
        </>
    })
}
