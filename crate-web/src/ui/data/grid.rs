//! A grid that sorts, scrolls through any number of rows, and edits and deletes a table's rows.

use super::editor::Editor;
use super::viewport::Viewport;
use crate::errand::MakeStep;
use crate::model::Message;
use crate::ui::Ui;
use crate::ui::controls::{button, focus_in, typed};
use crate::ui::icon::Icon;
use crate::ui::text::{hint, prose};
use crate::wording;
use gloo::events::EventListener;
use gloo::utils::{document, window};
use rehearsal_engine::host::{Action, Cells, ColumnInfo, Edit, Page, PageRequest};
use rehearsal_engine::privacy::Mask;
use rehearsal_engine::scenario::Step;
use web_sys::Element;
use yew::platform::spawn_local;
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
    /// Saves by a key, and then moves the focus by so many columns.
    Save(isize),
    /// Saves, as the focus has gone elsewhere.
    Leave,
    /// The worker's answer, and the move that follows it.
    Saved(Result<Option<Edit>, String>, Option<isize>),
    Cancel,
    Delete(usize),
    /// Moves the focus by rows and columns.
    Move(isize, isize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

pub struct Grid {
    scroller: NodeRef,
    viewport: Viewport,
    sort: Option<(usize, bool)>,
    /// The one cell that the Tab key stops at.
    active: Cell,
    editor: Editor,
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
            editor: Editor::default(),
            wants_focus: false,
            _on_resize: EventListener::new(&window(), "resize", move |_| link.send_message(Change::Measure)),
        }
    }

    fn update(&mut self, context: &Context<Self>, change: Change) -> bool {
        let props = context.props();
        match change {
            Change::Measure => return std::mem::replace(&mut self.viewport, measure(&self.scroller)) != self.viewport,
            Change::Sort(column) => {
                self.sort = match self.sort {
                    Some((sorted, descending)) if sorted == column => (!descending).then_some((column, true)),
                    _ => Some((column, false)),
                };
            }
            Change::Edit(cell) => self.start_editing(context, cell),
            Change::Type(text) => self.editor.type_in(text),
            Change::Save(columns) => self.save(context, Some(columns)),
            Change::Leave => self.save(context, None),
            Change::Saved(answer, columns) => {
                self.editor.learn(answer);
                self.move_on(props, columns);
                self.follow_editor(props);
            }
            Change::Cancel => {
                self.editor.cancel();
                self.wants_focus = true;
            }
            Change::Delete(row) => self.delete(props, row),
            Change::Move(rows, columns) => self.move_focus(props, rows, columns),
        }
        true
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        self.follow_editor(context.props());
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { table, columns, instance, .. } = context.props();
        let total = total(context.props());
        let onkeydown = context.link().batch_callback(key_change);
        html! {
            <>
                <div class="grid sheet scroll" role="group" aria-label={format!("Rows of {table}")} tabindex="0"
                    aria-busy={current_page(context.props()).is_none().to_string()} ref={&self.scroller} onscroll={context.link().callback(|_| Change::Measure)}>
                    <div style={format!("height: {}px; min-width: {}px", Viewport::content_height(total), columns.len() * MIN_COLUMN_WIDTH)}>
                        <table aria-rowcount={(total + 1).to_string()}>
                            <thead>
                                <tr aria-rowindex="1">
                                    {for (0..columns.len()).map(|column| self.heading(context, column))}
                                    if instance.is_none() { <th scope="col" class="delete"><span class="unseen">{"Delete"}</span></th> }
                                </tr>
                            </thead>
                            <tbody {onkeydown}>{for self.viewport.visible(total).map(|row| self.row(context, row))}</tbody>
                        </table>
                    </div>
                </div>
                if total == 0 && page(context.props()).is_some() { {hint("No rows.")} }
                if let Some(cause) = self.editor.refusal() {
                    <div class="note bad row">
                        <p class="statement" role="alert">{prose(&format!("Not saved: {cause}."))}</p>
                        {button("Discard", context.link().callback(|_| Change::Cancel))}
                    </div>
                }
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
        let (label, last) = (format!("Delete row {}", row + 1), Cell { row, column: props.columns.len() });
        // The second click of a double click would meet the next row.
        let delete = move |event: MouseEvent| (event.detail() < 2).then_some(Change::Delete(row));
        html! {
            <tr key={row} aria-rowindex={(row + 2).to_string()}>
                {for (0..props.columns.len()).map(|column| html! { <td class="mono">{cell(column)}</td> })}
                if props.instance.is_none() {
                    <td class="delete">
                        <button aria-label={label.clone()} title={label} tabindex={self.tabindex(props, last)}
                            onclick={context.link().batch_callback(delete)}>{Icon::Trash.view()}</button>
                    </td>
                }
            </tr>
        }
    }

    fn cell(&self, context: &Context<Self>, cell: Cell, text: Option<&String>) -> Html {
        let (props, link) = (context.props(), context.link());
        let Some(text) = text else { return html! { <span class="muted">{"…"}</span> } };
        // Someone who turns to another window, to copy a value, has not finished.
        let leave = |_| document().has_focus().unwrap_or(true).then_some(Change::Leave);
        match &self.editor.open {
            _ if props.instance.is_some() => html! { <span title={text.clone()}>{text}</span> },
            Some(field) if cell == self.active => html! {
                <input aria-label={format!("New {}", props.columns[cell.column].name)} tabindex="0" value={field.text.clone()}
                    spellcheck="false" autocapitalize="off" readonly={self.editor.is_saving()}
                    aria-invalid={self.editor.refusal().is_some().to_string()}
                    oninput={link.callback(|event| Change::Type(typed(&event)))} onblur={link.batch_callback(leave)} />
            },
            _ => html! {
                <button title={text.clone()} tabindex={self.tabindex(props, cell)}
                    onclick={link.callback(move |_| Change::Edit(cell))}>{text}</button>
            },
        }
    }

    fn tabindex(&self, props: &Props, cell: Cell) -> &'static str {
        let visible = self.viewport.visible(total(props));
        let stop =
            if visible.contains(&self.active.row) { self.active } else { Cell { row: visible.start, column: 0 } };
        if cell == stop { "0" } else { "-1" }
    }

    fn start_editing(&mut self, context: &Context<Self>, cell: Cell) {
        let props = context.props();
        let Some((position, page)) = page(props).and_then(|(offset, page)| Some((cell.row.checked_sub(offset)?, page)))
        else {
            return;
        };
        let is_covered =
            |rows: &[Cells]| rows.get(position).and_then(|it| it.get(cell.column)).map(|it| it.contains(Mask::COVER));
        if is_covered(&page.rows) != is_covered(&page.fields) {
            return props
                .ui
                .send(Message::Tell("This cell holds a hidden value. Show it under Environment first.".into()));
        }
        // The open cell may have been scrolled away, and so have lost the focus without a word.
        self.save(context, None);
        if self.editor.refusal().is_some() {
            self.wants_focus = true;
        } else if let Some(row) = page.json.get(position) {
            self.editor.click(row, cell.column);
            self.follow_editor(props);
        }
    }

    /// Puts the focus where the open cell's row is now.
    fn follow_editor(&mut self, props: &Props) {
        let was_open = self.editor.open.is_some();
        if let Some(cell) = current_page(props).and_then(|(offset, page)| self.editor.place_in(offset, page)) {
            self.wants_focus |= !was_open || cell != self.active;
            self.active = cell;
        }
    }

    fn save(&mut self, context: &Context<Self>, columns: Option<isize>) {
        let Props { ui, table, .. } = context.props();
        let Some(typed) = self.editor.save(table) else { return self.move_on(context.props(), columns) };
        let (ui, link, answer) = (ui.clone(), context.link().clone(), ui.ask(MakeStep(typed)));
        spawn_local(async move {
            let edit = |step: Step| if let Action::Edit(edit) = step.action { Some(edit) } else { None };
            match answer.await.map(|step| step.and_then(edit)) {
                // The click that saved it has also closed the grid.
                Err(cause) if link.get_component().is_none() => ui.send(Message::Tell(format!("Not saved: {cause}."))),
                answer => link.send_message(Change::Saved(answer, columns)),
            }
        });
    }

    fn move_on(&mut self, props: &Props, columns: Option<isize>) {
        if let Some(columns) = columns.filter(|_| self.editor.open.is_none()) {
            self.move_focus(props, 0, columns);
        }
    }

    fn delete(&mut self, props: &Props, row: usize) {
        let json = current_page(props).and_then(|(offset, page)| page.json.get(row.checked_sub(offset)?));
        if let Some(json) = json.filter(|_| self.editor.open.is_none()) {
            let edit = Edit { table: props.table.clone(), delete: vec![json.clone()], insert: Vec::new() };
            props.ui.send(Message::Play(Action::Edit(edit)));
            self.active = Cell { row, column: props.columns.len() };
        }
    }

    fn move_focus(&mut self, props: &Props, rows: isize, columns: isize) {
        let (total, visible) = (total(props), self.viewport.visible(total(props)));
        let from =
            if visible.contains(&self.active.row) { self.active } else { Cell { row: visible.start, column: 0 } };
        self.active = Cell {
            row: from.row.saturating_add_signed(rows).min(total.saturating_sub(1)),
            column: from.column.saturating_add_signed(columns).min(props.columns.len()),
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

/// The same, unless a step has outdated them.
fn current_page(props: &Props) -> Option<(usize, &Page)> {
    props.ui.answers.page.fresh().and(page(props))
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
        (true, "Enter") if !event.is_composing() => Change::Save(0),
        (true, "Tab") => Change::Save(if event.shift_key() { -1 } else { 1 }),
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
