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
                {features(ui)}
                {disclosure("Build variables", html! { <>{hint("What `env!` and `option_env!` see.")}{build_variables(ui)}</> })}
            </div>
        </details>
    }
}

/// Takes effect when it is left, since half of a feature's name is a compile error.
fn features(ui: &Ui) -> Html {
    let value = Vec::from_iter(ui.workspace.draft.publish.build.features.iter().cloned()).join(", ");
    let onchange = with!(ui => move |event: Event| {
        let text = event.target_unchecked_into::<web_sys::HtmlInputElement>().value();
        let features = text.split([',', ' ']).filter(|name| !name.is_empty()).map(String::from).collect();
        ui.send(Message::Revise(ui.revised(|draft| draft.publish.build.features = features)));
    });
    field("Cargo features", html! { <input class="mono" placeholder="Besides the default ones" {value} {onchange} /> })
}

fn settings(ui: &Ui, server: &Description) -> Html {
    let play =
        |action: fn(u64) -> Action| ui.dispatch.reform(move |fuel: Option<u64>| Message::Adjust(fuel.map(action)));
    let on_leave = ui.dispatch.reform(|()| Message::LeaveField);
    let runner = RUNNERS.iter().position(|(_, runner)| *runner == server.runner).unwrap_or_default();
    let on_runner = ui.dispatch.reform(|chosen: usize| Message::Play(Action::Runner(RUNNERS[chosen].1)));
    html! {
        <>
            <div class="row starts">
                <FuelField label="Budget" fuel={server.budget} on_change={play(Action::Budget)} on_leave={&on_leave} />
                <FuelField label="Work cap" fuel={server.work_cap} on_change={play(Action::WorkCap)} {on_leave} />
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
    /// Is given nothing while the text is refused, or is the amount that the field started with.
    on_change: Callback<Option<u64>>,
    on_leave: Callback<()>,
}

#[derive(Clone)]
struct Typing {
    text: String,
    fuel_before: u64,
}

/// Takes effect as it is typed, and shows the amount in full once it is left.
#[component]
fn FuelField(FuelFieldProps { label, fuel, on_change, on_leave }: &FuelFieldProps) -> Html {
    let typing = use_state(|| None::<Typing>);
    let refusal = typing.as_ref().and_then(|typing| parse_fuel(&typing.text).err());
    let fuel_before = typing.as_ref().map_or(*fuel, |typing| typing.fuel_before);
    let oninput = with!(typing, on_change => move |event: InputEvent| {
        let text = typed(&event);
        on_change.emit(parse_fuel(&text).ok().filter(|fuel| *fuel != fuel_before));
        typing.set(Some(Typing { text, fuel_before }));
    });
    let onblur = with!(typing, on_leave => move |_| {
        typing.set(None);
        on_leave.emit(());
    });
    let value = typing.as_ref().map_or_else(|| grouped(*fuel), |typing| typing.text.clone());
    html! {
        <div class="field">
            {field(label, html! { <input class="mono" aria-invalid={refusal.is_some().to_string()} {value} {oninput} {onblur} /> })}
            {complaint(refusal)}
        </div>
    }
}
