//! Keeps the page for use offline, and offers a new deploy.

use crate::ui::browser::{keep_offline, settled};
use crate::ui::controls::button;
use crate::ui::text::{Tone, banner};
use crate::ui::with;
use js_sys::Function;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[component]
pub fn Update() -> Html {
    let reload = use_state(|| None);
    use_effect_with(
        (),
        with!(reload => move |()| {
            let on_update = Closure::<dyn Fn(Function)>::new(move |way| reload.set(Some(way)));
            // Where this fails the page works as well, but needs the network to start.
            yew::platform::spawn_local(async { drop(settled(keep_offline(on_update.into_js_value())).await) });
        }),
    );
    let Some(reload) = (*reload).clone() else { return Html::default() };
    let onclick = move |_| drop(reload.call0(&JsValue::NULL));
    banner(Tone::Plain, "A new version of Rehearsal is ready.", button("Reload", onclick.into()))
}
