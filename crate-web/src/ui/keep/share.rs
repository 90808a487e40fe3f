//! The work as a link, a file or an embed, with only those private things that the user ticks.

use crate::errand::WriteScenario;
use crate::model::{Consent, saved};
use crate::sorted;
use crate::ui::browser::{copy_text, download, settled, write_hash};
use crate::ui::controls::{button, checkbox, complaint, field};
use crate::ui::icon::Icon;
use crate::ui::modal::{DialogProps, Modal};
use crate::ui::task::use_task;
use crate::ui::text::{disclosure, hint, section};
use crate::ui::{Ui, UiProps, with};
use gloo::utils::window;
use std::collections::BTreeSet;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Chat programs and issue trackers cut links from about this length.
const LONG_LINK: usize = 8000;

pub const BACKUP_EXTENSION: &str = "rehearsal";

struct Packed {
    toml: String,
    /// A scenario that is too large for a link can still be downloaded.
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
    let (consent, packing, copying) = (use_state(Consent::default), use_task(), use_task());
    use_effect_with(
        (*consent).clone(),
        with!(ui, packing, copying => move |consent: &Consent| {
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

/// It needs no engine, so it is on offer also when the engine cannot run.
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

fn private_things(ui: &Ui, consent: &UseStateHandle<Consent>) -> Html {
    let tick = |label: String, name: &String, list: fn(&mut Consent) -> &mut BTreeSet<String>| {
        let mut toggled = (**consent).clone();
        let is_ticked = list(&mut toggled).remove(name) || !list(&mut toggled).insert(name.clone());
        html! { <li>{checkbox(&label, is_ticked, with!(consent => move |_| consent.set(toggled.clone())).into())}</li> }
    };
    let keys = sorted::names(ui.workspace.private_values().map(|(key, _)| key));
    let keys = keys.iter().map(|key| tick(format!("The value of {key}"), key, |it| &mut it.keys));
    let tables = ui.workspace.private_tables().into_iter();
    let tables = tables.map(|table| tick(format!("The rows imported into {table}"), &table, |it| &mut it.tables));
    let ticks: Vec<Html> = keys.chain(tables).collect();
    if ticks.is_empty() {
        return hint("The source and every step up to here go along. The link holds them itself: nothing is uploaded.");
    }
    let warning = hint("Without them the steps may end otherwise. The source, arguments and SQL always go along.");
    section("Left out, unless you tick it", html! { <><ul>{for ticks}</ul>{warning}</> })
}

async fn pack(ui: Ui, consent: Consent) -> Result<Packed, String> {
    let toml = ui.ask(WriteScenario(ui.workspace.scenario(&consent))).await?;
    let hash = settled(write_hash(&toml, ui.workspace.has_draft())).await;
    Ok(Packed { hash: hash.map(|hash| hash.as_string().unwrap_or_default()), toml })
}

/// The address of the folder that the page is served from.
fn site() -> String {
    let location = window().location();
    let path = location.pathname().unwrap_or_default();
    format!("{}{}", location.origin().unwrap_or_default(), path.trim_end_matches(|last| last != '/'))
}

fn file_stem(title: &str) -> String {
    let words: Vec<&str> =
        title.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "scenario".into() } else { words.join("-").to_ascii_lowercase() }
}
