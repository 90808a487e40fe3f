//! Runs a view for each identity in the rows, to find the user whose data breaks it.

use super::{ViewDialogProps, sample_args};
use crate::errand::{Senders, SendersRequest};
use crate::model::{Message, Tab};
use crate::ui::modal::Modal;
use crate::ui::task::use_task;
use crate::ui::text::{Tone, hint, sheet};
use crate::ui::{Ui, with};
use crate::wording::grouped;
use rehearsal_engine::host::{Action, Ending};
use rehearsal_engine::probe::{SenderFailure, Survey};
use rehearsal_engine::program::Stop;
use yew::prelude::*;

#[component]
pub(super) fn SendersDialog(ViewDialogProps { ui, view, on_close }: &ViewDialogProps) -> Html {
    let surveying = use_task::<Survey>();
    use_effect_with(
        (),
        with!(ui, view, surveying => move |()| {
            surveying.run(async move { ui.ask(Senders(SendersRequest { args: sample_args(&view), view: view.name })).await });
        }),
    );
    let query = view.params.is_empty().then(|| format!("SELECT * FROM \"{}\"", view.name));
    html! {
        <Modal title={format!("{} for each identity", view.name)} {on_close}>
            {surveying.status(ui, "Running the view for each identity in the rows…")}
            {for surveying.value().map(|survey| findings(ui, survey, query.as_deref(), on_close))}
        </Modal>
    }
}

fn findings(
    ui: &Ui,
    Survey { tried, untried, failures }: &Survey,
    query: Option<&str>,
    on_close: &Callback<()>,
) -> Html {
    let (tone, words) = match (failures.len(), grouped(*tried as u64)) {
        _ if tried + untried == 0 => (Tone::Plain, "The rows hold no identity.".into()),
        (0, tried) if *untried > 0 => {
            (Tone::Warn, format!("It runs for the first {tried} of the identities in the rows."))
        }
        (0, tried) => (Tone::Good, format!("It runs for every identity in the rows: {tried} in all.")),
        (failed, tried) => (Tone::Bad, format!("It fails for {failed} of {tried}.")),
    };
    let row = |SenderFailure { sender, call }: &SenderFailure| {
        let read = query.map(|query| Action::Sql { statement: query.into(), client: sender.clone() });
        let read = read.map(|read| {
            with!(ui, on_close => move |_| {
                ui.send(Message::Play(read.clone()));
                ui.send(Message::ShowTab(Tab::Console));
                on_close.emit(());
            })
        });
        html! {
            <tr>
                <td class="mono"><p class="identity">{sender}</p></td>
                <td><p>{how(&call.ending)}</p>if let Some(onclick) = read { <button class="link" {onclick}>{"Read it as them"}</button> }</td>
            </tr>
        }
    };
    html! {
        <>
            <p class={classes!("note", tone)} role="status">{words}</p>
            if *untried > 0 { {hint(&format!("It was not run for {} more.", grouped(*untried as u64)))} }
            if !failures.is_empty() { {sheet("Failures", &["Identity", "What happens"], failures.iter().map(row).collect())} }
        </>
    }
}

fn how(ending: &Ending) -> String {
    match ending {
        Ending::Stopped(Stop::Panic { message, .. }) => format!("It panics: {message}"),
        Ending::Stopped(Stop::BudgetExceeded { .. }) => "It exhausts the budget.".into(),
        Ending::DuplicateKey { column, key, .. } => format!("It gives two rows with {column} = {key}."),
        Ending::BadQuery { error, .. } | Ending::Error(error) => error.clone(),
        _ => "It traps.".into(),
    }
}
