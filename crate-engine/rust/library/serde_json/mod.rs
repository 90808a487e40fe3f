//! The `serde_json` crate, with its default features. The real crate reads and writes the text.

mod conversions;
mod literal;
pub mod value;

pub use self::literal::{json, json_entries, json_items};
pub use self::value::{Map, Number, Value};

use crate::serde::{Deserialize, Node, Serialize};
use std::fmt::{self, Debug, Display, Formatter};
use std::intrinsics::unsupported_if_reached;

pub type Result<T> = std::result::Result<T, Error>;

pub struct Error {
    /// `None` where Rehearsal knows that the real crate fails, but not in which words.
    message: Option<String>,
    /// How much of the text had been read, until that is turned into `place`.
    offset: Option<usize>,
    place: (usize, usize),
}

impl Error {
    pub(crate) fn data(message: String, offset: Option<usize>) -> Error {
        Error { message: Some(message), offset, place: (0, 0) }
    }

    pub fn unworded() -> Error {
        Error { message: None, offset: None, place: (0, 0) }
    }

    fn placed_in(self, text: &[u8]) -> Error {
        let Some(offset) = self.offset else { return self };
        let lines = text[..offset].split(|byte| *byte == b'\n');
        Error { place: (lines.len(), lines.last().map_or(0, |line| line.len())), ..self }
    }

    fn message(&self) -> &str {
        let Some(message) = &self.message else { unsupported_if_reached("the text of this `serde_json` error") };
        message
    }

    pub fn line(&self) -> usize {
        self.message();
        self.place.0
    }

    pub fn column(&self) -> usize {
        self.message();
        self.place.1
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.place {
            (0, _) => f.write_str(self.message()),
            (line, column) => write!(f, "{} at line {line} column {column}", self.message()),
        }
    }
}

impl Debug for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "Error({:?}, line: {}, column: {})", self.message(), self.place.0, self.place.1)
    }
}

impl std::error::Error for Error {}

/// The error is a message, a line and a column.
#[native = "json::read"]
fn read<Text>(text: &Text) -> std::result::Result<Node, (String, usize, usize)>;

#[native = "json::write"]
fn write(node: Node, is_pretty: bool) -> std::result::Result<String, String>;

fn parse<Text: AsRef<[u8]>, T: Deserialize>(text: &Text) -> Result<T> {
    match read(text) {
        Ok(node) => T::__from_node(&node).map_err(|error| error.placed_in(Text::as_ref(text))),
        Err((message, line, column)) => Err(Error { message: Some(message), offset: None, place: (line, column) }),
    }
}

pub fn from_str<T: Deserialize>(text: &str) -> Result<T> {
    parse::<str, T>(text)
}

pub fn from_slice<T: Deserialize>(text: &[u8]) -> Result<T> {
    parse::<[u8], T>(text)
}

pub fn from_value<T: Deserialize>(value: Value) -> Result<T> {
    T::__from_node(&value.__to_node())
}

pub fn to_value<T: Serialize>(value: T) -> Result<Value> {
    Value::__from_node(&T::__to_node(&value))
}

pub fn to_string<T: Serialize>(value: &T) -> Result<String> {
    write(T::__to_node(value), false).map_err(|message| Error::data(message, None))
}

pub fn to_string_pretty<T: Serialize>(value: &T) -> Result<String> {
    write(T::__to_node(value), true).map_err(|message| Error::data(message, None))
}

pub fn to_vec<T: Serialize>(value: &T) -> Result<Vec<u8>> {
    to_string(value).map(String::into_bytes)
}

pub fn to_vec_pretty<T: Serialize>(value: &T) -> Result<Vec<u8>> {
    to_string_pretty(value).map(String::into_bytes)
}
