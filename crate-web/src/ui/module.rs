//! What each view depends on, and which functions Rehearsal can run.

use super::Ui;
use super::icon::Icon;
use super::text::{Tone, badge, code, empty, hint, place, prose, section, sheet};
use crate::model::Freshness;
use crate::sorted;
use crate::wording::count;
use rehearsal_engine::host::{Call, FunctionKind, FunctionStatus, Inspection};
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
    let latest: Vec<(&str, Vec<&Call>)> = views.iter().map(|view| (&*view.name, latest_runs(ui, &view.name))).collect();
    let all = || latest.iter().flat_map(|(_, runs)| runs);
    let tables = all().flat_map(|call| &call.tables_read).map(|read| &read.table);
    let tables = sorted::names(tables.filter(|table| *table != "st_env"));
    let keys = sorted::names(all().flat_map(|call| &call.env_read).map(|read| &read.key));
    let row = |(view, runs): &(&str, Vec<&Call>)| {
        let cells =
            tables.iter().map(|table| table_read(runs, table)).chain(keys.iter().map(|key| key_read(runs, key)));
        html! {
            <tr>
                <th scope="row">{code(view)}if runs.is_empty() { {" "}{badge(Tone::Plain, "not read yet")} }</th>
                {for cells.map(|cell| html! { <td>{cell}</td> })}
            </tr>
        }
    };
    let mut headings = vec!["View".to_owned()];
    headings.extend(tables.iter().cloned().chain(keys.iter().map(|key| format!("env {key}"))));
    html! {
        <>
            {sheet("Reads", &headings, latest.iter().map(row).collect())}
            {hint("As of each view's latest run. Any write to a table that it scans runs it again; a look-up follows only its keys.")}
        </>
    }
}

/// A view's runs in the last step that ran it and passed.
fn latest_runs<'a>(ui: &'a Ui, view: &str) -> Vec<&'a Call> {
    let is_run = |call: &&Call| call.kind == FunctionKind::View && call.function == view;
    let passed = ui.history().rev().filter(|(_, account)| account.outcome.result.passed());
    let mut runs = passed.map(|(_, account)| account.report.calls.iter().filter(is_run).collect::<Vec<_>>());
    runs.find(|runs| !runs.is_empty()).unwrap_or_default()
}

/// Of runs for several senders, the one that reads the most decides: one scan is enough to run the view on any write.
fn table_read(runs: &[&Call], table: &str) -> Option<Html> {
    let reads = runs.iter().flat_map(|call| &call.tables_read).filter(|read| read.table == table);
    let read = reads.max_by_key(|read| (read.whole_table, read.rows_scanned, read.keys))?;
    let how = if read.whole_table {
        format!("scans {}", count(read.rows_scanned, "row"))
    } else {
        count(read.keys, "look-up")
    };
    Some(badge(Tone::Good, &how))
}

fn key_read(runs: &[&Call], key: &str) -> Option<Html> {
    let read = runs.iter().flat_map(|call| &call.env_read).rfind(|read| read.key == key)?;
    Some(if read.was_set { badge(Tone::Good, "reads") } else { badge(Tone::Warn, "reads, not set") })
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
                {place(ui, function.at.as_ref().map(Into::into))}
                {badge(Tone::Plain, &format!("{:?}", function.kind).to_ascii_lowercase())}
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
