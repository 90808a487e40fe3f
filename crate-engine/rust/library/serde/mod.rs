//! The derives of `serde`, as far as `serde_json` needs them. A value becomes a tree, and is read from one.

mod containers;
pub mod reading;
mod scalars;
pub mod tagging;

pub use crate::serde_json::Error;

pub mod ser {
    pub use super::Serialize;
}

pub mod de {
    pub use super::Deserialize;
    pub use super::Deserialize as DeserializeOwned;
}

pub trait Serialize {
    #[unsupported = "a hand-written `Serialize`, or a `#[serde]` option that Rehearsal lacks"]
    fn __to_node(&self) -> Node;
}

pub trait Deserialize {
    #[unsupported = "a hand-written `Deserialize`, or a `#[serde]` option that Rehearsal lacks"]
    fn __from_node(node: &Node) -> Result<Self, Error>;

    /// The value of a field that is left out, if it may be.
    fn __absent() -> Option<Self> {
        None
    }

    /// JSON writes every key as a string.
    fn __from_key(key: &Node) -> Result<Self, Error> {
        Self::__from_node(key)
    }
}

/// The natives know the order of these fields and of `Content`'s variants.
#[derive(Clone)]
pub struct Node {
    pub content: Content,
    /// Where it stands in the text that it was read from.
    pub span: Option<(usize, usize)>,
}

#[derive(Clone)]
pub enum Content {
    Null,
    Bool(bool),
    Unsigned(u64),
    Negative(i64),
    F32(f32),
    F64(f64),
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn new(content: Content) -> Node {
        Node { content, span: None }
    }

    pub fn null() -> Node {
        Node::new(Content::Null)
    }

    pub fn text(text: &str) -> Node {
        Node::new(Content::Text(text.to_string()))
    }

    pub fn list<const N: usize>(items: [Node; N]) -> Node {
        Node::new(Content::List(std::vec::from_array(items)))
    }

    pub fn object() -> Node {
        Node::new(Content::Map(Vec::new()))
    }

    pub fn with<T: Serialize>(mut self, name: &str, value: &T) -> Node {
        if let Content::Map(entries) = &mut self.content {
            entries.push((Node::text(name), T::__to_node(value)));
        }
        self
    }

    pub fn with_unless<T: Serialize>(self, is_skipped: bool, name: &str, value: &T) -> Node {
        if is_skipped { self } else { self.with(name, value) }
    }

    pub fn with_flattened<T: Serialize>(mut self, value: &T) -> Node {
        match (&mut self.content, T::__to_node(value).content) {
            (Content::Map(entries), Content::Map(added)) => entries.push_all(added),
            (_, Content::Null) => {}
            _ => std::intrinsics::unsupported_if_reached("flattening what is neither a struct nor a map"),
        }
        self
    }
}

impl Serialize for Node {
    fn __to_node(&self) -> Node {
        std::intrinsics::read::<Node>(self)
    }
}

#[macro_export]
#[builtin]
macro_rules! Serialize {}
#[macro_export]
#[builtin]
macro_rules! Deserialize {}
