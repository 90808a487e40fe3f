//! The edit of one cell, from the click until the worker has read the text.
//!
//! An edit names its row by value, and never by its place in the grid. A save may move rows, as when the grid is
//! sorted by the edited column, and the next edit must still reach the record that the user clicked.

use super::grid::Cell;
use crate::errand::Typed;
use rehearsal_engine::host::{Edit, Page};

#[derive(Default)]
pub struct Editor {
    pub open: Option<Field>,
    /// The row and column of a click that waits for a save, or for the rows that follow it.
    clicked: Option<(String, usize)>,
    /// The last save. A click just after it may still name the row as it was.
    saved: Option<Edit>,
}

pub struct Field {
    /// As in [`Page::json`].
    row: String,
    column: usize,
    original: String,
    pub text: String,
    pub state: State,
}

#[derive(PartialEq)]
pub enum State {
    Typing,
    Saving,
    Refused(String),
}

impl Editor {
    pub fn click(&mut self, row: &str, column: usize) {
        self.clicked = Some((row.into(), column));
    }

    /// Opens the cell that was clicked, if no other is open, and gives the place of the open cell in the current rows.
    pub fn place_in(&mut self, offset: usize, page: &Page) -> Option<Cell> {
        let find = |row: &String| page.json.iter().position(|it| it == row);
        if self.open.is_none() {
            let (row, column) = self.clicked.take()?;
            let as_saved =
                self.saved.as_ref().filter(|edit| edit.delete.contains(&row)).and_then(|it| it.insert.first());
            let position = find(&row).or_else(|| find(as_saved?))?;
            let (row, text) = (page.json.get(position)?.clone(), page.fields.get(position)?.get(column)?.clone());
            self.open = Some(Field { row, column, original: text.clone(), text, state: State::Typing });
        }
        let field = self.open.as_ref()?;
        Some(Cell { row: offset + find(&field.row)?, column: field.column })
    }

    pub fn type_in(&mut self, text: String) {
        if let Some(field) = &mut self.open {
            (field.text, field.state) = (text, State::Typing);
        }
    }

    /// Gives what the worker should read. A cell whose text is as it was just closes.
    pub fn save(&mut self, table: &str) -> Option<Typed> {
        self.open.take_if(|field| field.text == field.original);
        let field = self.open.as_mut().filter(|field| field.state == State::Typing)?;
        field.state = State::Saving;
        Some(Typed::Cell {
            table: table.into(),
            row: field.row.clone(),
            column: field.column,
            text: field.text.clone(),
        })
    }

    /// A refused text stays in its cell, and no other cell opens.
    pub fn learn(&mut self, answer: Result<Option<Edit>, String>) {
        match (answer, &mut self.open) {
            (Ok(saved), _) => (self.open, self.saved) = (None, saved),
            (Err(cause), Some(field)) => (field.state, self.clicked) = (State::Refused(cause), None),
            (Err(_), None) => {}
        }
    }

    pub fn cancel(&mut self) {
        if !self.is_saving() {
            (self.open, self.clicked) = (None, None);
        }
    }

    pub fn is_saving(&self) -> bool {
        self.open.as_ref().is_some_and(|field| field.state == State::Saving)
    }

    pub fn refusal(&self) -> Option<&str> {
        if let State::Refused(cause) = &self.open.as_ref()?.state { Some(cause) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(rows: [(&str, &str); 2]) -> Page {
        let json = rows.map(|(id, name)| format!("[{id}, {name}]")).into();
        Page { json, fields: rows.map(|(id, name)| vec![id.into(), name.into()]).into(), ..Page::default() }
    }

    #[test]
    fn a_click_during_a_save_reaches_its_record_wherever_that_has_gone() {
        for (clicked, place, text) in [("[1, a]", 1, "a"), ("[2, b]", 0, "b")] {
            let mut editor = Editor::default();
            editor.click("[1, a]", 0);
            editor.place_in(0, &page([("1", "a"), ("2", "b")]));
            editor.type_in("3".into());
            assert!(editor.save("t").is_some());
            editor.click(clicked, 1);
            editor.learn(Ok(Some(Edit {
                table: "t".into(),
                delete: vec!["[1, a]".into()],
                insert: vec!["[3, a]".into()],
            })));
            let cell = editor.place_in(0, &page([("2", "b"), ("3", "a")])).unwrap();
            assert_eq!((cell.row, cell.column, &*editor.open.unwrap().text), (place, 1, text));
        }
    }
}
