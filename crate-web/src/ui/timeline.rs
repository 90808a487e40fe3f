//! Every step, to go back to.

use super::icon::Icon;
use super::text::Tone;
use super::verdict::look;
use super::ways_back::BranchesButton;
use super::{UiProps, with};
use crate::model::Message;
use crate::protocol::Entry;
use crate::summary::Summary;
use gloo::events::EventListener;
use gloo::utils::window;
use std::rc::Rc;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

#[component]
pub fn Timeline(UiProps { ui }: &UiProps) -> Html {
    let list = use_node_ref();
    let cursor = ui.workspace.cursor;
    use_effect_with(
        (cursor, ui.answers.accounts.len(), ui.screen.pane),
        with!(list => move |_| {
            show_current(&list);
            // As when a phone is turned upright.
            let on_resize = EventListener::new(&window(), "resize", move |_| show_current(&list));
            || drop(on_resize)
        }),
    );

    let step = |(position, entry): (usize, &Rc<Entry>)| {
        let account = ui.answers.accounts.get(position);
        let (tone, icon) = account.map_or((Tone::Plain, Icon::Dash), |account| look(Summary::of_step(account).light));
        let (short, full) = ui.words_of(&entry.step);
        let result = account.map_or_else(|| "not played yet".into(), |account| account.outcome.result.to_string());
        let number = position + 1;
        html! {
            <li>
                <button class={classes!(tone, (number > cursor).then_some("later"))}
                    aria-current={(number == cursor).then_some("step")} title={format!("Step {number}: {full}")}
                    onclick={ui.on_click(Message::Visit(number))}>
                    {icon.view()}<span>{short}</span><span class="unseen">{format!(", step {number}, {result}")}</span>
                </button>
            </li>
        }
    };
    html! {
        <nav class="timeline" aria-label="Timeline">
            <ol class="scroll" ref={list}>
                <li>
                    <button class="plain" aria-current={(cursor == 0).then_some("step")} title="Before any step: no database"
                        onclick={ui.on_click(Message::Visit(0))}>{"Start"}</button>
                </li>
                {for ui.workspace.timeline.iter().enumerate().map(step)}
            </ol>
            <BranchesButton ui={ui.clone()} />
        </nav>
    }
}

fn show_current(list: &NodeRef) {
    if let Some(Ok(Some(current))) = list.cast::<Element>().map(|list| list.query_selector("[aria-current]")) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        options.set_inline(ScrollLogicalPosition::Center);
        current.scroll_into_view_with_scroll_into_view_options(&options);
    }
}
