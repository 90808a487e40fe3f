//! The modules and rows that a scenario's file names.

use super::git::Revision;
use super::{Choice, Place, disk, read_folder, read_revision};
use rehearsal_engine::program::Artifact;
use rehearsal_engine::scenario::{Files, FoundModule};
use std::path::Path;

/// The folder of a scenario.
pub struct Beside<'a>(&'a Path);

impl<'a> Beside<'a> {
    pub fn file(scenario: &'a Path) -> Self {
        Self(scenario.parent().filter(|folder| *folder != "").unwrap_or(Path::new(".")))
    }

    fn bytes(&self, path: &str, revision: Option<&str>) -> Result<Vec<u8>, String> {
        let bytes = match revision.map(|name| Revision::open(self.0, name)).transpose()? {
            Some(revision) => revision.bytes(&revision.locate(path)),
            None => disk::read(&self.0.join(path)),
        };
        bytes.map_err(|cause| format!("{path}: {cause}"))?.ok_or_else(|| format!("there is no file {path}"))
    }
}

impl Files for Beside<'_> {
    fn module(&self, path: &str, revision: Option<&str>) -> Result<FoundModule, String> {
        let module = match revision {
            _ if path.ends_with(".wasm") => return Ok(Artifact::Binary(self.bytes(path, revision)?.into()).into()),
            Some(revision) => read_revision(self.0, revision, Path::new(path), &Choice::default())?,
            None => read_folder(&self.0.join(path), &Choice::default())?,
        };
        Ok(FoundModule { artifact: module.source.into(), features: module.features })
    }

    fn text(&self, path: &str) -> Result<String, String> {
        String::from_utf8(self.bytes(path, None)?)
            .map_err(|_| format!("{path}: the file is not UTF-8: save it as UTF-8"))
    }
}
