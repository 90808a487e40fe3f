//! What stands in the editor's place when the next publish is a compiled module.

use crate::model::Message;
use crate::ui::Ui;
use crate::ui::controls::button;
use crate::ui::text::hint;
use crate::wording::grouped;
use yew::prelude::*;

/// `text` is the binary in Base64.
pub fn view(ui: &Ui, name: &str, text: &str) -> Html {
    let mut published = ui.workspace.past().iter().filter_map(|entry| entry.source.as_ref());
    let last_source = published.rfind(|source| source.binary_file().is_none()).cloned();
    let label = if last_source.is_some() { "Edit the last source instead" } else { "Write source instead" };
    let edit = ui.revised(|draft| draft.source = last_source.unwrap_or_else(|| "".into()));
    let kilobytes = (text.len() as u64 * 3 / 4).div_ceil(1000);
    html! {
        <div class="binary">
            <div class="card stack">
                <h2 class="mono">{name}</h2>
                <p>{format!("A compiled module of {} kB. It runs as it does on the server, with the same fuel.", grouped(kilobytes))}</p>
                {hint("To change it, build again and drop the new `.wasm` on the page.")}
                <div>{button(label, ui.on_click(Message::Replace(edit, format!("Put {name} aside."))))}</div>
            </div>
        </div>
    }
}
