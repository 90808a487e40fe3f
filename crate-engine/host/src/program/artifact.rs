//! A module in the form in which its team has it.

use super::{Built, Source};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::rc::Rc;

/// What gets published. One database's history may mix kinds: the deployed binary, and then edited source.
///
/// Where only text can go, as in a scenario or a link, a binary is a module of one `.wasm` file, in Base64. A
/// description is a module of the one file `schema.json`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Artifact {
    Source(Source),
    /// The bytes of a `.wasm` file.
    Binary(Rc<[u8]>),
    Built(Rc<Built>),
    /// A schema with no code, as the JSON that `spacetime describe` prints.
    Description(Rc<str>),
}

impl Artifact {
    /// What a binary's one file is called, where it has no name of its own.
    pub const BINARY_FILE: &str = "module.wasm";
    pub const DESCRIPTION_FILE: &str = "schema.json";

    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Source(source) => Some(source),
            Self::Built(built) => Some(&built.source),
            Self::Binary(_) | Self::Description(_) => None,
        }
    }

    /// Whether what runs is the real build.
    pub fn is_compiled(&self) -> bool {
        matches!(self, Self::Binary(_) | Self::Built(_))
    }

    /// The module as files of text, which [`from`](Self::from) reads back. What was built is written as its source.
    pub fn to_files(&self) -> Source {
        match self {
            Self::Binary(bytes) => Source::of_binary(Self::BINARY_FILE, bytes),
            Self::Description(text) => Source::from_iter([(Self::DESCRIPTION_FILE, &**text)]),
            Self::Source(source) => source.clone(),
            Self::Built(built) => built.source.clone(),
        }
    }
}

impl Source {
    /// A binary, as a module of one file.
    pub fn of_binary(name: &str, bytes: &[u8]) -> Self {
        Self::from_iter([(name, BASE64_STANDARD.encode(bytes))])
    }

    /// The name and the text of its only file, if that is a binary.
    pub fn binary_file(&self) -> Option<(&str, &str)> {
        let (name, text) = self.files.first_key_value().filter(|_| self.files.len() == 1)?;
        name.to_lowercase().ends_with(".wasm").then_some((name, text))
    }
}

impl From<Source> for Artifact {
    fn from(source: Source) -> Self {
        if let Some(text) = source.file(Self::DESCRIPTION_FILE).filter(|_| source.files.len() == 1) {
            return Self::Description((**text).into());
        }
        let text = source.binary_file().map(|(_, text)| text).filter(|text| !text.is_empty());
        let bytes = text.and_then(|text| BASE64_STANDARD.decode(text).ok());
        bytes.map_or(Self::Source(source), |bytes| Self::Binary(bytes.into()))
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
        self.to_files().serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Artifact {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Source::deserialize(deserializer).map(Self::from)
    }
}
