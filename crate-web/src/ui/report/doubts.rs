//! What the check assumed, and how to settle that.

use super::Told;
use crate::model::{Draft, Message, Tab};
use crate::ui::controls::button;
use crate::ui::text::{Tone, hint, place, prose, section};
use crate::ui::{Ui, with};
use crate::wording::sentence;
use rehearsal_engine::check::{Doubt, Missing};
use yew::prelude::*;

pub fn view(ui: &Ui, told: Told) -> Html {
    let account = told.account;
    let Some(conclusion) = &account.conclusion else { return Html::default() };
    html! {
        <>
            if !conclusion.doubts.is_empty() {
                {section("In doubt", conclusion.doubts.iter().map(|it| doubt(ui, told, it)).collect())}
            }
            {for conclusion.notes.iter().map(|note| html! { <p class="note warn">{prose(&sentence(note))}</p> })}
        </>
    }
}

fn doubt(ui: &Ui, Told { entry, played, .. }: Told, doubt: &Doubt) -> Html {
    let (advice, tab, vouch) = match &doubt.missing {
        Missing::Rows(table) => (
            "Import the table's real rows, or state that it has none.",
            Some(("Go to Data", Tab::Data)),
            format!("State that {table} is empty"),
        ),
        Missing::Read { view, client } => (
            "If it is read on the server, read it here too.",
            None,
            format!("Read {view} as {}", client.as_deref().unwrap_or("everyone")),
        ),
        Missing::Arguments(_) => {
            ("Read it with the arguments that your clients use.", Some(("Go to Console", Tab::Console)), String::new())
        }
        Missing::Readers(_) => ("It matters only if a client reads that view.", None, String::new()),
        Missing::Environment => {
            ("Publish the deployed version with its environment, or pull it with `--with-env`.", None, String::new())
        }
        Missing::Nothing => ("", None, String::new()),
    };
    // After a publish, a step would come too late to say anything about the database that it went onto.
    let go_back = with!(ui, entry => move |_| {
        ui.send(Message::Visit(ui.workspace.cursor.saturating_sub(1)));
        if let Some(draft) = Draft::of(&entry) {
            ui.send(Message::Replace(draft, "The editor holds that publish again.".into()));
        }
        ui.send(Message::ShowForecast);
    });
    let buttons = match played {
        true => button("Go back to before this publish", go_back.into()),
        false => html! {
            <>
                {for tab.map(|(label, tab)| button(label, ui.on_click(Message::ShowTab(tab))))}
                {for doubt.action().map(|action| button(&vouch, ui.play_on_click(action)))}
            </>
        },
    };
    html! {
        <div class={classes!("doubt", "diagnosis", "card", "stack", Tone::Warn)}>
            <p>{prose(&sentence(&doubt.message))}{" "}{place(ui, doubt.at.as_ref().map(Into::into))}</p>
            if !advice.is_empty() { {hint(advice)} }
            if tab.is_some() || doubt.action().is_some() { <div class="row">{buttons}</div> }
        </div>
    }
}
