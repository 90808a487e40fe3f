//! Rows in bulk: bringing them in, taking them out, and what more of them would do to a view.

mod generate;
mod headroom;
mod import;
mod plot;
mod probing;
mod senders;

pub use import::ImportDialog;

use super::browser::download;
use super::controls::button;
use super::task::use_task;
use super::{Ui, with};
use crate::errand::{Export, ExportRequest};
use generate::GenerateDialog;
use headroom::HeadroomDialog;
use rehearsal_engine::data::ExportFormat;
use rehearsal_engine::host::ViewInfo;
use senders::SendersDialog;
use yew::prelude::*;

#[derive(Clone, Copy)]
enum Tool {
    Import,
    Generate,
    Headroom,
    Senders,
}

#[derive(PartialEq, Properties)]
pub struct ToolsProps {
    pub ui: Ui,
    /// The table or view that the grid shows.
    pub name: String,
    /// Which of a view's instances.
    pub instance: Option<usize>,
}

#[derive(Clone, PartialEq, Properties)]
struct ViewDialogProps {
    ui: Ui,
    view: ViewInfo,
    on_close: Callback<()>,
}

#[component]
pub fn Tools(ToolsProps { ui, name, instance }: &ToolsProps) -> Html {
    let (tool, exporting) = (use_state(|| None), use_task());
    let view = ui.database().and_then(|database| database.module.views.iter().find(|view| view.name == *name));
    let opener = |label, opened| button(label, with!(tool => move |_| tool.set(Some(opened))).into());
    let exporter = |label, format, extension| {
        let errand = Export(ExportRequest { table: name.clone(), instance: *instance, format });
        let file = format!("{name}.{extension}");
        let export = with!(ui, exporting => move |_| exporting.run(export(ui.clone(), errand.clone(), file.clone())));
        button(label, export.into())
    };
    let on_close = Callback::from(with!(tool => move |()| tool.set(None)));
    let about = view.map(|view| ViewDialogProps { ui: ui.clone(), view: view.clone(), on_close: on_close.clone() });
    html! {
        <>
            <div class="row">
                if let Some(view) = view {
                    {opener("Headroom", Tool::Headroom)}
                    if !view.anonymous { {opener("Run for each identity", Tool::Senders)} }
                } else if tables(ui).contains(name) {
                    {opener("Import rows", Tool::Import)}
                    {opener("Generate rows", Tool::Generate)}
                }
                if view.is_none() || instance.is_some() {
                    {exporter("Export CSV", ExportFormat::Csv, "csv")}
                    {exporter("Export JSON", ExportFormat::Json, "json")}
                }
            </div>
            {exporting.status(ui, "Exporting…")}
            {match (*tool, about) {
                (Some(Tool::Import), _) => html! { <ImportDialog ui={ui.clone()} table={name.clone()} {on_close} /> },
                (Some(Tool::Generate), _) => html! { <GenerateDialog ui={ui.clone()} table={name.clone()} {on_close} /> },
                (Some(Tool::Headroom), Some(about)) => html! { <HeadroomDialog ..about /> },
                (Some(Tool::Senders), Some(about)) => html! { <SendersDialog ..about /> },
                _ => Html::default(),
            }}
        </>
    }
}

async fn export(ui: Ui, errand: Export, file: String) -> Result<(), String> {
    download(&file, &ui.ask(errand).await?);
    Ok(())
}

/// The tables that keep rows.
fn tables(ui: &Ui) -> Vec<String> {
    let tables = ui.database().into_iter().flat_map(|database| &database.module.tables);
    tables.filter(|table| !table.event).map(|table| table.name.clone()).collect()
}
