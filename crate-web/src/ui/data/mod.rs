//! The tables and views as they stand at the cursor.

mod editor;
mod grid;
mod trouble;
mod viewport;

pub use trouble::{last_failure, what_it_does};

use super::controls::{button, field, select};
use super::rows::Tools;
use super::text::{Tone, badge, empty, hint, prose};
use super::{Ui, UiProps};
use crate::model::Message;
use crate::wording::{count, grouped, short_sender};
use grid::Grid;
use rehearsal_engine::host::{Action, ColumnInfo, DatabaseInfo, InstanceInfo, PageRequest, ViewInfo};
use yew::prelude::*;

/// A table, or a view.
struct Relation<'a> {
    name: &'a str,
    columns: &'a [ColumnInfo],
    view: Option<&'a ViewInfo>,
}

#[component]
pub fn Data(UiProps { ui }: &UiProps) -> Html {
    let PageRequest { table: chosen, instance, .. } = ui.screen.page.clone().unwrap_or_default();
    let Some(database) = ui.database() else { return empty("There is no database yet. Publish the module first.") };
    let tables = database.module.tables.iter().map(|it| Relation { name: &it.name, columns: &it.columns, view: None });
    let views =
        database.module.views.iter().map(|it| Relation { name: &it.name, columns: &it.columns, view: Some(it) });
    let relations: Vec<Relation> = tables.chain(views).collect();
    let Some(shown) = relations.iter().find(|relation| relation.name == chosen).or(relations.first()) else {
        return empty("The module has no tables or views.");
    };

    let choice = |relation: &Relation| {
        let note = match relation.view {
            Some(view) if trouble::is_stale(database, &view.name) => badge(Tone::Warn, "view, out of date"),
            Some(_) => badge(Tone::Plain, "view"),
            None => badge(Tone::Plain, &grouped(database.row_counts.get(relation.name).copied().unwrap_or_default())),
        };
        let onclick = ui.on_click(show(relation.name, None));
        html! {
            <button class="button" aria-pressed={(relation.name == shown.name).to_string()} {onclick}>
                <code>{relation.name}</code>{note}
            </button>
        }
    };
    html! {
        <div class="data">
            <div class="relations row scroll" role="group" aria-label="Tables and views">{for relations.iter().map(choice)}</div>
            {drift(ui, database)}
            {last_failure(ui)}
            {match shown.view {
                Some(view) => materialized(ui, database, view, instance),
                None => html! {
                    <>
                        {grid(ui, shown.name, shown.columns, None)}
                        <Tools ui={ui.clone()} name={shown.name.to_owned()} instance={None} />
                        {hint("Click a cell to edit it. Each edit or deletion is a step in the timeline.")}
                    </>
                },
            }}
        </div>
    }
}

/// Turns to a table, or to a view and one of its instances.
pub fn show(name: &str, instance: Option<usize>) -> Message {
    Message::ShowRows(PageRequest { table: name.into(), instance, ..PageRequest::default() })
}

fn grid(ui: &Ui, name: &str, columns: &[ColumnInfo], instance: Option<usize>) -> Html {
    // The key starts another table unsorted and at its top.
    let key = format!("{name} {instance:?} {}", columns.len());
    [html! { <Grid {key} ui={ui.clone()} table={name.to_owned()} columns={columns.to_vec()} {instance} /> }]
        .into_iter()
        .collect()
}

fn materialized(ui: &Ui, database: &DatabaseInfo, view: &ViewInfo, chosen: Option<usize>) -> Html {
    if database.drift.lost.contains(&view.name) {
        return empty("The database has lost this view.");
    }
    let instances: Vec<&InstanceInfo> =
        database.instances.iter().filter(|instance| instance.view == view.name).collect();
    let first_stale = || instances.iter().position(|instance| instance.stale);
    let position = chosen.filter(|position| *position < instances.len()).or_else(first_stale).unwrap_or_default();
    let labels = instances.iter().map(|instance| label(instance)).collect();
    let name = view.name.clone();
    let on_choice = ui.dispatch.reform(move |position| show(&name, Some(position)));
    html! {
        <>
            if instances.is_empty() {
                {hint("Nobody has read this view, so it is not materialized, and a publish does not run it.")}
            } else {
                <div class="row">{field("Materialized for", select(labels, position, on_choice))}</div>
                if instances[position].stale { {trouble::stale_rows()} }
                {grid(ui, &view.name, &view.columns, Some(position))}
            }
            <Tools ui={ui.clone()} name={view.name.clone()} instance={(!instances.is_empty()).then_some(position)} />
            <div class="row">
                if instances.is_empty() && view.params.is_empty() {
                    {button("Read it as the owner", ui.play_on_click(Action::sql(&format!("SELECT * FROM \"{}\"", view.name))))}
                }
                if !view.anonymous && view.params.is_empty() {
                    {button("Read it as everyone", ui.play_on_click(Action::ReadAsEveryone(format!("\"{}\"", view.name))))}
                }
                {button("Drop it behind the module's back", ui.play_on_click(Action::DropView(view.name.clone())))}
            </div>
        </>
    }
}

fn label(InstanceInfo { sender, args, rows, subscribers, stale, .. }: &InstanceInfo) -> String {
    let args = if args.is_empty() { String::new() } else { format!(" ({})", args.join(", ")) };
    let sender = short_sender(sender.as_deref().unwrap_or("everyone"));
    let stale = if *stale { ", out of date" } else { "" };
    format!("{sender}{args}: {}, {}{stale}", count(*rows, "row"), count(*subscribers, "subscriber"))
}

fn drift(ui: &Ui, DatabaseInfo { drift, .. }: &DatabaseInfo) -> Html {
    if drift.is_empty() {
        return Html::default();
    }
    let lost = drift.lost.iter().map(|view| format!(" It has lost `{view}`."));
    let stray = drift.stray.iter().map(|view| format!(" It has `{view}`, which the module does not."));
    let text = format!("The database has drifted from its module.{}", lost.chain(stray).collect::<String>());
    html! {
        <div class="note warn row">
            <p class="statement">{prose(&text)}</p>
            {button("Reconcile (Rehearsal's own)", ui.play_on_click(Action::Reconcile))}
        </div>
    }
}
