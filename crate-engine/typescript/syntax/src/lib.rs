//! Reads one file of TypeScript or JavaScript: the code to run, what it imports, and an outline for placing and editing.
//!
//! # Invariant
//!
//! An answer is plain data, and depends on the request alone. So the page can run the parser as a wasm file of its own,
//! which someone who writes only Rust never downloads.

#[cfg(feature = "parser")]
mod links;
#[cfg(feature = "parser")]
mod outline;
#[cfg(feature = "parser")]
mod parser;

#[cfg(feature = "parser")]
pub use parser::read;

use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// Its ending says which language it is.
    pub path: String,
    pub text: String,
    pub depth: Depth,
}

/// How much of an outline is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Depth {
    None,
    /// All but what is inside functions.
    Declarations,
    Whole,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Read {
    /// The JavaScript to run, unless that is the text itself.
    pub code: Option<String>,
    /// Where the code comes from, in its own order. It is empty if the code is its own source.
    pub origins: Vec<Origin>,
    /// The files that a bundle was made from. Any other code has only its own.
    pub sources: Vec<String>,
    /// Those that are left once the types are gone.
    pub imports: Vec<Import>,
    /// The names that it assigns to `exports`, if it is CommonJS.
    pub common_exports: Option<Vec<String>>,
    /// A node for each statement.
    pub outline: Vec<Node>,
}

/// A line and a column of the code, and the file, the line and the column of its source. All count from 0.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Origin(pub [u32; 2], pub u32, pub [u32; 2]);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Import {
    pub specifier: String,
    pub names: Vec<String>,
    /// Whether it is a call of `require` or `import`, which may never be made.
    pub is_call: bool,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub kind: Kind,
    pub name: String,
    pub bytes: Range<usize>,
    pub children: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Statement,
    /// A name that is declared, imported or exported. Its child is its value.
    Binding,
    /// The export of another file that has this name, or with `*` all of them. Its child is the specifier.
    Imported,
    Name,
    /// A string, whose value is the node's name.
    Text,
    /// Its children are the function and then the arguments.
    Call,
    /// Its child is the object.
    Member,
    Object,
    /// Its child is the value.
    Property,
    Spread,
    Array,
    Function,
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Refusal {
    /// Each message, and the bytes that it is about.
    Errors(Vec<(String, Range<usize>)>),
    Unsupported(String),
}
