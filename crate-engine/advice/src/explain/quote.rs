//! Data as a sentence may quote it: passed through the audience's veil, and then cut short.
//!
//! The veil comes first, since it could not find a hidden value of which only a part is left.

use super::case::Case;
use super::words::brief;
use crate::privacy::built_with;
use rehearsal_host::Call;
use rehearsal_session::Marks;
use std::fmt::Display;

impl Case<'_> {
    /// A cell of a table, or anything else that may have been copied out of one.
    pub fn cell(&self, text: &str) -> String {
        brief(&self.veil.cell(&self.exposure, text))
    }

    /// A row of a table, as `id = 1, name = "Ada"`.
    pub fn row(&self, columns: impl IntoIterator<Item = impl Display>, cells: &[String]) -> String {
        self.row_made_of(&self.exposure.rows, columns, cells)
    }

    /// A row that a view returned. Unlike a stored one, it may hold a secret that only this call has read.
    pub fn row_from(&self, call: &Call, columns: impl IntoIterator<Item = impl Display>, cells: &[String]) -> String {
        self.row_made_of(&self.exposure.of_call(call), columns, cells)
    }

    /// A text that a call made, such as the message of its panic. It is whole, and the caller cuts it.
    pub fn said_by(&self, call: &Call, text: &str) -> String {
        self.veil.message(self, &self.exposure.of_call(call), text)
    }

    /// The value of an environment key, between quotation marks.
    pub fn value(&self, key: &str, value: &str) -> String {
        format!("\"{}\"", brief(&self.veil.value(&self.exposure, key, value)))
    }

    pub fn client(&self, name: &str) -> String {
        brief(&self.veil.client(&self.exposure, name))
    }

    /// A text that comes from the build, and so may hold a build variable, as with `compile_error!(env!("TOKEN"))`.
    pub fn built(&self, text: &str) -> String {
        let covers_values = self.veil.withholds_values || !self.veil.hidden.is_empty();
        if covers_values { built_with(&self.step).apply(text) } else { text.into() }
    }

    fn row_made_of(&self, marks: &Marks, columns: impl IntoIterator<Item = impl Display>, cells: &[String]) -> String {
        let pair = |(column, cell): (_, &String)| format!("{column} = {}", brief(&self.veil.text(marks, cell)));
        columns.into_iter().zip(cells).map(pair).collect::<Vec<_>>().join(", ")
    }
}
