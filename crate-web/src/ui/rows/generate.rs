//! Fills a table with plausible rows.

use crate::model::Message;
use crate::ui::controls::{complaint, field, input, on_submit};
use crate::ui::modal::Modal;
use crate::ui::text::hint;
use crate::ui::{Ui, with};
use rehearsal_engine::data::Generate;
use rehearsal_engine::host::Action;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct GenerateProps {
    pub ui: Ui,
    pub table: String,
    pub on_close: Callback<()>,
}

#[component]
pub fn GenerateDialog(GenerateProps { ui, table, on_close }: &GenerateProps) -> Html {
    let (rows, seed) = (use_state(|| "1,000".to_owned()), use_state(|| "1".to_owned()));
    let generate = whole(&rows).zip(whole(&seed)).map(|(rows, seed)| Generate { table: table.clone(), rows, seed });
    let onsubmit = on_submit(with!(ui, generate, on_close => move || {
        if let Some(generate) = &generate {
            ui.send(Message::Play(Action::Generate(generate.clone())));
            on_close.emit(());
        }
    }));
    html! {
        <Modal title="Generate rows" {on_close}>
            <form class="stack" {onsubmit}>
                {hint(&format!("Adds plausible rows to `{table}`, within its constraints. The same seed gives the same rows."))}
                {hint("A column such as `guild_id` takes the keys of the table `guild`, so fill that table first.")}
                <div class="row ends">
                    {field("Rows", input("Rows", "", &rows))}
                    {field("Seed", input("Seed", "", &seed))}
                    <button class="button primary" disabled={generate.is_none()}>{"Generate"}</button>
                </div>
                {complaint(generate.is_none().then_some("Write whole numbers, up to 4,294,967,295."))}
            </form>
        </Modal>
    }
}

fn whole(text: &str) -> Option<u64> {
    text.replace([',', '_', ' '], "").parse::<u32>().ok().map(u64::from)
}
