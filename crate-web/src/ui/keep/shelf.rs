//! The list of saved work, from which to go back to it.

use crate::model::{Arrival, Message, saved};
use crate::ui::browser::{self, Label, Shelved, settled};
use crate::ui::controls::{button, complaint, icon_button};
use crate::ui::icon::Icon;
use crate::ui::modal::DialogProps;
use crate::ui::task::use_task;
use crate::ui::text::{Tone, badge, section};
use crate::ui::{Ui, with};
use js_sys::{Array, Date};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

/// Fails, and leaves both the saved and the present work alone, if the saved one is gone or cannot be read.
pub async fn resume(ui: &Ui, id: &str) -> Result<(), String> {
    let shelved: Shelved = settled(browser::read_work(id)).await?.unchecked_into();
    let read = match shelved.timeline() {
        Some(timeline) => saved::read_released(&timeline, &shelved.head()).map(|work| (work, Default::default())),
        None => saved::read(&shelved.head(), &mut shelved.parts().iter().map(String::as_str)),
    };
    let (work, ledger) =
        read.map_err(|cause| format!("Your saved work cannot be read, and has been left as it is: {cause}"))?;
    let arrival = Arrival { is_own: !shelved.label().untouched(), shelved: Some((id.into(), ledger)) };
    ui.send(Message::Resume(work.into(), arrival.into()));
    Ok(())
}

async fn list() -> Result<Vec<Label>, String> {
    Ok(Array::from(&settled(browser::list_work()).await?).iter().map(JsCast::unchecked_into).collect())
}

#[component]
pub fn Shelf(DialogProps { ui, on_close }: &DialogProps) -> Html {
    let (labels, acting) = (use_task(), use_task());
    let doomed = use_state(|| None);
    use_effect_with((), with!(labels => move |()| labels.run(list())));
    let Some(listed) = labels.value().filter(|listed| !listed.is_empty()) else { return Html::default() };

    let item = |label: &Label| {
        let (id, title) = (label.id(), Some(label.title()).filter(|it| !it.is_empty()).unwrap_or("Untitled".into()));
        let when = String::from(Date::new(&label.saved_at().into()).to_locale_string("default", &JsValue::UNDEFINED));
        let open = with!(ui, id, acting, on_close => move |_| {
            acting.run(with!(ui, id, on_close => async move { resume(&ui, &id).await.map(|()| on_close.emit(())) }));
        });
        let delete = with!(id, labels, acting => move |_| {
            acting.run(with!(id, labels => async move { settled(browser::delete_work(&id)).await.map(|_| labels.run(list())) }));
        });
        let is_present = browser::present_work().as_ref() == Some(&id);
        html! {
            <li class="row">
                <button class="example grow" disabled={is_present} onclick={open}>
                    <span class="grow"><strong>{&title}</strong><small>{when}</small></span>
                </button>
                if is_present {
                    {badge(Tone::Plain, "open")}
                } else if doomed.as_ref() == Some(&id) {
                    {button("Delete for good", delete.into())}
                } else {
                    {icon_button(Icon::Trash, &format!("Delete {title}"), with!(doomed => move |_| doomed.set(Some(id.clone()))).into())}
                }
            </li>
        }
    };
    section("Saved in this browser", html! { <>{complaint(acting.error())}<ul>{for listed.iter().map(item)}</ul></> })
}
