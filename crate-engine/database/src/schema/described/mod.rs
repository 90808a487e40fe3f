//! A module's description of itself: the bytes that a compiled module hands to the server when it is loaded.
//!
//! There are three versions. 2.x modules write version 10, 1.x modules version 9, and older ones version 8. Each of the
//! older two is [put into the newest form](older), and that form is then [made into declarations](declare), which are
//! validated as those of any language are.

mod declare;
mod json;
mod older;
mod raw;
mod tables;
#[cfg(test)]
mod tests;
mod types;
mod wire;

use super::Declarations;
use crate::value::bsatn::{DecodeError, Reader};
use json::{FromJson, Json};
use raw::AnyVersion;
use wire::Decode;

/// What a description says.
#[derive(Clone, Debug)]
pub struct Described {
    pub declarations: Declarations,
    /// The number by which the module knows each of its views. Anonymous views are numbered apart from the others.
    pub view_numbers: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undescribed {
    /// The server cannot read the bytes either.
    #[error("error decoding module description: {0}")]
    Malformed(DecodeError),
    #[error("this is not a module's description: {0}")]
    OtherJson(String),
    /// The module declares this, and Rehearsal cannot tell what the server makes of it.
    #[error("the module declares {0}")]
    Unsupported(String),
}

impl From<DecodeError> for Undescribed {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::PastLimit => Self::Unsupported("a type or a value that is nested too deeply".into()),
            other => Self::Malformed(other),
        }
    }
}

impl Described {
    /// Reads a description of any version. What is wrong with the module is left for validation to report.
    ///
    /// # Errors
    ///
    /// The bytes are no description, or declare something that Rehearsal lacks.
    pub fn read(bytes: &[u8]) -> Result<Self, Undescribed> {
        Self::of(AnyVersion::decode(&mut Reader::new(bytes))?)
    }

    /// Reads what `spacetime describe --json` prints, or the schema route gives, in version 9 or 10.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn from_json(text: &str) -> Result<Self, Undescribed> {
        let version = |json: Json| match json.get("sections") {
            Some(sections) => FromJson::from_json(sections).map(AnyVersion::V10),
            None => FromJson::from_json(&json).map(AnyVersion::V9),
        };
        let json = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| cause.to_string());
        Self::of(json.and_then(version).map_err(Undescribed::OtherJson)?)
    }

    fn of(description: AnyVersion) -> Result<Self, Undescribed> {
        match description {
            AnyVersion::V8(module) => declare::declare(module.upgrade()?.upgrade()),
            AnyVersion::V9(module) => declare::declare(module.upgrade()),
            AnyVersion::V10(sections) => declare::declare(raw::Module::of(sections)),
        }
    }
}
