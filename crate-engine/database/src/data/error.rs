//! What is said about a file: why it was refused, and what was left out of it.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A sentence that may quote a file. A file's rows are private, so the quotation is kept apart from the words around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    opening: String,
    quotation: Option<String>,
    ending: String,
}

impl Remark {
    /// The text in backticks, and then `ending`, as in `` `lots` is not a number``.
    pub(super) fn about(text: &str, ending: impl fmt::Display) -> Self {
        Self::quoting("", text, format!(" {ending}"))
    }

    pub(super) fn quoting(opening: impl Into<String>, text: &str, ending: impl Into<String>) -> Self {
        Remark { opening: opening.into(), quotation: Some(excerpt(text)), ending: ending.into() }
    }

    pub(super) fn after(self, words: &str) -> Self {
        Remark { opening: format!("{words}{}", self.opening), ..self }
    }

    /// The same sentence with `…` in place of the file's text.
    pub fn without_quotation(&self) -> Self {
        Remark { quotation: self.quotation.as_ref().map(|_| "…".into()), ..self.clone() }
    }
}

impl From<String> for Remark {
    fn from(sentence: String) -> Self {
        Remark { opening: sentence, ..Remark::default() }
    }
}

impl From<&str> for Remark {
    fn from(sentence: &str) -> Self {
        sentence.to_owned().into()
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.quotation {
            Some(quotation) => write!(f, "{}`{quotation}`{}", self.opening, self.ending),
            None => write!(f, "{}{}", self.opening, self.ending),
        }
    }
}

/// An option of the import that would settle an error. The page has a control for each, and the command line a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remedy {
    ChooseDateOrder,
    SkipColumn,
}

impl Remedy {
    pub fn in_a_scenario(self) -> &'static str {
        match self {
            Remedy::ChooseDateOrder => "set `dates` to \"day-first\" or \"month-first\"",
            Remedy::SkipColumn => "rename it, or list it in `skip_columns`",
        }
    }
}

/// Why data was refused. It prints as ``line 3, column `age`: `old` is not a number``, with a scenario's remedy if
/// there is one. Output that others may read prints [`DataError::without_quotation`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.worded(Remedy::in_a_scenario))]
pub struct DataError {
    pub line: Option<usize>,
    /// The row's place in a JSON array, counted from 1, since a whole array may be on one line.
    pub row: Option<usize>,
    /// Its name in the table, which is never the file's text.
    pub column: Option<String>,
    pub cause: Box<Remark>,
    pub remedy: Option<Remedy>,
    is_unsupported: bool,
}

impl DataError {
    /// Whether the fault is a limit of Rehearsal's, and not in the data.
    pub fn is_unsupported(&self) -> bool {
        self.is_unsupported
    }

    /// The same error with none of the file's text in it.
    pub fn without_quotation(&self) -> Self {
        DataError { cause: self.cause.without_quotation().into(), ..self.clone() }
    }

    /// The message, in which `advise` names the control or the flag that settles it.
    pub fn worded(&self, advise: impl FnOnce(Remedy) -> &'static str) -> String {
        let places = [
            self.line.map(|line| format!("line {line}")),
            self.row.map(|row| format!("row {row}")),
            self.column.as_ref().map(|column| format!("column `{column}`")),
        ];
        let place = places.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let colon = if place.is_empty() { "" } else { ": " };
        let advice = self.remedy.map(|remedy| format!("; {}", advise(remedy))).unwrap_or_default();
        format!("{place}{colon}{}{advice}", self.cause)
    }

    pub(super) fn new(cause: impl Into<Remark>) -> Self {
        let cause = Box::new(cause.into());
        DataError { line: None, row: None, column: None, cause, remedy: None, is_unsupported: false }
    }

    /// See [`Remark::about`].
    pub(super) fn about(text: &str, ending: impl fmt::Display) -> Self {
        Self::new(Remark::about(text, ending))
    }

    pub(super) fn unsupported(cause: String) -> Self {
        DataError { is_unsupported: true, ..Self::new(cause) }
    }

    /// Places the error on the line where `part`, which is a slice of `file`, begins.
    pub(super) fn at(self, file: &str, part: &str) -> Self {
        DataError { line: Some(line_of(file, part)), ..self }
    }

    pub(super) fn in_row(self, row: Option<usize>) -> Self {
        DataError { row, ..self }
    }

    pub(super) fn in_column(self, name: &str) -> Self {
        DataError { column: Some(name.into()), ..self }
    }

    /// Places the error in a struct's field or at a function's parameter.
    pub(super) fn within(self, name: &str) -> Self {
        DataError { cause: self.cause.after(&format!("in `{name}`, ")).into(), ..self }
    }

    pub(super) fn settled_by(self, remedy: Remedy) -> Self {
        DataError { remedy: Some(remedy), ..self }
    }
}

/// How many bytes of `file` come before `part`, which is a slice of it.
pub(super) fn offset_of(file: &str, part: &str) -> usize {
    part.as_ptr().addr().saturating_sub(file.as_ptr().addr())
}

/// Lines count from 1, and end in LF, CRLF or CR.
pub(super) fn line_of(file: &str, part: &str) -> usize {
    let before = file.get(..offset_of(file, part)).unwrap_or(file);
    1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
}

/// The start of a user's text, short enough to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 70;
    let ellipsis = text.chars().nth(LENGTH).map(|_| '…');
    text.chars().take(LENGTH).map(|it| if it.is_control() { ' ' } else { it }).chain(ellipsis).collect()
}
