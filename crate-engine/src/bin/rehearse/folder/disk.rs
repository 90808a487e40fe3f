//! The files in and around a folder.

use super::snapshot::is_snapshot;
use super::{Home, MAX_FILE_BYTES, Place, slashed, too_large};
use rehearsal_engine::project::{Tree, paths};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Its top is the repository's root, so that a folder and a revision see the same configuration. Outside a repository it
/// is the root of the file system.
pub(super) struct Disk {
    top: PathBuf,
}

impl Disk {
    /// Also gives a tree that starts at the folder. Fails if that cannot be listed.
    pub fn around(folder: &Path) -> Result<(Disk, Tree), String> {
        let (disk, tree) = Self::above(folder)?;
        let paths = list(&disk.top.join(&tree.start), Tree::skips)?;
        Ok((disk, Tree { paths: paths.iter().map(|path| paths::join(&tree.start, path)).collect(), ..tree }))
    }

    /// The same, with a tree that lists nothing.
    pub fn above(folder: &Path) -> Result<(Disk, Tree), String> {
        let whole = folder.canonicalize().map_err(|cause| format!("{}: {cause}", folder.display()))?;
        let top = whole.ancestors().find(|it| it.join(".git").exists() || it.parent().is_none()).unwrap_or(&whole);
        let start = whole.strip_prefix(top).map(slashed).unwrap_or_default();
        Ok((Disk { top: top.into() }, Tree { start, ..Tree::default() }))
    }

    pub fn is_repository(&self) -> bool {
        self.top.join(".git").exists()
    }
}

impl Place for Disk {
    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        read(&self.top.join(path))
    }

    fn home(&self) -> Home {
        if self.is_repository() { Home::Repository(self.top.clone()) } else { Home::Disk(self.top.clone()) }
    }
}

/// `None` if there is no such file. Fails if there is one that is too large, or cannot be read.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, String> {
    match fs::metadata(path) {
        Ok(file) if !file.is_file() => Ok(None),
        Ok(file) if file.len() > MAX_FILE_BYTES => Err(too_large()),
        Ok(_) => fs::read(path).map(Some).map_err(|cause| cause.to_string()),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(cause) => Err(cause.to_string()),
    }
}

/// The files that a build may read, by their paths from the folder.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>, String> {
    Ok(list(folder, |name| Tree::skips(name) && name != ".cargo")?.into_iter().map(Into::into).collect())
}

fn list(folder: &Path, skips: fn(&str) -> bool) -> Result<Vec<String>, String> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        // Cargo marks its build folders so, whatever they are called. A snapshot's rows must not be copied for a build.
        let is_apart = |folder: &Path| folder.join("CACHEDIR.TAG").exists() || is_snapshot(folder);
        entry.depth() == 0
            || !((entry.file_type().is_dir() && is_apart(entry.path())) || skips(&entry.file_name().to_string_lossy()))
    };
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.depth() == 0 => {
                return Err(format!("{} is a file: give the module's folder, or its `.wasm`", folder.display()));
            }
            Ok(entry) => paths.extend(entry.path().strip_prefix(folder).map(slashed)),
            Err(cause) if cause.depth() == 0 => return Err(cause.to_string()),
            // A broken link or a closed folder matters only if the module names a file in it, which is then said.
            Err(_) => {}
        }
    }
    Ok(paths)
}
