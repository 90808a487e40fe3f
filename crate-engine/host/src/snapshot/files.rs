//! A snapshot as the files of a folder.

use super::Snapshot;
use crate::program::Artifact;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

const FORMAT: u32 = 1;
const BINARY: &str = Artifact::BINARY_FILE;
const BUNDLE: &str = "module.js";
const DESCRIPTION: &str = Artifact::DESCRIPTION_FILE;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// The BLAKE3 hash of each other file, so that a part of a snapshot is never taken for the whole.
    files: BTreeMap<String, String>,
    database: Snapshot,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

/// Files by their names, in Base64. This is how a scenario holds a snapshot where only text can go.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SnapshotFiles(BTreeMap<String, String>);

/// Two names may differ only in case, which some file systems do not tell apart. So the table's number comes first.
fn rows_file(name: &str, id: u32) -> String {
    format!("{id}-{}.bsatn", name.replace(|it: char| !it.is_alphanumeric(), "_"))
}

fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

impl Snapshot {
    /// The file that makes a folder a snapshot.
    pub const MANIFEST: &str = "snapshot.json";

    /// Its files by their names. The manifest comes last.
    pub fn to_files(&self) -> Vec<(String, Rc<[u8]>)> {
        let description = Some(self.description.as_bytes().into());
        let program = [(BINARY, self.binary.clone()), (BUNDLE, self.bundle.clone()), (DESCRIPTION, description)];
        let program = program.into_iter().filter_map(|(name, bytes)| Some((name.to_owned(), bytes?)));
        let filled = self.tables.iter().filter(|(_, table)| table.count > 0);
        let rows = filled.map(|(name, table)| (rows_file(name, table.id), table.rows.clone()));
        let mut files: Vec<_> = program.chain(rows).collect();

        let digests = files.iter().map(|(name, bytes)| (name.clone(), digest(bytes))).collect();
        let manifest = Manifest { format: FORMAT, files: digests, database: self.clone() };
        files.push((Self::MANIFEST.into(), serde_json::to_vec_pretty(&manifest).unwrap_or_default().into()));
        files
    }

    /// The names of the files that belong to a manifest, its own among them. There are none if it is no manifest.
    pub fn files_listed_in(manifest: &[u8]) -> Vec<String> {
        let names = |Manifest { files, .. }| files.into_keys().chain([Self::MANIFEST.into()]).collect();
        serde_json::from_slice(manifest).map(names).unwrap_or_default()
    }

    /// Reads one through `read`, which is given a file's name and never a path.
    ///
    /// # Errors
    ///
    /// A file is missing, has changed, or is of a newer format. No message quotes a file, since all are private.
    pub fn from_files(read: impl Fn(&str) -> Result<Vec<u8>, String>) -> Result<Self, String> {
        let text = read(Self::MANIFEST)?;
        let damaged = |cause: serde_json::Error| format!("{} is damaged at line {}", Self::MANIFEST, cause.line());
        let Header { format } = serde_json::from_slice(&text).map_err(damaged)?;
        if format > FORMAT {
            return Err(format!("this snapshot has format {format}, and needs a newer Rehearsal"));
        }
        let Manifest { files, database: mut snapshot, .. } = serde_json::from_slice(&text).map_err(damaged)?;
        let file = |name: &str| {
            let bytes = read(name)?;
            match files.get(name) == Some(&digest(&bytes)) {
                true => Ok(Rc::<[u8]>::from(bytes)),
                false => Err(format!("{name} is not as it was pulled: pull the snapshot again")),
            }
        };
        let if_listed = |name: &str| files.contains_key(name).then(|| file(name)).transpose();
        (snapshot.binary, snapshot.bundle) = (if_listed(BINARY)?, if_listed(BUNDLE)?);
        snapshot.description = String::from_utf8_lossy(&file(DESCRIPTION)?).into();
        for (name, table) in snapshot.tables.iter_mut().filter(|(_, table)| table.count > 0) {
            table.rows = file(&rows_file(name, table.id))?;
        }
        Ok(snapshot)
    }
}

impl From<&Snapshot> for SnapshotFiles {
    fn from(snapshot: &Snapshot) -> Self {
        Self(snapshot.to_files().into_iter().map(|(name, bytes)| (name, BASE64_STANDARD.encode(bytes))).collect())
    }
}

impl TryFrom<SnapshotFiles> for Snapshot {
    type Error = String;

    fn try_from(SnapshotFiles(files): SnapshotFiles) -> Result<Self, String> {
        Self::from_files(|name| {
            let text = files.get(name).ok_or_else(|| format!("the snapshot has no file {name}"))?;
            BASE64_STANDARD.decode(text).map_err(|_| format!("{name} is not in Base64"))
        })
    }
}
