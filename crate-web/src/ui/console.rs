//! Using the database as a client does.

use super::arguments::use_arguments;
use super::controls::{button, complaint, field, input, on_submit, select};
use super::task::use_task;
use super::text::{empty, hint, section};
use super::{Ui, UiProps, report, with};
use crate::errand::{MakeStep, Typed};
use crate::model::Message;
use crate::wire;
use rehearsal_engine::host::{Action, DatabaseInfo, OWNER, ReducerInfo};
use rehearsal_engine::scenario::Step;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

#[component]
pub fn Console(UiProps { ui }: &UiProps) -> Html {
    let typed_client = use_state(String::new);
    let result = use_node_ref();
    let last_step = ui.last_step().filter(|(entry, _)| entry.source.is_none());
    use_effect_with(
        last_step.map(|_| ui.workspace.cursor),
        with!(result => move |_| {
            if let Some(result) = result.cast::<Element>() {
                let options = ScrollIntoViewOptions::new();
                options.set_block(ScrollLogicalPosition::Nearest);
                result.scroll_into_view_with_scroll_into_view_options(&options);
            }
        }),
    );

    let client = match typed_client.trim() {
        "" => OWNER.into(),
        typed => AttrValue::from(typed.strip_prefix("0x").filter(|hex| hex.len() == 64).unwrap_or(typed).to_owned()),
    };
    html! {
        <div class="stack loose">
            if let Some(database) = ui.database() {
                {caller(ui, database, &client, &typed_client)}
                <Reducers ui={ui.clone()} client={&client} />
                <Sql ui={ui.clone()} client={&client} />
                <Clock ui={ui.clone()} />
            } else {
                {empty("There is no database yet. Publish the module first.")}
            }
            <div ref={result}>{last_step.map(|(entry, account)| report::of_step(ui, entry, account))}</div>
        </div>
    }
}

fn caller(ui: &Ui, database: &DatabaseInfo, client: &str, typed: &UseStateHandle<String>) -> Html {
    let connection = if database.clients.iter().any(|connected| connected.name == client) {
        button("Disconnect", ui.play_on_click(Action::Disconnect { client: client.into() }))
    } else {
        button("Connect", ui.play_on_click(Action::Connect { client: client.into() }))
    };
    let name = input("Client", "owner, or any name, or an identity in hex", typed);
    section("Client", html! { <div class="row"><div class="grow">{name}</div>{connection}</div> })
}

#[derive(PartialEq, Properties)]
struct ClientProps {
    ui: Ui,
    client: AttrValue,
}

#[component]
fn Reducers(ClientProps { ui, client }: &ClientProps) -> Html {
    let (chosen, arguments, calling) = (use_state(String::new), use_arguments(Vec::new()), use_task());
    let declared = ui.database().into_iter().flat_map(|database| &database.module.reducers);
    let reducers: Vec<&ReducerInfo> = declared.filter(|reducer| !reducer.lifecycle).collect();
    let names: Vec<String> = reducers.iter().map(|reducer| reducer.name.clone()).collect();
    let position = names.iter().position(|name| *name == *chosen).unwrap_or_default();
    let Some(&reducer) = reducers.get(position) else {
        return section("Reducer", hint("The module has none to call."));
    };

    let on_choice = with!(chosen, names => move |position: usize| chosen.set(names[position].clone()));
    let call = Typed::Call { arguments: arguments.fields(&reducer.name, &reducer.params), client: client.to_string() };
    let onsubmit = on_submit(with!(ui, calling => move || calling.run(ui.ask(MakeStep(call.clone())))));
    section(
        "Reducer",
        html! {
            <form class="stack" {onsubmit}>
                <div class="row ends">
                    {field("Name", select(names, position, on_choice.into()))}
                    {arguments.view(&reducer.params)}
                    <button class="button">{"Call"}</button>
                </div>
                {complaint(calling.error())}
            </form>
        },
    )
}

#[component]
fn Sql(ClientProps { ui, client }: &ClientProps) -> Html {
    let typed = use_state(String::new);
    let module = ui.database().map(|database| &database.module);
    let first =
        module.and_then(|it| it.views.first().map(|view| &view.name).or(it.tables.first().map(|table| &table.name)));
    let suggestion = format!("SELECT * FROM {}", first.map_or("st_view", |name| name));
    let statement = if typed.trim().is_empty() { suggestion.clone() } else { typed.trim().to_owned() };

    let subscribe = Action::Subscribe { query: statement.clone(), client: client.to_string() };
    let run = Message::Play(Action::Sql { statement, client: client.to_string() });
    section(
        "SQL",
        html! {
            <form class="row" onsubmit={on_submit(with!(ui => move || ui.send(run.clone())))}>
                <div class="statement">{input("SQL", &suggestion, &typed)}</div>
                <button class="button">{"Run"}</button>
                {button("Subscribe", ui.play_on_click(subscribe))}
            </form>
        },
    )
}

#[derive(serde::Serialize)]
struct Advance<'a> {
    advance: &'a str,
}

#[component]
fn Clock(UiProps { ui }: &UiProps) -> Html {
    let duration = use_state(|| String::from("10m"));
    let refusal = use_state(|| None);
    let onsubmit = on_submit(with!(ui, duration, refusal => move || {
        // The step is read as a scenario's is, so that it takes the same lengths of time.
        let step = wire::from_js::<Step>(wire::to_js(&Advance { advance: &duration }));
        let played = step.map(|step| ui.send(Message::Play(step.action)));
        refusal.set(played.err().map(|_| "Write a length of time, such as 10m, 1h 30m or 250ms."));
    }));
    section(
        "Clock",
        html! {
            <form class="stack" {onsubmit}>
                <div class="row">
                    <code class="clock">{ui.server().map(|server| &server.clock)}</code>
                    <div class="duration">{input("Length of time", "10m", &duration)}</div>
                    <button class="button">{"Advance"}</button>
                </div>
                {complaint(*refusal)}
            </form>
        },
    )
}
