//! Reads a module from a folder, or from a revision in git.

use rehearsal_engine::program::Source;
use rehearsal_engine::project::{Search, Tree};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

/// A module, and what its project's configuration says about publishing it.
#[derive(Clone, Default)]
pub struct Module {
    pub source: Source,
    /// The features that it is built with, besides its default ones.
    pub features: BTreeSet<String>,
    /// The environment values that `spacetime.json` gives to the keys that the module names.
    pub env: BTreeMap<String, String>,
    /// The folder that holds `lib.rs`.
    pub sources: PathBuf,
}

impl Module {
    /// The path of one of its files from the current folder, as git spells it.
    pub fn path_of(&self, file: &str) -> String {
        let home = self.sources.parent().filter(|_| file == Source::MANIFEST).unwrap_or(&self.sources);
        slashed(&home.join(file).components().filter(|part| *part != Component::CurDir).collect::<PathBuf>())
    }
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Reads the module at `place`, which is a folder or a git revision. `path` is its folder there.
pub fn read(place: &str, path: Option<&Path>) -> Result<Module, String> {
    let inside = path.unwrap_or(Path::new(""));
    if Path::new(place).is_dir() { read_folder(&Path::new(place).join(inside)) } else { read_revision(place, inside) }
}

pub fn read_folder(folder: &Path) -> Result<Module, String> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        // Cargo marks its build folders so, whatever they are called.
        let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(is_cache || Tree::skips(&entry.file_name().to_string_lossy()))
    };
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) => paths.extend(entry.path().strip_prefix(folder).map(slashed)),
            Err(cause) if cause.depth() == 0 => return Err(cause.to_string()),
            // A broken link or a closed folder matters only if the module names a file in it, which is then said.
            Err(_) => {}
        }
    }
    search(folder, &folder.display().to_string(), paths, |path| match fs::read_to_string(folder.join(path)) {
        Ok(text) => Ok(Some(text)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(format!("{}: {cause}", folder.join(path).display())),
    })
}

/// The module that was in `folder`, a path from the current one, at this revision.
fn read_revision(revision: &str, folder: &Path) -> Result<Module, String> {
    let tree = git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")])
        .map_err(|cause| format!("`{revision}` is neither a folder nor a git revision ({cause})"))?;
    let object = |path: &str| format!("{}:./{}", tree.trim(), slashed(&folder.join(path)));
    let place = format!("{} at {revision}", Path::new(".").join(folder).display());
    let listing = git(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", &object("")])
        .map_err(|_| format!("there is no folder {place}"))?;
    search(folder, &place, listing.split('\0').map(String::from).collect(), |path| {
        Ok(git(&["cat-file", "blob", &object(path)]).ok())
    })
}

fn git(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("git").args(arguments).output().map_err(|cause| format!("git: {cause}"))?;
    if !output.status.success() {
        return Err(format!("git: {}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ")));
    }
    String::from_utf8(output.stdout).map_err(|cause| cause.to_string())
}

fn search(
    folder: &Path,
    place: &str,
    paths: Vec<String>,
    read: impl Fn(&str) -> Result<Option<String>, String>,
) -> Result<Module, String> {
    let mut tree = Tree { paths, ..Tree::default() };
    loop {
        match tree.search() {
            Search::Needs(paths) => {
                for path in paths {
                    let text = read(&path)?;
                    tree.texts.insert(path, text);
                }
            }
            Search::Found { sources, source } => {
                return Ok(Module { source, sources: folder.join(sources), ..Module::default() });
            }
            Search::Several(folders) => {
                return Err(format!("{place} has several modules, so name the folder of one: {}", folders.join(", ")));
            }
            Search::Nothing => return Err(format!("{place} has no Rust module: there is no src/lib.rs in it")),
        }
    }
}
