//! Where everything goes.

use super::console::Console;
use super::controls::{TabButton, button, icon_button, tabs};
use super::data::Data;
use super::examples::ExamplesButton;
use super::icon::Icon;
use super::keep::{OpenButton, ShareButton, keepers};
use super::source::SourcePane;
use super::text::{Tone, banner, prose};
use super::theme::ThemeSwitch;
use super::timeline::Timeline;
use super::ways_back::undo_buttons;
use super::{Ui, UiProps, clients, module, report, verdict, with};
use crate::model::{Message, Pane, Status, Tab};
use gloo::utils::document_element;
use web_sys::Element;
use yew::prelude::*;

const TABS: [(Tab, &str); 5] = [
    (Tab::Publish, "Report"),
    (Tab::Data, "Data"),
    (Tab::Console, "Console"),
    (Tab::Clients, "Clients"),
    (Tab::Module, "Module"),
];

pub fn view(ui: &Ui) -> Html {
    html! {
        <div class="app">
            <header class="masthead">
                <h1><img src="icon.svg" alt="" width="24" height="24" />{"Rehearsal"}</h1>
                <ExamplesButton ui={ui.clone()} />
                <OpenButton ui={ui.clone()} />
                <p class="title">{&ui.workspace.title}</p>
                <div class="wide-only">{undo_buttons(ui)}</div>
                <ShareButton ui={ui.clone()} />
                <ThemeSwitch />
            </header>
            {trouble(ui)}
            {keepers(ui)}
            <Panes ui={ui.clone()} />
            <div role="status">{notice(ui)}</div>
        </div>
    }
}

#[component]
fn Panes(UiProps { ui }: &UiProps) -> Html {
    let split = use_state(|| 50.0);
    let grab = |event: PointerEvent| {
        event.prevent_default();
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
    };
    let drag = with!(split => move |event: PointerEvent| {
        if event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id()) {
            let share = f64::from(event.client_x()) / f64::from(document_element().client_width());
            split.set((100.0 * share).clamp(20.0, 80.0));
        }
    });
    let switch = |pane: Pane, label: &str| {
        let (pressed, onclick) = ((ui.screen.pane == pane).to_string(), ui.on_click(Message::ShowPane(pane)));
        html! { <button class="button quiet" aria-pressed={pressed} {onclick}>{label}</button> }
    };
    let pane = if ui.screen.pane == Pane::Source { "source" } else { "output" };
    html! {
        <main class="panes" data-pane={pane} style={format!("--split: {}%", *split)}>
            <div class="pane-switch">{switch(Pane::Source, "Source")}{switch(Pane::Output, "Database")}{undo_buttons(ui)}</div>
            <SourcePane ui={ui.clone()} />
            {verdict::bar(ui)}
            <div class="divider" onpointerdown={grab} onpointermove={drag} />
            <Output ui={ui.clone()} />
            <Timeline ui={ui.clone()} />
        </main>
    }
}

#[component]
fn Output(UiProps { ui }: &UiProps) -> Html {
    let panel = use_node_ref();
    // A new report starts at its headline.
    let step = (ui.screen.tab == Tab::Publish).then(|| (ui.screen.subject, ui.workspace.cursor));
    use_effect_with(
        (ui.screen.tab, step),
        with!(panel => move |_| panel.cast::<Element>().into_iter().for_each(|panel| panel.set_scroll_top(0))),
    );

    let buttons = TABS.map(|(tab, label)| TabButton {
        label: label.into(),
        selected: tab == ui.screen.tab,
        onclick: ui.on_click(Message::ShowTab(tab)),
    });
    let label = TABS.iter().find(|(tab, _)| *tab == ui.screen.tab).map(|(_, label)| *label);
    html! {
        <section class="output" aria-label="Database">
            <h2 class="unseen">{"Database"}</h2>
            <div class="toolbar">{tabs("Database", buttons)}</div>
            <div class="panel scroll" role="tabpanel" aria-label={label} tabindex="0" ref={panel}>
                {match ui.screen.tab {
                    Tab::Publish => report::view(ui),
                    Tab::Data => html! { <Data ui={ui.clone()} /> },
                    Tab::Console => Html::default(),
                    Tab::Clients => clients::view(ui),
                    Tab::Module => module::view(ui),
                }}
                // It stays, to keep what has been typed into it.
                <div hidden={ui.screen.tab != Tab::Console}><Console ui={ui.clone()} /></div>
            </div>
        </section>
    }
}

fn trouble(ui: &Ui) -> Html {
    let (tone, text, action) = match (&ui.engine.status, &ui.engine.incident) {
        (Status::Down(cause), _) => (Tone::Bad, cause, button("Try again", ui.on_click(Message::Retry))),
        (_, Some(incident)) => {
            (Tone::Warn, incident, icon_button(Icon::Close, "Dismiss", ui.on_click(Message::DismissIncident)))
        }
        _ => return Html::default(),
    };
    banner(tone, &format!("{text} Nothing has been lost."), action)
}

fn notice(ui: &Ui) -> Html {
    let Some(notice) = &ui.notice else { return Html::default() };
    html! {
        <div class="toast">
            <p class="grow">{prose(&notice.text)}</p>
            {for notice.offer.clone().map(|(label, message)| button(label, ui.on_click(message)))}
            {icon_button(Icon::Close, "Dismiss", ui.on_click(Message::DismissNotice))}
        </div>
    }
}
