//! A dialog that is open for as long as it is drawn.

use super::controls::icon_button;
use super::icon::Icon;
use super::{Ui, with};
use web_sys::HtmlDialogElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub ui: Ui,
    pub on_close: Callback<()>,
}

#[derive(PartialEq, Properties)]
pub struct ModalProps {
    pub title: AttrValue,
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Modal(ModalProps { title, on_close, children }: &ModalProps) -> Html {
    let node = use_node_ref();
    use_effect_with(
        (),
        with!(node => move |()| {
            let dialog = node.cast::<HtmlDialogElement>().filter(|dialog| dialog.show_modal().is_ok());
            // Closing it gives the focus back to the button that opened it.
            move || dialog.iter().for_each(HtmlDialogElement::close)
        }),
    );
    html! {
        <dialog aria-label={title} ref={node} onclose={on_close.reform(drop)}>
            <div class="dialog-body stack">
                <div class="row">
                    <h2 class="grow">{title}</h2>
                    {icon_button(Icon::Close, "Close", on_close.reform(drop))}
                </div>
                {children.clone()}
            </div>
        </dialog>
    }
}
