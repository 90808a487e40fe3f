//! Inputs and buttons that many parts share.

use super::icon::Icon;
use super::with;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="button" {onclick}>{label}</button> }
}

pub fn icon_button(icon: Icon, label: &str, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! { <button type="button" class="button quiet" aria-label={&label} title={&label} {onclick}>{icon.view()}</button> }
}

pub fn checkbox(label: &str, checked: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <label class="check"><input type="checkbox" {checked} {onclick} />{label}</label> }
}

pub fn field(label: &str, control: Html) -> Html {
    html! { <label class="field"><span>{label}</span>{control}</label> }
}

/// Tells `on_choice` the position of the option that is chosen.
pub fn select(options: Vec<String>, chosen: usize, on_choice: Callback<usize>) -> Html {
    let onchange = on_choice.reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().try_into().unwrap_or_default()
    });
    // An option that has been chosen by hand ignores its attribute, so a change of choice makes new ones.
    let option = |(position, label): (usize, String)| {
        html! { <option key={format!("{position} {}", position == chosen)} selected={position == chosen}>{label}</option> }
    };
    html! { <select {onchange}>{for options.into_iter().enumerate().map(option)}</select> }
}

pub fn typed(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// A one-line input for code, whose text is kept in `state`.
pub fn input(label: &str, placeholder: &str, state: &UseStateHandle<String>) -> Html {
    let oninput = with!(state => move |event: InputEvent| state.set(typed(&event)));
    html! {
        <input class="mono" aria-label={label.to_owned()} placeholder={placeholder.to_owned()} value={(**state).clone()}
            spellcheck="false" autocapitalize="off" autocomplete="off" {oninput} />
    }
}

pub fn on_submit(submit: impl Fn() + 'static) -> Callback<SubmitEvent> {
    Callback::from(move |event: SubmitEvent| {
        event.prevent_default();
        submit();
    })
}

pub fn complaint(text: Option<&str>) -> Html {
    text.map(|text| html! { <p class="note bad" role="alert">{super::text::prose(text)}</p> }).unwrap_or_default()
}

/// Focuses the first match of `selector` inside `parent`.
pub fn focus_in(parent: &NodeRef, selector: &str) {
    if let Some(Ok(Some(element))) = parent.cast::<HtmlElement>().map(|parent| parent.query_selector(selector)) {
        element.unchecked_into::<HtmlElement>().focus().ok();
    }
}

pub struct TabButton {
    pub label: Html,
    pub selected: bool,
    pub onclick: Callback<MouseEvent>,
}

/// One stop for the Tab key, in which the arrow keys choose.
pub fn tabs(label: &'static str, tabs: impl IntoIterator<Item = TabButton>) -> Html {
    let onkeydown = |event: KeyboardEvent| {
        let tab = event.target_unchecked_into::<HtmlElement>();
        let list = tab.parent_element();
        let neighbour = match event.key().as_str() {
            "ArrowRight" => tab.next_element_sibling().or_else(|| list?.first_element_child()),
            "ArrowLeft" => tab.previous_element_sibling().or_else(|| list?.last_element_child()),
            _ => None,
        };
        if let Some(neighbour) = neighbour.map(JsCast::unchecked_into::<HtmlElement>) {
            neighbour.focus().ok();
            neighbour.click();
        }
    };
    let tab = |TabButton { label, selected, onclick }| {
        html! {
            <button role="tab" aria-selected={selected.to_string()} tabindex={if selected { "0" } else { "-1" }} {onclick}>
                {label}
            </button>
        }
    };
    html! { <div class="tabs" role="tablist" aria-label={label} {onkeydown}>{for tabs.into_iter().map(tab)}</div> }
}
