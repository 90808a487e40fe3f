//! The scenario file: an example, a shared link, a docs embed and a test, all in one format.

mod error;
mod files;
#[cfg(test)]
mod tests;

pub use error::ScenarioError;
pub use files::{Files, FoundModule};

use super::Step;
use error::line_beginning;
use files::NoFiles;
use rehearsal_host::Action;
use rehearsal_host::program::Artifact;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::Spanned;

/// The newest version of the format. Each version only adds to the last, so one reader serves them all.
const FORMAT: u32 = 2;

/// Some versions of a module, and the steps to play on them. It holds all that it needs, and names no file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scenario {
    pub title: String,
    pub steps: Vec<Step>,
    pub modules: BTreeMap<String, Artifact>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default)]
    title: String,
    steps: Vec<Spanned<toml::Value>>,
    #[serde(default)]
    modules: BTreeMap<String, Spanned<toml::Value>>,
}

/// Read first and alone, since a newer format may have keys that this one refuses.
#[derive(Deserialize)]
struct Header {
    format: Option<Spanned<u32>>,
}

impl Scenario {
    /// The most bytes that a scenario may have.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads a scenario that stands alone, as one from a link does.
    ///
    /// # Errors
    ///
    /// The text is longer than [`MAX_BYTES`](Self::MAX_BYTES), is not TOML, has a newer format, has an unknown or a misplaced
    /// key, publishes a module that it does not define, or names a file.
    pub fn from_toml(text: &str) -> Result<Self, ScenarioError> {
        Self::parse(text, &NoFiles)
    }

    /// As [`from_toml`](Self::from_toml), from bytes.
    ///
    /// # Errors
    ///
    /// The bytes are not UTF-8, or `from_toml` fails on them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ScenarioError> {
        Self::from_bytes_among(bytes, &NoFiles)
    }

    /// Reads a scenario's file, and takes in the modules and the rows that it names.
    ///
    /// # Errors
    ///
    /// As for [`from_bytes`](Self::from_bytes), but a file may be named. An error from `files` gets the line that names it.
    pub fn from_bytes_among(bytes: &[u8], files: &dyn Files) -> Result<Self, ScenarioError> {
        match std::str::from_utf8(bytes) {
            Ok(text) => Self::parse(text, files),
            Err(_) if bytes.len() > Self::MAX_BYTES => Err(ScenarioError::too_long()),
            Err(error) => Err(ScenarioError::at(bytes, error.valid_up_to(), "the file is not UTF-8: save it as UTF-8")),
        }
    }

    fn parse(text: &str, files: &dyn Files) -> Result<Self, ScenarioError> {
        if text.len() > Self::MAX_BYTES {
            return Err(ScenarioError::too_long());
        }
        // The parser keeps a string's line ends as they are, and a module is the same module with either kind.
        let text = &text.replace("\r\n", "\n");
        let error = |offset: usize, cause: &str| ScenarioError::at(text.as_bytes(), offset, cause);
        let start = |cause: &toml::de::Error| cause.span().map_or(0, |span| span.start);
        let malformed = |cause: toml::de::Error| error(start(&cause), cause.message());

        let document = toml::de::DeTable::parse(text).map_err(|cause| {
            error(start(&cause), &format!("{}, in {:?}", cause.message(), line_beginning(text, start(&cause))))
        })?;
        let header = Header::deserialize(toml::de::Deserializer::from(document.clone())).map_err(malformed)?;
        if let Some(format) = header.format.filter(|format| *format.get_ref() > FORMAT) {
            let cause = format!("this is format {}, and needs a newer Rehearsal", format.get_ref());
            return Err(error(format.span().start, &cause));
        }
        let file = File::deserialize(toml::de::Deserializer::from(document)).map_err(malformed)?;

        let mut modules = BTreeMap::new();
        for (name, written) in file.modules {
            let start = written.span().start;
            let module = files::module(written.into_inner(), files);
            let module = module.map_err(|cause| error(start, &format!("the module `{name}`: {cause}")))?;
            modules.insert(name, module);
        }
        let (mut steps, mut bytes) = (Vec::new(), text.len());
        for written in file.steps {
            let start = written.span().start;
            let (mut step, bytes_read) =
                files::step(written.into_inner(), files).map_err(|cause| error(start, &cause))?;
            bytes += bytes_read;
            if bytes > Self::MAX_BYTES {
                return Err(ScenarioError::too_long());
            }
            if let Action::Publish(publish) = &mut step.action {
                let unknown = || error(start, &format!("there is no module `{}` under [modules]", publish.module));
                publish.build.features.extend(modules.get(&publish.module).ok_or_else(unknown)?.features.clone());
            }
            steps.push(step);
        }
        let modules = modules.into_iter().map(|(name, module)| (name, module.artifact)).collect();
        Ok(Self { title: file.title, steps, modules })
    }

    /// The scenario as a file that stands alone, with one step a line.
    ///
    /// # Errors
    ///
    /// A number is above TOML's limit of `i64::MAX`.
    pub fn to_toml(&self) -> Result<String, toml::ser::Error> {
        #[derive(Serialize)]
        struct Modules<'a> {
            modules: &'a BTreeMap<String, Artifact>,
        }

        let mut text = format!("format = {FORMAT}\n");
        if !self.title.is_empty() {
            text += "title = ";
            self.title.serialize(toml::ser::ValueSerializer::new(&mut text))?;
            text += "\n";
        }
        text += "steps = [\n";
        for step in &self.steps {
            text += "  ";
            step.serialize(toml::ser::ValueSerializer::new(&mut text))?;
            text += ",\n";
        }
        text += "]\n\n";
        text += &toml::to_string(&Modules { modules: &self.modules })?;
        Ok(text)
    }
}
