//! The text of a module.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A module's files, by their path under `src/`. The manifest, if there is one, is the file `Cargo.toml`.
///
/// It is written as a table of files or, when there is only `lib.rs`, as that file's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string | Record<string, string>"))]
pub struct Source {
    pub files: BTreeMap<String, Rc<str>>,
}

impl Source {
    /// The file where a module starts.
    pub const ROOT: &str = "lib.rs";
    /// The same, in TypeScript.
    pub const SCRIPT_ROOT: &str = "index.ts";
    pub const MANIFEST: &str = "Cargo.toml";
    /// The one file of a module that is a bundle of JavaScript.
    pub const BUNDLE: &str = "bundle.js";

    pub fn root(&self) -> &'static str {
        [Self::ROOT, Self::SCRIPT_ROOT, Self::BUNDLE]
            .into_iter()
            .find(|root| self.file(root).is_some())
            .unwrap_or(Self::ROOT)
    }

    pub fn file(&self, path: &str) -> Option<&Rc<str>> {
        self.files.get(path)
    }
}

impl From<&str> for Source {
    fn from(root: &str) -> Self {
        Self::from_iter([(Self::ROOT, root)])
    }
}

impl<Path: Into<String>, Text: Into<Rc<str>>> FromIterator<(Path, Text)> for Source {
    fn from_iter<I: IntoIterator<Item = (Path, Text)>>(files: I) -> Self {
        Self { files: files.into_iter().map(|(path, text)| (path.into(), text.into())).collect() }
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.file(Self::ROOT) {
            Some(root) if self.files.len() == 1 => serializer.serialize_str(root),
            _ => self.files.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Source;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("the text of lib.rs, or a table of files by their path under src/")
            }

            fn visit_str<E>(self, root: &str) -> Result<Source, E> {
                Ok(root.into())
            }

            fn visit_map<A: de::MapAccess<'de>>(self, files: A) -> Result<Source, A::Error> {
                BTreeMap::deserialize(de::value::MapAccessDeserializer::new(files)).map(|files| Source { files })
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}
