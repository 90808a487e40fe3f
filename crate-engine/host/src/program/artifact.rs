//! A module in the form in which its team has it.

use super::Source;
use std::rc::Rc;

/// What gets published. One database's history may mix kinds: the deployed binary, and then edited source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Artifact {
    Source(Source),
    /// The bytes of a `.wasm` file.
    Binary(Rc<[u8]>),
    /// A schema with no code, as the JSON that `spacetime describe` prints.
    Description(Rc<str>),
}

impl Artifact {
    pub fn source(&self) -> Option<&Source> {
        if let Self::Source(source) = self { Some(source) } else { None }
    }
}

impl From<Source> for Artifact {
    fn from(source: Source) -> Self {
        Self::Source(source)
    }
}

/// A module of one file.
impl From<&str> for Artifact {
    fn from(root: &str) -> Self {
        Self::Source(root.into())
    }
}

impl serde::Serialize for Artifact {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source().ok_or_else(|| serde::ser::Error::custom("only source can be written down"))?.serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Artifact {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Source::deserialize(deserializer).map(Self::Source)
    }
}
