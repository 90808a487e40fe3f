//! Who is connected, and what each client has been sent.

use super::Ui;
use super::controls::button;
use super::report::sent_rows;
use super::text::{Tone, badge, empty, hint, shortened};
use crate::sorted;
use rehearsal_engine::host::{Action, ClientInfo};
use yew::prelude::*;

const MAX_STEPS_SHOWN: usize = 30;

pub fn view(ui: &Ui) -> Html {
    let connected = ui.database().map_or(&[][..], |database| &database.clients);
    let heard_of =
        ui.history().flat_map(|(_, account)| account.outcome.sent.keys().chain(&account.outcome.disconnected));
    let names = sorted::names(connected.iter().map(|client| &client.name).chain(heard_of));
    if names.is_empty() {
        return empty("No client has connected. Connect or subscribe in the console.");
    }
    let card = |name: &String| client(ui, name, connected.iter().find(|client| client.name == *name));
    html! { <ul class="stack">{for names.iter().map(card)}</ul> }
}

fn client(ui: &Ui, name: &str, connection: Option<&ClientInfo>) -> Html {
    let subscription = |query: &String| {
        let unsubscribe = Action::Unsubscribe { query: query.clone(), client: name.into() };
        html! { <div class="row"><p class="grow mono">{query}</p>{button("Unsubscribe", ui.play_on_click(unsubscribe))}</div> }
    };
    let sent: Vec<_> =
        ui.history().enumerate().filter(|(_, (_, account))| account.outcome.sent.contains_key(name)).collect();
    let latest = sent.iter().rev().take(MAX_STEPS_SHOWN);
    html! {
        <li class="card stack">
            <div class="row">
                <h2 class="client">{name}</h2>
                <span class="grow">
                    {if connection.is_some() { badge(Tone::Good, "connected") } else { badge(Tone::Plain, "disconnected") }}
                </span>
                {match connection {
                    Some(_) => button("Disconnect", ui.play_on_click(Action::Disconnect { client: name.into() })),
                    None => button("Connect", ui.play_on_click(Action::Connect { client: name.into() })),
                }}
            </div>
            if let Some(client) = connection {
                <p class="mono muted">{&client.identity}</p>
                {for client.subscriptions.iter().map(subscription)}
            }
            <h3>{"Has been sent"}</h3>
            if sent.is_empty() { {hint("Nothing yet.")} }
            {for latest.map(|(position, (_, account))| sent_rows(account, name, &format!("Step {}", position + 1)))}
            {shortened(MAX_STEPS_SHOWN, sent.len(), "steps, the latest")}
        </li>
    }
}
