//! Shows what a file's rows would become, and then adds them.

use super::tables;
use crate::errand;
use crate::model::{Message, Pane, Tab};
use crate::ui::browser::{Files, Pick, Picked, picker};
use crate::ui::controls::{field, input, select, typed};
use crate::ui::data::{last_failure, show};
use crate::ui::modal::Modal;
use crate::ui::task::use_task;
use crate::ui::text::{disclosure, empty, hint, row_of, sheet, shortened};
use crate::ui::{Ui, with};
use crate::wording::count;
use rehearsal_engine::data::{DateOrder, Import, Preview};
use rehearsal_engine::host::Action;
use std::rc::Rc;
use yew::prelude::*;

const DATE_ORDERS: [(&str, Option<DateOrder>); 3] = [
    ("As the file shows", None),
    ("Day first", Some(DateOrder::DayFirst)),
    ("Month first", Some(DateOrder::MonthFirst)),
];

#[derive(PartialEq, Properties)]
pub struct ImportProps {
    pub ui: Ui,
    #[prop_or_default]
    pub table: Option<String>,
    #[prop_or_default]
    pub file: Option<Files>,
    pub on_close: Callback<()>,
}

#[component]
pub fn ImportDialog(ImportProps { ui, table, file, on_close }: &ImportProps) -> Html {
    let chosen = use_state(|| table.clone().unwrap_or_default());
    // A file may be dropped before the engine has said which tables there are.
    let table = if chosen.is_empty() { likeliest_table(ui, file.as_ref()) } else { (*chosen).clone() };
    let (pasted, dates, skipped) = (use_state(String::new), use_state(|| 0), use_state(String::new));
    let (reading, previewing) = (use_task::<(String, Rc<str>)>(), use_task::<(Preview, Import)>());
    use_effect_with((), with!(file, reading => move |()| file.into_iter().for_each(|file| reading.run(read(file)))));

    let text = reading.value().map_or_else(|| pasted.as_str().into(), |(_, text)| text.clone());
    let present = ui.database().and_then(|database| database.row_counts.get(&table)).copied().unwrap_or_default();
    let inputs = (text, table.clone(), *dates, (*skipped).clone(), ui.workspace.cursor);
    use_effect_with(
        inputs,
        with!(ui, previewing => move |(text, table, dates, skipped, _): &(Rc<str>, String, usize, String, _)| {
            if text.is_empty() || table.is_empty() {
                return previewing.clear();
            }
            let skip_columns = skipped.split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect();
            let import = Import { table: table.clone(), text: text.to_string(), dates: DATE_ORDERS[*dates].1, skip_columns };
            previewing.run(async move { Ok((ui.ask(errand::Preview(import.clone())).await?, import)) });
        }),
    );
    if tables(ui).is_empty() {
        let words = if ui.server().is_some() {
            "There is no table yet. Publish the module first."
        } else {
            "Starting the engine…"
        };
        return html! { <Modal title="Import rows" {on_close}>{empty(words)}</Modal> };
    }

    let on_pick = with!(reading => move |picked: Picked| reading.run(async { read(picked.files().await?).await }));
    let oninput = with!(pasted => move |event: InputEvent| pasted.set(typed(&event)));
    let commit = with!(ui, previewing, on_close => move |_| {
        let Some((_, import)) = previewing.value() else { return };
        ui.send(Message::Play(Action::Import(import.clone())));
        for message in [show(&import.table, None), Message::ShowPane(Pane::Output), Message::ShowTab(Tab::Data)] {
            ui.send(message);
        }
        on_close.emit(());
    });
    let orders = DATE_ORDERS.map(|(label, _)| label.to_owned()).into();
    let preview = previewing.value().map(|(preview, _)| preview);
    html! {
        <Modal title="Import rows" {on_close}>
            <div class="row ends">{table_field(ui, &table, &chosen)}{picker("Choose a file", Pick::File, on_pick.into())}</div>
            if let Some((name, _)) = reading.value() {
                {hint(&format!("From `{name}`"))}
            } else {
                {field("Or paste CSV, JSON, JSON Lines, or what spacetime sql prints", html! {
                    <textarea class="mono" rows="5" wrap="off" spellcheck="false" value={(*pasted).clone()} {oninput} />
                })}
            }
            {disclosure("Options", html! {
                <div class="row">
                    {field("Dates such as 01/02/2024", select(orders, *dates, with!(dates => move |position| dates.set(position)).into()))}
                    {field("Columns to leave out", input("Columns to leave out", "notes, total", &skipped))}
                </div>
            })}
            {reading.status(ui, "Reading…")}
            {previewing.status(ui, "Checking every row…")}
            {for preview.map(rows)}
            <div class="row">
                <button class="button primary" disabled={preview.is_none()} onclick={commit}>
                    {preview.map_or("Import".into(), |preview| format!("Import {}", count(preview.total as u64, "row")))}
                </button>
                if present > 0 {
                    <button class="button" onclick={ui.play_on_click(Action::Empty(table.clone()))}>
                        {format!("Delete its {} now", count(present, "row"))}
                    </button>
                }
            </div>
            if ui.last_step().is_some_and(|(entry, _)| matches!(entry.step.action, Action::Empty(_))) { {last_failure(ui)} }
        </Modal>
    }
}

fn table_field(ui: &Ui, shown: &str, chosen: &UseStateHandle<String>) -> Html {
    let names = tables(ui);
    let position = names.iter().position(|name| name == shown).unwrap_or_default();
    let on_choice =
        with!(names, chosen => move |position: usize| chosen.set(names.get(position).cloned().unwrap_or_default()));
    field("Into the table", select(names, position, on_choice.into()))
}

fn rows(Preview { columns, rows, total, notes, .. }: &Preview) -> Html {
    html! {
        <>
            {sheet("Preview", columns, rows.iter().map(row_of).collect())}
            {shortened(rows.len(), *total, "rows")}
            {for notes.iter().map(|note| hint(&note.to_string()))}
        </>
    }
}

async fn read(file: Files) -> Result<(String, Rc<str>), String> {
    let text = file.text().await?;
    if text.is_empty() { Err(format!("{} is empty.", file.name())) } else { Ok((file.name(), text.into())) }
}

/// The table with the longest name that is in the file's, or else the first.
fn likeliest_table(ui: &Ui, file: Option<&Files>) -> String {
    let file = file.map(Files::name).unwrap_or_default().to_ascii_lowercase();
    let likeness = |table: &String| file.contains(table.as_str()).then_some(table.len());
    tables(ui).into_iter().rev().max_by_key(likeness).unwrap_or_default()
}
