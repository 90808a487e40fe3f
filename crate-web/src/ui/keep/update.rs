//! Keeps the page for use offline, and offers a new deploy.

use crate::model::Status;
use crate::ui::browser::{keep_offline, settled};
use crate::ui::controls::button;
use crate::ui::text::{Tone, banner};
use crate::ui::{UiProps, with};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[component]
pub fn Update(UiProps { ui }: &UiProps) -> Html {
    let (reload, has_rested) = (use_state(|| None), use_mut_ref(|| false));
    // Until the first verdict, the connection is for what that needs.
    *has_rested.borrow_mut() |= ui.forecast().is_some() || matches!(ui.engine.status, Status::Down(_));
    use_effect_with(
        *has_rested.borrow(),
        with!(reload => move |&has_rested| if has_rested {
            let on_update = Closure::<dyn Fn(Function)>::new(move |way| reload.set(Some(way)));
            // Where this fails the page works as well, but needs the network to start.
            yew::platform::spawn_local(async { drop(settled(keep_offline(on_update.into_js_value())).await) });
        }),
    );
    let Some(reload) = (*reload).clone() else { return Html::default() };
    let onclick = move |_| drop(reload.call0(&JsValue::NULL));
    banner(Tone::Plain, "A new version of Rehearsal is ready.", button("Reload", onclick.into()))
}
