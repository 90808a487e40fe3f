//! Runs a view for each identity in the rows, to find the user whose data breaks it.

use super::ViewDialogProps;
use super::probing::{known_arguments, with_arguments};
use crate::errand::{ReadArguments, Senders, SendersRequest};
use crate::model::{Message, Tab};
use crate::ui::arguments::use_arguments;
use crate::ui::controls::on_submit;
use crate::ui::data::what_it_does;
use crate::ui::modal::Modal;
use crate::ui::task::use_task;
use crate::ui::text::{Tone, hint, prose, sheet};
use crate::ui::{Ui, with};
use crate::wording::grouped;
use rehearsal_engine::host::Action;
use rehearsal_engine::probe::{SenderFailure, Survey};
use yew::prelude::*;

/// An answer, and the words for the arguments that it was found with.
type Surveyed = (Survey, String);

#[component]
pub(super) fn SendersDialog(ViewDialogProps { ui, view, on_close }: &ViewDialogProps) -> Html {
    let (known, surveying) = (known_arguments(ui, view), use_task::<Surveyed>());
    let (starts_at_once, arguments) = (known.is_some(), use_arguments(known.unwrap_or_default()));
    let fields = arguments.fields(&view.name, &view.params);
    let survey = with!(ui, view, surveying => move || {
        let (args, words) = (ui.ask(ReadArguments(fields.clone())), with_arguments(&view, &fields));
        let (ui, view) = (ui.clone(), view.name.clone());
        surveying.run(async move { Ok((ui.ask(Senders(SendersRequest { view, args: args.await? })).await?, words)) });
    });
    use_effect_with((), with!(survey => move |()| if starts_at_once { survey() }));

    let query = view.params.is_empty().then(|| format!("SELECT * FROM \"{}\"", view.name));
    html! {
        <Modal title={format!("{} for each identity", view.name)} {on_close}>
            if !view.params.is_empty() {
                <form class="row ends" onsubmit={on_submit(survey)}>
                    {arguments.view(&view.params)}<button class="button">{"Run"}</button>
                </form>
            }
            if surveying.is_idle() && !starts_at_once { {hint("Give the arguments that your clients read it with.")} }
            {surveying.status(ui, "Running the view for each identity in the rows…")}
            {for surveying.value().map(|surveyed| findings(ui, surveyed, query.as_deref(), on_close))}
        </Modal>
    }
}

fn findings(
    ui: &Ui,
    (Survey { tried, untried, failures }, arguments): &Surveyed,
    query: Option<&str>,
    on_close: &Callback<()>,
) -> Html {
    let (tone, words) = match (failures.len(), grouped(*tried as u64)) {
        _ if tried + untried == 0 => (Tone::Plain, "The rows hold no identity.".into()),
        (0, tried) if *untried > 0 => {
            (Tone::Warn, format!("It runs{arguments} for the first {tried} of the identities in the rows."))
        }
        (0, tried) => (Tone::Good, format!("It runs{arguments} for every identity in the rows: {tried} in all.")),
        (failed, tried) => (Tone::Bad, format!("It fails{arguments} for {failed} of {tried}.")),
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
                <td><p>{ui.mask().apply(&format!("It {}.", what_it_does(&call.ending)))}</p>if let Some(onclick) = read { <button class="link" {onclick}>{"Read it as them"}</button> }</td>
            </tr>
        }
    };
    html! {
        <>
            <p class={classes!("note", tone)} role="status">{prose(&words)}</p>
            if *untried > 0 { {hint(&format!("It was not run for {} more.", grouped(*untried as u64)))} }
            if !failures.is_empty() { {sheet("Failures", &["Identity", "What happens"], failures.iter().map(row).collect())} }
        </>
    }
}
