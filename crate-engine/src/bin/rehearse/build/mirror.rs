//! A project's files, and a copy of them in which cargo may write what it likes.

use crate::folder::{Home, Module, files_under, git};
use rehearsal_engine::program::Source;
use rehearsal_engine::project::paths;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Beside a module there may be a game's assets. A larger file is copied only if it is in the module's own folder.
const LARGEST_OTHER_FILE: u64 = 8 << 20;

pub(super) struct Project {
    top: PathBuf,
    /// These count from `top`.
    module: String,
    files: BTreeSet<PathBuf>,
}

impl Project {
    /// A revision is checked out into `cache`.
    pub fn of(module: &Module, cache: &Path) -> Result<Self, String> {
        let (home, sources) = (&module.home, &module.sources_from_top);
        let named = module.source.files.keys().filter(|name| *name != Source::MANIFEST);
        let mut named = Vec::from_iter(named.map(|name| paths::join(sources, name)));
        let mut folder = paths::parent(sources).to_owned();
        let (top, listed) = match home {
            Home::Repository(top) => (top.clone(), git::checked_out_files(top)?),
            Home::Revision { home, tree } => {
                let top = cache.join("revision");
                git::check_out(home, tree, &top)?;
                let listed = files_under(&top)?;
                (top, listed)
            }
            Home::Disk(root) => {
                // Without a repository, the project is the least folder that holds all that the module names.
                let holds_all = |it: &&str| named.iter().all(|path| paths::is_within(path, it));
                let common = paths::ancestors(&folder).find(holds_all).unwrap_or_default().to_owned();
                named = named.iter().map(|path| paths::name_in(&common, path)).collect();
                folder = paths::name_in(&common, &folder);
                (root.join(&common), files_under(&root.join(&common))?)
            }
        };
        if named.iter().any(|path| path.starts_with("../")) {
            return Err("it uses files from outside its repository".into());
        }
        // Git does not list what it ignores, such as a lock file or generated code, nor what is in a submodule.
        let crates = named.iter().filter(|path| path.ends_with(Source::MANIFEST)).map(|path| paths::parent(path));
        let is_package = |folder: &&str| top.join(folder).join("src").is_dir();
        let mut needed = BTreeSet::from_iter(named.iter().map(PathBuf::from));
        for package in crates.filter(is_package).chain([&*folder]) {
            needed.extend(files_under(&top.join(package))?.iter().map(|path| Path::new(package).join(path)));
        }
        let size = |path: &PathBuf| fs::metadata(top.join(path)).ok().filter(fs::Metadata::is_file).map(|it| it.len());
        let others = listed.into_iter().filter(|path| size(path).is_some_and(|bytes| bytes <= LARGEST_OTHER_FILE));
        let files = needed.into_iter().filter(|path| size(path).is_some()).chain(others).collect();
        Ok(Self { module: folder, files, top })
    }

    pub fn module_folder(&self) -> PathBuf {
        self.top.join(&self.module)
    }

    /// A name for what building the project with these settings gives.
    pub fn digest(&self, settings: &str) -> Result<String, String> {
        let mut digest = blake3::Hasher::new();
        digest.update(format!("{settings:?} {:?}", self.module).as_bytes());
        for path in &self.files {
            let content = fs::read(self.top.join(path)).map_err(|cause| format!("{}: {cause}", path.display()))?;
            digest.update(format!("{path:?} {}", blake3::hash(&content)).as_bytes());
        }
        Ok(digest.finalize().to_string())
    }

    /// Makes `tree` hold these files and no others, and gives the module's folder in it. Only a file that differs is
    /// written, so that cargo builds no more than it must.
    pub fn copy_to(&self, tree: &Path) -> Result<PathBuf, String> {
        let copy = || -> io::Result<()> {
            fs::create_dir_all(tree)?;
            for entry in walkdir::WalkDir::new(tree).min_depth(1).contents_first(true) {
                let entry = entry?;
                if entry.file_type().is_dir() {
                    // It fails on a folder that still holds something, as it should.
                    let _ = fs::remove_dir(entry.path());
                } else if !entry.path().strip_prefix(tree).is_ok_and(|path| self.files.contains(path)) {
                    fs::remove_file(entry.path())?;
                }
            }
            for path in &self.files {
                let (content, copy) = (fs::read(self.top.join(path))?, tree.join(path));
                if !fs::read(&copy).is_ok_and(|old| old == content) {
                    copy.parent().map(fs::create_dir_all).transpose()?;
                    fs::write(copy, content)?;
                }
            }
            Ok(())
        };
        copy().map(|()| tree.join(&self.module)).map_err(|cause| format!("its files cannot be copied: {cause}"))
    }
}
