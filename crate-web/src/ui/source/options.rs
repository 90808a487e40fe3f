//! The flags of the publish, and the settings of the server.

use super::environment::build_variables;
use crate::model::Message;
use crate::ui::controls::{checkbox, complaint, field, select, typed};
use crate::ui::text::{Tone, badge, disclosure, hint};
use crate::ui::{Ui, with};
use crate::wording::{brief, grouped, parse_fuel};
use rehearsal_engine::host::{Action, Description, Publish, Runner};
use yew::prelude::*;

type Flag = fn(&mut Publish) -> &mut bool;

const FLAGS: [(&str, Flag); 4] = [
    ("Disconnect clients", |publish| &mut publish.break_clients),
    ("Delete data", |publish| &mut publish.delete_data),
    ("Replace the environment", |publish| &mut publish.replace_env),
    ("Skip init (Rehearsal's own)", |publish| &mut publish.skip_init),
];

const RUNNERS: [(&str, Runner); 2] = [("Wasm", Runner::Wasm), ("JavaScript", Runner::JavaScript)];

pub fn view(ui: &Ui) -> Html {
    let mut publish = ui.workspace.draft.publish.clone();
    let flags = FLAGS.map(|(label, flag)| (label, *flag(&mut publish), flag));
    let toggle = |(label, is_set, flag): (&str, bool, Flag)| {
        checkbox(label, is_set, ui.on_click(Message::Revise(ui.revised(|draft| *flag(&mut draft.publish) = !is_set))))
    };
    html! {
        <details class="drawer">
            <summary>
                {"Options"}
                if let Some(server) = ui.server() { {badge(Tone::Plain, &format!("budget {}", brief(server.budget)))} }
                {for flags.iter().filter(|(_, is_set, _)| *is_set).map(|(label, ..)| badge(Tone::Warn, &label.to_ascii_lowercase()))}
            </summary>
            <div class="stack">
                <div class="row flags">{for flags.map(toggle)}</div>
                {ui.server().map(|server| settings(ui, server))}
                {disclosure("Build variables", html! { <>{hint("What `env!` and `option_env!` see.")}{build_variables(ui)}</> })}
            </div>
        </details>
    }
}

fn settings(ui: &Ui, server: &Description) -> Html {
    let play = |action: fn(u64) -> Action| ui.dispatch.reform(move |fuel| Message::Play(action(fuel)));
    let runner = RUNNERS.iter().position(|(_, runner)| *runner == server.runner).unwrap_or_default();
    let on_runner = ui.dispatch.reform(|chosen: usize| Message::Play(Action::Runner(RUNNERS[chosen].1)));
    html! {
        <>
            <div class="row starts">
                <FuelField label="Budget" fuel={server.budget} on_change={play(Action::Budget)} />
                <FuelField label="Work cap" fuel={server.work_cap} on_change={play(Action::WorkCap)} />
                {field("Runner", select(RUNNERS.map(|(name, _)| name.into()).into(), runner, on_runner))}
            </div>
            {hint("The budget is the fuel that the server gives each call. Past the work cap, Rehearsal stops a step and gives no verdict.")}
        </>
    }
}

#[derive(PartialEq, Properties)]
struct FuelFieldProps {
    label: &'static str,
    fuel: u64,
    on_change: Callback<u64>,
}

/// Takes effect as it is typed, and shows the amount in full once it is left.
#[component]
fn FuelField(FuelFieldProps { label, fuel, on_change }: &FuelFieldProps) -> Html {
    let typing = use_state(|| None::<String>);
    let refusal = typing.as_deref().and_then(|text| parse_fuel(text).err());
    let oninput = with!(typing, on_change => move |event: InputEvent| {
        let text = typed(&event);
        if let Ok(fuel) = parse_fuel(&text) {
            on_change.emit(fuel);
        }
        typing.set(Some(text));
    });
    let onblur = with!(typing => move |_| typing.set(None));
    let value = (*typing).clone().unwrap_or_else(|| grouped(*fuel));
    html! {
        <div class="field">
            {field(label, html! { <input class="mono" aria-invalid={refusal.is_some().to_string()} {value} {oninput} {onblur} /> })}
            {complaint(refusal)}
        </div>
    }
}
