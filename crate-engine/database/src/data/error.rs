use serde::{Deserialize, Serialize};
use std::fmt;

/// Why data was refused. It prints as ``line 3, column `age`: cause``.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub struct DataError {
    pub line: Option<usize>,
    pub column: Option<String>,
    pub cause: String,
    is_unsupported: bool,
}

impl DataError {
    /// Whether the fault is a limit of Rehearsal's, and not in the data.
    pub fn is_unsupported(&self) -> bool {
        self.is_unsupported
    }

    pub(super) fn new(cause: impl Into<String>) -> Self {
        DataError { line: None, column: None, cause: cause.into(), is_unsupported: false }
    }

    pub(super) fn unsupported(cause: String) -> Self {
        DataError { is_unsupported: true, ..Self::new(cause) }
    }

    /// Places the error on the line where `part`, which is a slice of `file`, begins.
    pub(super) fn at(self, file: &str, part: &str) -> Self {
        DataError { line: Some(line_of(file, part)), ..self }
    }

    pub(super) fn in_column(self, name: &str) -> Self {
        DataError { column: Some(excerpt(name)), ..self }
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, &self.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column `{column}`: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, Some(column)) => write!(f, "column `{column}`: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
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
