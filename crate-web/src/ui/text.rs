//! Small pieces of display that many parts share.

use super::Ui;
use super::icon::Icon;
use crate::model::Message;
use crate::wording::grouped;
use rehearsal_engine::host::Cells;
use rehearsal_engine::value::Place;
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Warn,
    Bad,
    Plain,
}

impl From<Tone> for Classes {
    fn from(tone: Tone) -> Self {
        classes!(match tone {
            Tone::Good => "good",
            Tone::Warn => "warn",
            Tone::Bad => "bad",
            Tone::Plain => "plain",
        })
    }
}

/// Text in which what stands between backticks is code.
pub fn prose(text: &str) -> Html {
    let piece = |(position, piece): (usize, &str)| if position % 2 == 0 { piece.into() } else { code(piece) };
    text.split('`').enumerate().map(piece).collect()
}

pub fn code(text: &str) -> Html {
    html! { <code>{text}</code> }
}

pub fn hint(text: &str) -> Html {
    html! { <p class="hint">{prose(text)}</p> }
}

pub fn empty(text: &str) -> Html {
    html! { <p class="empty">{prose(text)}</p> }
}

pub fn badge(tone: Tone, text: &str) -> Html {
    html! { <span class={classes!("badge", tone)}>{text}</span> }
}

/// A message across the whole page.
pub fn banner(tone: Tone, text: &str, action: Html) -> Html {
    html! { <div class={classes!("alert", tone)} role="alert">{Icon::Alert.view()}<p class="grow">{text}</p>{action}</div> }
}

pub fn section(title: &str, body: Html) -> Html {
    html! { <section class="stack"><h3>{title}</h3>{body}</section> }
}

pub fn disclosure(summary: &str, body: Html) -> Html {
    html! { <details><summary>{summary}</summary><div class="stack">{body}</div></details> }
}

/// `file:line`, as a link into the editor if the file is there.
pub fn place(ui: &Ui, at: Option<Place>) -> Html {
    let Some(at) = at else { return Html::default() };
    if ui.workspace.draft.source.file(&at.file).is_none() {
        return code(&at.to_string());
    }
    let show = Message::ShowLine { file: at.file.to_string(), line: at.line };
    html! { <button class="link mono" onclick={ui.on_click(show)}>{at.to_string()}</button> }
}

/// A table in a box that scrolls, also by keyboard.
pub fn sheet(label: &str, headings: &[impl AsRef<str>], rows: Html) -> Html {
    html! {
        <div class="sheet scroll" role="group" aria-label={label.to_owned()} tabindex="0">
            <table>
                <thead><tr>{for headings.iter().map(|heading| html! { <th scope="col">{heading.as_ref()}</th> })}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
}

pub fn row_of(cells: &Cells) -> Html {
    html! { <tr>{for cells.iter().map(|cell| html! { <td class="mono">{cell}</td> })}</tr> }
}

/// Says so if a list has been cut short.
pub fn shortened(shown: usize, total: usize, what: &str) -> Html {
    if shown < total { hint(&format!("Showing {shown} of {} {what}.", grouped(total as u64))) } else { Html::default() }
}
