//! What each view depends on, and which functions Rehearsal can run.

use super::Ui;
use super::icon::Icon;
use super::text::{Tone, badge, code, empty, hint, place, prose, section, sheet};
use crate::model::Freshness;
use crate::wording::count;
use rehearsal_engine::host::{Call, FunctionKind, FunctionStatus, Inspection};
use std::collections::{BTreeMap, BTreeSet};
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let inspection = &ui.answers.inspection;
    let functions = match &inspection.last {
        Some(inspection) => functions(ui, inspection),
        None if inspection.state == Freshness::Abandoned => empty("Checking was stopped."),
        None => empty("Checking every function…"),
    };
    html! {
        <div class="stack loose">
            {section("What each view reads", reads(ui))}
            <div class="report" aria-busy={(inspection.state == Freshness::Outdated).to_string()}>{section("What runs here", functions)}</div>
        </div>
    }
}

/// A matrix of the running module's views against the tables and keys that they read in their latest runs.
fn reads(ui: &Ui) -> Html {
    let views = ui.database().map_or(&[][..], |database| &database.module.views);
    if views.is_empty() {
        return hint("The running module has no views.");
    }
    let mut latest: BTreeMap<&str, Vec<&Call>> = BTreeMap::new();
    for (_, account) in ui.history().filter(|(_, account)| account.outcome.result.passed()) {
        for view in views {
            let ran = account
                .report
                .calls
                .iter()
                .filter(|call| call.kind == FunctionKind::View && call.function == view.name);
            let runs: Vec<&Call> = ran.collect();
            if !runs.is_empty() {
                latest.insert(&view.name, runs);
            }
        }
    }
    let inputs: BTreeSet<Input> =
        latest.values().flatten().flat_map(|call| inputs_of(call)).map(|(input, _)| input).collect();
    let row = |view: &str| {
        let read: BTreeMap<_, _> = latest.get(view).into_iter().flatten().flat_map(|call| inputs_of(call)).collect();
        html! {
            <tr>
                <th scope="row">{code(view)}if !latest.contains_key(view) { {" "}{badge(Tone::Plain, "not read yet")} }</th>
                {for inputs.iter().map(|input| html! { <td>{read.get(input).map(|(tone, how)| badge(*tone, how))}</td> })}
            </tr>
        }
    };
    let name = |input: &Input| match input {
        Input::Table(name) => name.to_string(),
        Input::Key(name) => format!("env {name}"),
    };
    let headings: Vec<String> = ["View".into()].into_iter().chain(inputs.iter().map(name)).collect();
    html! {
        <>
            {sheet("Reads", &headings, views.iter().map(|view| row(&view.name)).collect())}
            {hint("As of each view's latest run. Any write to a table that it scans runs it again; a look-up follows only its keys.")}
        </>
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Input<'a> {
    Table(&'a str),
    Key(&'a str),
}

fn inputs_of(call: &Call) -> impl Iterator<Item = (Input<'_>, (Tone, String))> {
    let tables = call.tables_read.iter().filter(|read| read.table != "st_env").map(|read| {
        let how = if read.whole_table {
            format!("scans {}", count(read.rows_scanned, "row"))
        } else {
            count(read.keys, "look-up")
        };
        (Input::Table(&read.table), (Tone::Good, how))
    });
    let keys = call.env_read.iter().map(|read| {
        (
            Input::Key(&read.key),
            if read.was_set { (Tone::Good, "reads".into()) } else { (Tone::Warn, "reads, not set".into()) },
        )
    });
    tables.chain(keys)
}

fn functions(ui: &Ui, Inspection { errors, functions, .. }: &Inspection) -> Html {
    if !errors.is_empty() {
        return errors.iter().map(|error| html! { <p class="note bad">{prose(error)}</p> }).collect();
    }
    let (runnable, lacking): (Vec<_>, Vec<_>) = functions.iter().partition(|function| function.runnable);
    let item = |function: &&FunctionStatus| {
        let (tone, icon) = if function.runnable { (Tone::Good, Icon::Check) } else { (Tone::Warn, Icon::Question) };
        html! {
            <li class={tone}>
                {icon.view()}
                <div class="grow">
                    {code(&function.name)}
                    if let Some(reason) = &function.reason { {hint(reason)} }
                </div>
                {place(ui, function.at.as_ref().map(ToString::to_string))}
                {badge(Tone::Plain, &format!("{:?}", function.kind).to_lowercase())}
            </li>
        }
    };
    html! {
        <>
            {hint(&format!("Rehearsal can run {} of the {} in the editor.", runnable.len(), count(functions.len() as u64, "function")))}
            if !functions.is_empty() { <ul class="lines">{for lacking.iter().chain(&runnable).map(item)}</ul> }
        </>
    }
}
