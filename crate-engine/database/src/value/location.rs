use std::fmt;
use std::rc::Rc;

/// A stretch of the user's source. It prints as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Location {
    /// The file's path under `src/`.
    pub file: Rc<str>,
    /// Lines count from 1, and columns, in characters, from 0.
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A line of the user's source: the part of a [`Location`] that people are shown. It prints as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    pub file: Rc<str>,
    /// Counted from 1.
    pub line: u32,
}

impl From<&Location> for Place {
    fn from(at: &Location) -> Self {
        Self { file: at.file.clone(), line: at.line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
