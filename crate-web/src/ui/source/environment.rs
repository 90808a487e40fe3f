//! The environment as the publish will leave it, and the variables that the build sees.

use crate::model::Message;
use crate::sorted;
use crate::ui::controls::{complaint, focus_in, icon_button, input, on_submit, typed};
use crate::ui::icon::Icon;
use crate::ui::keep::{EnvFileButton, eye};
use crate::ui::text::{Tone, badge, code};
use crate::ui::{Ui, UiProps, with};
use crate::wording::count;
use rehearsal_engine::host::EnvKeyInfo;
use web_sys::Element;
use yew::prelude::*;

#[component]
pub fn Environment(UiProps { ui }: &UiProps) -> Html {
    let publish = &ui.workspace.draft.publish;
    let declared = ui.declarations().map_or(&[][..], |module| &module.env_keys);
    let stored = ui.database().into_iter().flat_map(|database| database.env.keys());
    let edited = publish.env.keys().chain(&publish.unset_env);
    let keys = sorted::names(stored.chain(edited).chain(declared.iter().map(|key| &key.name)));
    let edits = keys.iter().filter(|key| value(ui, key) != stored_value(ui, key)).count();

    let drawer = use_node_ref();
    use_effect_with(
        !publish.unset_env.is_empty(),
        with!(drawer => move |is_telling: &bool| {
            if let Some(drawer) = drawer.cast::<Element>().filter(|_| *is_telling) {
                drawer.set_attribute("open", "").ok();
            }
        }),
    );
    let on_add = with!(ui => move |(key, value): (String, String)| ui.send(set(&ui, &key, Some(&value))));
    html! {
        <details class="drawer" ref={drawer}>
            <summary>
                {"Environment"}
                if !keys.is_empty() { {badge(Tone::Plain, &count(keys.len() as u64, "key"))} }
                if edits > 0 { {badge(Tone::Warn, &count(edits as u64, "change"))} }
            </summary>
            <div class="stack">
                <div class="variables">
                    {for keys.iter().map(|key| row(ui, key, declared.iter().find(|declared| declared.name == *key)))}
                </div>
                <NewVariable noun="key" {on_add} />
                <EnvFileButton ui={ui.clone()} />
            </div>
        </details>
    }
}

fn stored_value<'a>(ui: &'a Ui, key: &str) -> Option<&'a str> {
    ui.database()?.env.get(key).map(String::as_str)
}

fn value<'a>(ui: &'a Ui, key: &str) -> Option<&'a str> {
    ui.workspace.draft.key(key, stored_value(ui, key))
}

fn set(ui: &Ui, key: &str, value: Option<&str>) -> Message {
    Message::Revise(ui.revised(|draft| draft.set_key(key, value, stored_value(ui, key))))
}

fn row(ui: &Ui, key: &str, declared: Option<&EnvKeyInfo>) -> Html {
    let (stored, value) = (stored_value(ui, key), value(ui, key));
    let (tone, status) = match (stored, value) {
        (Some(_), None) => (Tone::Bad, "removed"),
        (None, None) if declared.is_some_and(|key| !key.optional) => (Tone::Bad, "required"),
        (None, None) => (Tone::Plain, "not set"),
        (None, Some(_)) => (Tone::Good, "new"),
        _ if stored != value => (Tone::Warn, "changed"),
        _ if declared.is_none() => (Tone::Plain, "undeclared"),
        _ => (Tone::Plain, ""),
    };
    let action = match (stored, value) {
        (Some(_), None) => icon_button(Icon::Undo, &format!("Restore {key}"), ui.on_click(set(ui, key, stored))),
        (_, Some(_)) => icon_button(Icon::Trash, &format!("Remove {key}"), ui.on_click(set(ui, key, None))),
        (None, None) => html! { <span /> },
    };
    let allowed = declared.map(|key| key.allowed.join(" | ")).unwrap_or_default();
    let placeholder =
        if value.is_none() { stored.map_or(allowed, |stored| ui.shown_value(key, stored).into()) } else { allowed };
    let key_typed = key.to_owned();
    let oninput = with!(ui => move |event: InputEvent| ui.send(set(&ui, &key_typed, Some(&typed(&event)))));
    html! {
        <div key={key} class={(status == "removed").then_some("removed")}>
            {code(key)}
            {value_input(ui, key, value, placeholder, oninput.into())}
            <span>if !status.is_empty() { {badge(tone, status)} }</span>
            {action}
        </div>
    }
}

fn value_input(ui: &Ui, key: &str, value: Option<&str>, placeholder: String, oninput: Callback<InputEvent>) -> Html {
    let text = value.unwrap_or_default();
    let kind = if ui.hides(key, text) { "password" } else { "text" };
    html! {
        <div class="secret">
            <input class="mono" type={kind} aria-label={format!("Value of {key}")} value={text.to_owned()} {placeholder}
                spellcheck="false" autocapitalize="off" autocomplete="off" {oninput} />
            {eye(ui, key, value)}
        </div>
    }
}

/// What `env!` and `option_env!` see.
pub fn build_variables(ui: &Ui) -> Html {
    let set = with!(ui => move |name: &str, value: Option<String>| {
        Message::Revise(ui.revised(|draft| match value {
            Some(value) => drop(draft.publish.build.env.insert(name.into(), value)),
            None => drop(draft.publish.build.env.remove(name)),
        }))
    });
    let row = |(name, value): (&String, &String)| {
        let oninput = ui.dispatch.reform(with!(set, name => move |event: InputEvent| set(&name, Some(typed(&event)))));
        html! {
            <div key={name.as_str()}>
                {code(name)}
                {value_input(ui, name, Some(value), String::new(), oninput)}
                <span />
                {icon_button(Icon::Trash, &format!("Remove {name}"), ui.on_click(set(name, None)))}
            </div>
        }
    };
    let on_add = ui.dispatch.reform(with!(set => move |(name, value): (String, String)| set(&name, Some(value))));
    html! {
        <>
            <div class="variables">{for ui.workspace.draft.publish.build.env.iter().map(row)}</div>
            <NewVariable noun="build variable" {on_add} />
        </>
    }
}

#[derive(PartialEq, Properties)]
struct NewVariableProps {
    noun: &'static str,
    on_add: Callback<(String, String)>,
}

#[component]
fn NewVariable(NewVariableProps { noun, on_add }: &NewVariableProps) -> Html {
    let form = use_node_ref();
    let (name, value) = (use_state(String::new), use_state(String::new));
    let is_nameless = use_state(|| false);
    let onsubmit = on_submit(with!(form, name, value, is_nameless, on_add => move || {
        is_nameless.set(name.trim().is_empty());
        if !name.trim().is_empty() {
            on_add.emit((name.trim().into(), (*value).clone()));
            name.set(String::new());
            value.set(String::new());
        }
        focus_in(&form, "input");
    }));
    html! {
        <form class="stack" ref={form} {onsubmit}>
            <div class="new-variable">
                {input(&format!("New {noun}"), "NAME", &name)}
                {input(&format!("Value of the new {noun}"), "value", &value)}
                <button class="button" aria-label={format!("Add the {noun}")}>{"Add"}</button>
            </div>
            {complaint(is_nameless.then_some("Give it a name first."))}
        </form>
    }
}
