//! The Share dialog. It gives a link, a scenario file and an embed, which hold private values and rows only where the
//! user ticks them, and a backup, which holds everything.

use crate::errand::WriteScenario;
use crate::model::saved;
use crate::ui::browser::{copy_text, download, settled, write_hash};
use crate::ui::controls::{button, checkbox, complaint, field};
use crate::ui::icon::Icon;
use crate::ui::modal::{DialogProps, Modal};
use crate::ui::task::use_task;
use crate::ui::text::{disclosure, hint, section};
use crate::ui::{Ui, UiProps, with};
use gloo::utils::window;
use rehearsal_engine::scenario::Marks;
use std::collections::BTreeSet;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Chat programs and issue trackers often cut off a link that has more characters than this, so it gets a warning.
const LONG_LINK: usize = 8000;

pub const BACKUP_EXTENSION: &str = "rehearsal";

/// The scenario, ready to leave.
struct Packed {
    toml: String,
    /// The part of the link from its `#` on, or why there is none. A scenario that is too large for a link still has its file.
    hash: Result<String, String>,
}

#[component]
pub fn ShareButton(UiProps { ui }: &UiProps) -> Html {
    let is_open = use_state(|| false);
    html! {
        <>
            <button class="button quiet" aria-haspopup="dialog" onclick={with!(is_open => move |_| is_open.set(true))}>
                {Icon::Link.view()}<span class="roomy">{"Share"}</span>
            </button>
            if *is_open { <ShareDialog ui={ui.clone()} on_close={move |()| is_open.set(false)} /> }
        </>
    }
}

#[component]
pub fn ShareDialog(DialogProps { ui, on_close }: &DialogProps) -> Html {
    let (consent, packing, copying) = (use_state(Marks::default), use_task(), use_task());
    use_effect_with(
        (*consent).clone(),
        with!(ui, packing, copying => move |consent: &Marks| {
            copying.clear();
            packing.run(pack(ui, consent.clone()));
        }),
    );

    let copyable = |label: &str, text: String| {
        let (verb, select) = (format!("Copy the {}", label.to_ascii_lowercase()), |event: FocusEvent| {
            event.target_unchecked_into::<HtmlInputElement>().select();
        });
        let is_copied = copying.value() == Some(&verb);
        let copy = with!(copying, text, verb => move |_| {
            let (copied, verb) = (settled(copy_text(&text)), verb.clone());
            copying.run(async { copied.await.map(|_| verb).map_err(|_| "The browser refused. Select it, and copy it yourself.".into()) });
        });
        html! {
            <div class="row ends">
                {field(label, html! { <input class="mono" readonly=true value={text} onfocus={select} /> })}
                <button class="button" aria-label={verb} onclick={copy}>{if is_copied { "Copied" } else { "Copy" }}</button>
            </div>
        }
    };
    let ways = |Packed { toml, hash }: &Packed| {
        let (site, name) = (site(), format!("{}.toml", file_stem(&ui.workspace.title)));
        let frame = |hash| {
            format!(
                r#"<iframe src="{site}embed.html{hash}" title="Rehearsal" width="100%" height="640" style="border: 0"></iframe>"#
            )
        };
        html! {
            <>
                if let Ok(hash) = hash {
                    {copyable("Link", format!("{site}{hash}"))}
                    if hash.len() > LONG_LINK { {hint("This link is long, and some programs will cut it short. The file is safer.")} }
                    {disclosure("Embed it in a page", copyable("Iframe", frame(hash)))}
                }
                {complaint(hash.as_ref().err().map(String::as_str).or(copying.error()))}
                <div class="row">
                    {button("Download the scenario", with!(toml => move |_| download(&name, &toml)).into())}
                    {hint("It opens here, and runs with `rehearse run`.")}
                </div>
            </>
        }
    };
    html! {
        <Modal title="Share" {on_close}>
            {private_things(ui, &consent)}
            {packing.status(ui, "Packing…")}
            {for packing.value().map(ways)}
            {backup(ui)}
        </Modal>
    }
}

/// The page writes a backup by itself, so one can be downloaded even while the engine is not running.
fn backup(ui: &Ui) -> Html {
    let name = format!("{}.{BACKUP_EXTENSION}", file_stem(&ui.workspace.title));
    let onclick = with!(ui => move |_| download(&name, &saved::backup(&ui.work())));
    let body = html! {
        <>
            {hint("A backup opens here just as it is now, with its draft, branches and undo. It holds all private values and rows.")}
            <div>{button("Download a backup", onclick.into())}</div>
        </>
    };
    section("For yourself", body)
}

/// A checkbox for each private key and table.
fn private_things(ui: &Ui, consent: &UseStateHandle<Marks>) -> Html {
    let tick = |label: String, name: &String, list: fn(&mut Marks) -> &mut BTreeSet<String>| {
        let mut toggled = (**consent).clone();
        let is_ticked = list(&mut toggled).remove(name);
        if !is_ticked {
            list(&mut toggled).insert(name.clone());
        }
        html! { <li>{checkbox(&label, is_ticked, with!(consent => move |_| consent.set(toggled.clone())).into())}</li> }
    };
    let Marks { keys, tables } = ui.workspace.private();
    let keys = keys.iter().map(|key| tick(format!("The value of {key}"), key, |it| &mut it.keys));
    let label = |table: &str| match table {
        Marks::CLIENTS => "Who was connected to the pulled database".into(),
        _ => format!("The rows imported into {table}"),
    };
    let tables = tables.iter().map(|table| tick(label(table), table, |it| &mut it.tables));
    let ticks: Vec<Html> = keys.chain(tables).collect();
    if ticks.is_empty() {
        return hint("The source and every step up to here go along. The link holds them itself: nothing is uploaded.");
    }
    let explanation = "A step that shows any of them is left out too, and the recipient is told what is missing. \
                       The source always goes along.";
    section("Left out, unless you tick it", html! { <><ul>{for ticks}</ul>{hint(explanation)}</> })
}

async fn pack(ui: Ui, consent: Marks) -> Result<Packed, String> {
    let toml = ui.ask(WriteScenario(ui.workspace.scenario(&consent))).await?;
    let hash = settled(write_hash(&toml, ui.workspace.has_draft())).await;
    Ok(Packed { hash: hash.map(|hash| hash.as_string().unwrap_or_default()), toml })
}

/// The address of the folder that the page is served from: `https://example.com/tools/` for `…/tools/index.html`.
fn site() -> String {
    let location = window().location();
    let path = location.pathname().unwrap_or_default();
    format!("{}{}", location.origin().unwrap_or_default(), path.trim_end_matches(|last| last != '/'))
}

/// `A view panics!` gives `a-view-panics`.
fn file_stem(title: &str) -> String {
    let words: Vec<&str> =
        title.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "scenario".into() } else { words.join("-").to_ascii_lowercase() }
}
