//! The difference between two versions of a module, in terms of the files on disk.

use crate::folder::Module;
use crate::rewrite;
use rehearsal_engine::explain::patch;
use rehearsal_engine::program::Source;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// A file whose text changes. Each text has the line ends and the byte order mark of the file on disk.
pub struct Change {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

/// A fix edits a module's own files, and adds none that a build reads.
pub fn changes(module: &Module, before: &Source, after: &Source) -> Vec<Change> {
    let change = |(file, text): (&String, &std::rc::Rc<str>)| {
        let (old, path) = (before.file(file).filter(|old| *old != text)?, module.path_from_here(file));
        let stored = fs::read_to_string(&path).unwrap_or_default();
        Some(Change { before: rewrite::as_in(&stored, old), after: rewrite::as_in(&stored, text), path })
    };
    after.files.iter().filter_map(change).collect()
}

/// The folder that a patch counts its paths from. No tool applies one that climbs out of its folder, so for a module
/// that is not under the current one, it is the nearest folder that holds both.
pub fn base(module: &Module) -> PathBuf {
    module.path_from_here("").components().take_while(|part| *part == Component::ParentDir).collect()
}

/// For `git apply` or `patch -p1`, run in the [`base`].
pub fn unified(changes: &[Change], base: &Path) -> String {
    let of_file = |Change { path, before, after }: &Change| {
        patch::unified(&path.strip_prefix(base).unwrap_or(path).to_string_lossy().replace('\\', "/"), before, after)
    };
    changes.iter().map(of_file).collect()
}
