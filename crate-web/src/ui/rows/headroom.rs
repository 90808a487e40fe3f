//! How many rows a view can take before it exhausts the budget.

use super::probing::{known_arguments, with_arguments};
use super::{ViewDialogProps, plot, tables};
use crate::errand::{self, ReadArguments};
use crate::ui::arguments::use_arguments;
use crate::ui::controls::{field, input, on_submit, select};
use crate::ui::modal::Modal;
use crate::ui::task::use_task;
use crate::ui::text::{Tone, disclosure, hint, prose, row_of, sheet};
use crate::ui::{Ui, with};
use crate::wording::{count, grouped, short_sender};
use rehearsal_engine::probe::{Basis, Condition, Headroom, HeadroomRequest};
use yew::prelude::*;

/// An answer, and the words for the arguments that it was measured with.
type Measured = (Headroom, String);

#[component]
pub(super) fn HeadroomDialog(ViewDialogProps { ui, view, on_close }: &ViewDialogProps) -> Html {
    let known = known_arguments(ui, view);
    let (table, reader, measuring) = (use_state(|| 0usize), use_state(String::new), use_task::<Measured>());
    let (starts_at_once, arguments) = (known.is_some(), use_arguments(known.unwrap_or_default()));
    let fields = arguments.fields(&view.name, &view.params);
    let measure = with!(ui, view, reader, measuring => move |position: usize| {
        let table = position.checked_sub(1).and_then(|it| tables(&ui).into_iter().nth(it)).unwrap_or_default();
        let request = HeadroomRequest { view: view.name.clone(), table, sender: (*reader).clone(), ..Default::default() };
        let (ui, args, words) = (ui.clone(), ui.ask(ReadArguments(fields.clone())), with_arguments(&view, &fields));
        measuring.run(async move {
            let answer = ui.ask(errand::Headroom(HeadroomRequest { args: args.await?, ..request })).await;
            // A refusal may quote the view's panic.
            Ok((answer.map_err(|cause| ui.mask().apply(&cause))?, words))
        });
    });
    use_effect_with((), with!(measure => move |()| if starts_at_once { measure(0) }));

    let choices = ["Whichever runs out first".into()].into_iter().chain(tables(ui)).collect();
    let on_choice = with!(table, measure => move |position| {
        table.set(position);
        measure(position);
    });
    html! {
        <Modal title={format!("Headroom of {}", view.name)} {on_close}>
            <form class="row ends" onsubmit={on_submit(with!(table => move || measure(*table)))}>
                <div class="statement">{field("As this table grows", select(choices, *table, on_choice.into()))}</div>
                if !view.anonymous { {field("Reader", input("Reader", "the costliest", &reader))} }
                {arguments.view(&view.params)}
                <button class="button">{"Estimate"}</button>
            </form>
            if measuring.is_idle() && !starts_at_once { {hint("Give the arguments that your clients read it with.")} }
            {measuring.status(ui, "Running the view at several sizes…")}
            {for measuring.value().map(|measured| estimate(ui, measured))}
        </Modal>
    }
}

fn estimate(ui: &Ui, (headroom, arguments): &Measured) -> Html {
    let (tone, label, words) = finding(headroom);
    let reader = headroom.reader.as_deref().map_or("any reader".into(), |reader| format!("`{}`", short_sender(reader)));
    let points = headroom.points.iter().map(|point| row_of(&vec![grouped(point.rows), grouped(point.fuel)]));
    html! {
        <>
            <div class={classes!("note", tone)} role="status">
                <p><strong>{label}</strong>{prose(&words)}</p>
                <p>{prose(&format!("It was run for {reader}{arguments}."))}</p>
            </div>
            if headroom.readers_untried > 0 && headroom.basis != Basis::Already {
                <p class="note warn">
                    {format!("The work cap left {} untried, who may have less room.", count(headroom.readers_untried as u64, "reader"))}
                </p>
            }
            if !headroom.points.is_empty() {
                {plot::view(headroom)}
                {hint(&added_rows(ui, headroom))}
                {hint("The dots are runs, in Rehearsal's estimate of fuel. Other rows may cost more or less.")}
                {disclosure("The runs", sheet("Runs", &["Rows", "Fuel"], points.collect()))}
            }
        </>
    }
}

fn finding(Headroom { table, rows, points, exhausted_at, basis, .. }: &Headroom) -> (Tone, &'static str, String) {
    let (limit, passing) = (exhausted_at.unwrap_or_default(), grouped(points.last().map_or(0, |point| point.rows)));
    let now = format!("`{table}`, which has {} now", grouped(*rows));
    match basis {
        Basis::Already => (Tone::Bad, "No headroom: ", "It exhausts the budget with the rows that there are.".into()),
        Basis::Confirmed => {
            let words = format!("It passes at {passing} and exhausts the budget at {} in {now}.", count(limit, "row"));
            (Tone::Plain, "Confirmed by a run: ", words)
        }
        Basis::Extrapolated => {
            let words = format!("It exhausts the budget at about {} in {now}.", count(rough(limit), "row"));
            let tone = if limit <= *rows { Tone::Bad } else { Tone::Plain };
            (tone, "Estimate: ", words + " A run of that size would take too long.")
        }
        Basis::Flat => {
            (Tone::Plain, "No limit found: ", format!("Its fuel did not grow up to {passing} rows in `{table}`."))
        }
        Basis::Unread if table.is_empty() => (Tone::Plain, "Nothing to grow: ", "It read no table.".into()),
        Basis::Unread => (Tone::Plain, "Nothing to grow: ", format!("It did not read `{table}`.")),
    }
}

fn added_rows(ui: &Ui, Headroom { conditions, are_copies, furnished, .. }: &Headroom) -> String {
    let condition = |Condition { column, value, other_values }: &Condition| {
        let others = if *other_values == 0 {
            String::new()
        } else {
            format!(" or {}", count(*other_values as u64, "other value"))
        };
        format!("`{column} = {}`{others}", ui.mask().apply(value))
    };
    let shared: Vec<String> = conditions.iter().map(condition).collect();
    let shared = if shared.is_empty() { String::new() } else { format!(", all with {}", shared.join(" and ")) };
    let origin = if *are_copies { "copies of rows that it reads" } else { "generated" };
    let furnished = furnished.iter().map(|table| format!(" `{table}` was first given a row that the view looks for."));
    format!("The added rows are {origin}{shared}.{}", furnished.collect::<String>())
}

/// Its first two digits, which are all that an estimate can claim.
fn rough(rows: u64) -> u64 {
    rows - rows % 10u64.pow(rows.max(10).ilog10() - 1)
}
