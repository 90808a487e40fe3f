//! How many rows a view can take before it exhausts the budget.

use super::{ViewDialogProps, plot, sample_args, table_field, tables};
use crate::errand;
use crate::ui::modal::Modal;
use crate::ui::task::use_task;
use crate::ui::text::{disclosure, hint, prose, row_of, sheet};
use crate::ui::{Ui, with};
use crate::wording::grouped;
use rehearsal_engine::probe::{Headroom, HeadroomRequest};
use yew::prelude::*;

#[component]
pub(super) fn HeadroomDialog(ViewDialogProps { ui, view, on_close }: &ViewDialogProps) -> Html {
    let (table, measuring) = (use_state(|| likeliest_table(ui, &view.name)), use_task::<Headroom>());
    use_effect_with(
        (*table).clone(),
        with!(ui, view, measuring => move |table: &String| {
            let args = sample_args(&view);
            let request = HeadroomRequest { view: view.name, table: table.clone(), args, ..HeadroomRequest::default() };
            measuring.run(async move { ui.ask(errand::Headroom(request)).await });
        }),
    );
    html! {
        <Modal title={format!("Headroom of {}", view.name)} {on_close}>
            <div class="row">{table_field(ui, "As this table grows", &table, &table)}</div>
            {measuring.status(ui, "Running the view at several sizes…")}
            {for measuring.value().map(|headroom| estimate(headroom, &table))}
        </Modal>
    }
}

fn estimate(headroom: &Headroom, table: &str) -> Html {
    let words = match headroom.exhausted_at {
        Some(rows) => format!("It exhausts the budget at about {} rows in `{table}`.", grouped(rough(rows))),
        None => format!("More rows in `{table}` do not bring it near the budget."),
    };
    let points = headroom.points.iter().map(|point| row_of(&vec![grouped(point.rows), grouped(point.fuel)]));
    html! {
        <>
            <p class="note plain" role="status"><strong>{"Estimate: "}</strong>{prose(&words)}</p>
            {plot::view(headroom)}
            {hint("The dots are runs on generated rows, and the dashed line goes on as they do. Your own rows may cost more or less.")}
            {disclosure("The runs", sheet("Runs", &["Rows", "Fuel"], points.collect()))}
        </>
    }
}

/// Its first two digits, which are all that an estimate can claim.
fn rough(rows: u64) -> u64 {
    rows - rows % 10u64.pow(rows.max(10).ilog10() - 1)
}

/// The largest table that the view is known to read, or else the largest of all.
fn likeliest_table(ui: &Ui, view: &str) -> String {
    let Some(database) = ui.database() else { return String::new() };
    let is_read = |table: &String| database.instances.iter().any(|it| it.view == view && it.follows.contains(table));
    tables(ui)
        .into_iter()
        .rev()
        .max_by_key(|table| (is_read(table), database.row_counts.get(table)))
        .unwrap_or_default()
}
