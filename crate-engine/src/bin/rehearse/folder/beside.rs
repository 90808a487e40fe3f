//! The modules and rows that a scenario's file names.

use super::{Choice, disk, read_folder, read_revision, snapshot};
use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::scenario::{Files, FoundModule};
use std::path::Path;

/// The folder of a scenario.
pub struct Beside<'a>(&'a Path);

impl<'a> Beside<'a> {
    pub fn file(scenario: &'a Path) -> Self {
        Self(scenario.parent().filter(|folder| *folder != "").unwrap_or(Path::new(".")))
    }
}

impl Files for Beside<'_> {
    fn module(&self, path: &str, revision: Option<&str>) -> Result<FoundModule, String> {
        let module = match revision {
            Some(revision) => read_revision(self.0, revision, Path::new(path), &Choice::default())?,
            None => read_folder(&self.0.join(path), &Choice::default())?,
        };
        Ok(FoundModule { artifact: module.source.into(), features: module.features })
    }

    fn snapshot(&self, path: &str) -> Result<Snapshot, String> {
        snapshot::read(&self.0.join(path))
    }

    fn text(&self, path: &str) -> Result<String, String> {
        let bytes = disk::read(&self.0.join(path)).map_err(|cause| format!("{path}: {cause}"))?;
        String::from_utf8(bytes.ok_or_else(|| format!("there is no file {path}"))?)
            .map_err(|_| format!("{path}: the file is not UTF-8: save it as UTF-8"))
    }
}
