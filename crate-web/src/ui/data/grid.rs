//! A grid that sorts, scrolls through any number of rows, and edits a table's cells.

use super::viewport::Viewport;
use crate::model::Message;
use crate::ui::Ui;
use crate::ui::controls::{complaint, focus_in, typed};
use crate::ui::text::hint;
use crate::{typed_value, wording};
use gloo::events::EventListener;
use gloo::utils::window;
use rehearsal_engine::host::{Action, ColumnInfo, Edit, Page, PageRequest};
use web_sys::Element;
use yew::prelude::*;

const MIN_COLUMN_WIDTH: usize = 140;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub ui: Ui,
    pub table: String,
    pub columns: Vec<ColumnInfo>,
    /// Which instance of a view. A table has none, and can be edited.
    pub instance: Option<usize>,
}

pub enum Change {
    Measure,
    Sort(usize),
    Edit(Cell),
    Type(String),
    Save,
    Cancel,
    /// Moves the focus by rows and columns.
    Move(isize, isize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    row: usize,
    column: usize,
}

struct Editing {
    /// The row as it is stored, each value in SATS-JSON.
    row: Vec<String>,
    text: String,
    refusal: Option<String>,
}

pub struct Grid {
    scroller: NodeRef,
    viewport: Viewport,
    sort: Option<(usize, bool)>,
    /// The one cell that the Tab key stops at.
    active: Cell,
    editing: Option<Editing>,
    wants_focus: bool,
    _on_resize: EventListener,
}

impl Component for Grid {
    type Message = Change;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let link = context.link().clone();
        Self {
            scroller: NodeRef::default(),
            viewport: Viewport::default(),
            sort: None,
            active: Cell::default(),
            editing: None,
            wants_focus: false,
            _on_resize: EventListener::new(&window(), "resize", move |_| link.send_message(Change::Measure)),
        }
    }

    fn update(&mut self, context: &Context<Self>, change: Change) -> bool {
        let props = context.props();
        match change {
            Change::Measure => return std::mem::replace(&mut self.viewport, measure(&self.scroller)) != self.viewport,
            Change::Sort(column) => {
                self.editing = None;
                self.sort = match self.sort {
                    Some((sorted, descending)) if sorted == column => (!descending).then_some((column, true)),
                    _ => Some((column, false)),
                };
            }
            Change::Edit(cell) => self.start_editing(props, cell),
            Change::Type(text) => self.editing.iter_mut().for_each(|editing| editing.text.clone_from(&text)),
            Change::Save => self.save(props),
            Change::Cancel => (self.editing, self.wants_focus) = (None, true),
            Change::Move(rows, columns) => self.move_focus(props, rows, columns),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { table, columns, .. } = context.props();
        let total = total(context.props());
        let onkeydown = context.link().batch_callback(key_change);
        html! {
            <>
                <div class="grid sheet scroll" role="group" aria-label={format!("Rows of {table}")} tabindex="0"
                    ref={&self.scroller} onscroll={context.link().callback(|_| Change::Measure)}>
                    <div style={format!("height: {}px; min-width: {}px", Viewport::content_height(total), columns.len() * MIN_COLUMN_WIDTH)}>
                        <table aria-rowcount={(total + 1).to_string()}>
                            <thead><tr aria-rowindex="1">{for (0..columns.len()).map(|column| self.heading(context, column))}</tr></thead>
                            <tbody {onkeydown}>{for self.viewport.visible(total).map(|row| self.row(context, row))}</tbody>
                        </table>
                    </div>
                </div>
                if total == 0 && page(context.props()).is_some() { {hint("No rows.")} }
                {complaint(self.editing.as_ref().and_then(|editing| editing.refusal.as_deref()))}
            </>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let Props { ui, table, instance, .. } = context.props();
        let rows = self.viewport.to_fetch(total(context.props()));
        let (sort_by, descending) =
            (self.sort.map(|(column, _)| column), self.sort.is_some_and(|(_, descending)| descending));
        let request = PageRequest {
            table: table.clone(),
            instance: *instance,
            sort_by,
            descending,
            offset: rows.start,
            limit: rows.len(),
        };
        if ui.screen.page.as_ref() != Some(&request) {
            ui.send(Message::ShowRows(request));
        }
        if std::mem::take(&mut self.wants_focus) {
            focus_in(&self.scroller, "td > [tabindex='0']");
        }
        context.link().send_message(Change::Measure);
    }
}

impl Grid {
    fn heading(&self, context: &Context<Self>, position: usize) -> Html {
        let column = &context.props().columns[position];
        let sorted = self.sort.filter(|(sorted, _)| *sorted == position);
        html! {
            <th scope="col" aria-sort={sorted.map(|(_, descending)| if descending { "descending" } else { "ascending" })}>
                <button title="Sort" onclick={context.link().callback(move |_| Change::Sort(position))}>
                    <code>{&column.name}</code><small>{wording::column(column)}</small>
                </button>
            </th>
        }
    }

    fn row(&self, context: &Context<Self>, row: usize) -> Html {
        let props = context.props();
        let cells = page(props).and_then(|(offset, page)| page.rows.get(row.checked_sub(offset)?));
        let cell = |column: usize| self.cell(context, Cell { row, column }, cells.and_then(|cells| cells.get(column)));
        html! { <tr key={row} aria-rowindex={(row + 2).to_string()}>{for (0..props.columns.len()).map(|column| html! { <td class="mono">{cell(column)}</td> })}</tr> }
    }

    fn cell(&self, context: &Context<Self>, cell: Cell, text: Option<&String>) -> Html {
        let (props, link) = (context.props(), context.link());
        let Some(text) = text else { return html! { <span class="muted">{"…"}</span> } };
        let visible = self.viewport.visible(total(props));
        let is_stop = cell == self.active
            || (!visible.contains(&self.active.row) && cell == Cell { row: visible.start, column: 0 });
        match &self.editing {
            _ if props.instance.is_some() => html! { <span title={text.clone()}>{text}</span> },
            Some(editing) if cell == self.active => html! {
                <input aria-label={format!("New {}", props.columns[cell.column].name)} tabindex="0" value={editing.text.clone()}
                    spellcheck="false" oninput={link.callback(|event| Change::Type(typed(&event)))} />
            },
            _ => html! {
                <button title={text.clone()} tabindex={if is_stop { "0" } else { "-1" }}
                    onclick={link.callback(move |_| Change::Edit(cell))}>{text}</button>
            },
        }
    }

    fn start_editing(&mut self, props: &Props, cell: Cell) {
        let row = page(props).and_then(|(offset, page)| page.json.get(cell.row.checked_sub(offset)?));
        let editing = row.and_then(|row| {
            Some(Editing { text: typed_value::shown(row.get(cell.column)?), row: row.clone(), refusal: None })
        });
        (self.active, self.editing, self.wants_focus) = (cell, editing, true);
    }

    fn save(&mut self, Props { ui, table, .. }: &Props) {
        let Some(Editing { row, text, refusal }) = &mut self.editing else { return };
        let mut edited = row.clone();
        match typed_value::read(text, &row[self.active.column]) {
            Ok(value) => edited[self.active.column] = value,
            Err(cause) => return *refusal = Some(cause),
        }
        if edited != *row {
            let (delete, insert) = (vec![typed_value::list(row)], vec![typed_value::list(&edited)]);
            ui.send(Message::Play(Action::Edit(Edit { table: table.clone(), delete, insert })));
        }
        (self.editing, self.wants_focus) = (None, true);
    }

    fn move_focus(&mut self, props: &Props, rows: isize, columns: isize) {
        let (total, visible) = (total(props), self.viewport.visible(total(props)));
        let from =
            if visible.contains(&self.active.row) { self.active } else { Cell { row: visible.start, column: 0 } };
        self.active = Cell {
            row: from.row.saturating_add_signed(rows).min(total.saturating_sub(1)),
            column: from.column.saturating_add_signed(columns).min(props.columns.len().saturating_sub(1)),
        };
        if let Some(scroller) = self.scroller.cast::<Element>().filter(|_| !visible.contains(&self.active.row)) {
            scroller.set_scroll_top(self.viewport.scroll_by_rows(rows) as i32);
            self.viewport = measure(&self.scroller);
            let visible = self.viewport.visible(total);
            self.active.row = self.active.row.min(visible.end.saturating_sub(1)).max(visible.start);
        }
        self.wants_focus = true;
    }
}

/// The rows that have come for this grid, and the position of the first.
fn page(Props { ui, table, instance, .. }: &Props) -> Option<(usize, &Page)> {
    let (request, page) = ui.answers.page.last.as_ref()?;
    (request.table == *table && request.instance == *instance).then_some((request.offset, page))
}

fn total(props: &Props) -> usize {
    page(props).map_or(0, |(_, page)| page.total)
}

fn measure(scroller: &NodeRef) -> Viewport {
    let pixels = |length: i32| usize::try_from(length).unwrap_or_default();
    let of = |scroller: Element| Viewport {
        scroll_top: pixels(scroller.scroll_top()),
        height: pixels(scroller.client_height()),
    };
    scroller.cast().map(of).unwrap_or_default()
}

fn key_change(event: KeyboardEvent) -> Option<Change> {
    let is_editing = event.target_unchecked_into::<Element>().tag_name() == "INPUT";
    let change = match (is_editing, event.key().as_str()) {
        (true, "Enter") => Change::Save,
        (true, "Escape") => Change::Cancel,
        (false, "ArrowUp") => Change::Move(-1, 0),
        (false, "ArrowDown") => Change::Move(1, 0),
        (false, "ArrowLeft") => Change::Move(0, -1),
        (false, "ArrowRight") => Change::Move(0, 1),
        _ => return None,
    };
    event.prevent_default();
    Some(change)
}
