//! Reads a module from a folder, or from a revision in git.

mod beside;
mod disk;
pub mod git;
pub mod snapshot;

pub use beside::Beside;
pub use disk::files_under;

use rehearsal_engine::program::{Artifact, Source};
use rehearsal_engine::project::{Destination, Search, Tree, paths};
use rehearsal_engine::wasm::Wasm;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

/// The most bytes that one of a module's files may have.
const MAX_FILE_BYTES: u64 = 128 << 20;

/// A module, and what its project's configuration says about publishing it.
#[derive(Clone, Default)]
pub struct Module {
    pub source: Source,
    /// The features that it is built with, besides its default ones.
    pub features: BTreeSet<String>,
    /// The environment values that `spacetime.json` gives to the keys that the module names.
    pub env: BTreeMap<String, String>,
    /// Its `src/`, from the repository's root. Outside a repository it is as the user named it.
    sources: String,
    pub home: Home,
    /// Its `src/`, from the top of its home.
    pub sources_from_top: String,
}

/// Where a module's project lies, for a build to copy.
#[derive(Clone)]
pub enum Home {
    /// The root of a file system.
    Disk(PathBuf),
    /// The root of a working tree.
    Repository(PathBuf),
    /// The id of a tree in the repository around `home`.
    Revision { home: PathBuf, tree: String },
}

impl Default for Home {
    fn default() -> Self {
        Self::Disk(PathBuf::new())
    }
}

impl Module {
    /// A binary, a bundle or a description.
    fn of_file(path: &str, bytes: &[u8]) -> Result<Self, String> {
        if !has_ending(path.as_ref(), "wasm") {
            let text = str::from_utf8(bytes).map_err(|_| format!("{path}: the file is not UTF-8: save it as UTF-8"))?;
            let name = if has_ending(path.as_ref(), "js") { Source::BUNDLE } else { Artifact::DESCRIPTION_FILE };
            return Ok(Self { source: Source::from_iter([(name, text)]), ..Self::default() });
        }
        if bytes.len() > Wasm::MAX_BYTES {
            return Err(format!("{path}: a binary can have at most {} MiB", Wasm::MAX_BYTES >> 20));
        }
        Ok(Self { source: Source::of_binary(paths::file_name(path), bytes), ..Self::default() })
    }

    /// Its features, and those in lists such as `a,b` or `a b`.
    pub fn features_with(&self, lists: &[String]) -> BTreeSet<String> {
        let given = lists.iter().flat_map(|list| list.split([' ', ','])).filter(|name| !name.is_empty());
        self.features.iter().cloned().chain(given.map(String::from)).collect()
    }

    /// The way to one of its files from the current folder, which an editor can follow.
    pub fn path_from_here(&self, file: &str) -> PathBuf {
        let top = match &self.home {
            Home::Disk(top) | Home::Repository(top) => top,
            Home::Revision { .. } => return self.path_of(file).into(),
        };
        let file = if file == Source::MANIFEST { "../Cargo.toml" } else { file };
        let whole = paths::join(&slashed(&top.join(&self.sources_from_top)), file);
        let here = Path::new(".").canonicalize().ok().filter(|_| top.is_absolute()).unwrap_or_default();
        Some(paths::name_in(&slashed(&here), &whole)).filter(|path| !path.is_empty()).unwrap_or(".".into()).into()
    }

    /// The path of one of its files, as an annotation needs it.
    pub fn path_of(&self, file: &str) -> String {
        let root = if self.sources.starts_with('/') { "/" } else { "" };
        root.to_owned() + &paths::join(&self.sources, if file == Source::MANIFEST { "../Cargo.toml" } else { file })
    }
}

/// Which of the things that a project can publish is meant.
#[derive(Default, clap::Args)]
pub struct Choice {
    /// The database. It also picks the module, where spacetime.json has several.
    #[arg(long, value_name = "NAME")]
    pub database: Option<String>,
    /// Lay spacetime.NAME.json over spacetime.json, as `spacetime publish --env NAME` does.
    #[arg(long = "env", value_name = "NAME")]
    pub layer: Option<String>,
}

/// Files by their paths from some top folder, with forward slashes.
trait Place {
    /// `None` if there is no such file. Fails if there is one, and it cannot be read.
    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>, String>;

    fn home(&self) -> Home;
}

fn has_ending(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(wanted))
}

/// Whether it names a module that is one file.
fn is_single_file(path: &Path) -> bool {
    ["wasm", "js", "json"].iter().any(|ending| has_ending(path, ending))
}

/// The databases that the configuration in this folder, or above it, names.
pub fn destinations(folder: &Path, choice: &Choice) -> Result<Vec<Destination>, String> {
    let (disk, mut tree) = disk::Disk::above(folder)?;
    tree.layer.clone_from(&choice.layer);
    loop {
        match tree.destinations() {
            Err(Search::Needs(needed)) => supply(&disk, &mut tree, needed)?,
            Err(Search::Invalid(cause)) => return Err(cause),
            found => return Ok(found.unwrap_or_default()),
        }
    }
}

fn supply(place: &impl Place, tree: &mut Tree, needed: Vec<String>) -> Result<(), String> {
    for path in needed {
        let text = text(place, &path).map_err(|cause| format!("{}: {cause}", paths::name_in(&tree.start, &path)))?;
        tree.texts.insert(path, text);
    }
    Ok(())
}

/// Reads the module at `place`, which is a `.wasm` or `.json` file, a folder or a git revision. `path` is where it is in those two.
///
/// Fails if `place` is both or neither, if `path` leads out of it, and wherever [`read_folder`] does.
pub fn read(place: &str, path: Option<&Path>, choice: &Choice) -> Result<Module, String> {
    let (here, folder) = (Path::new("."), Path::new(place));
    let inside = path.map_or(Ok(PathBuf::new()), from_current_folder)?;
    if is_single_file(folder) && !folder.is_dir() {
        return read_folder(folder, choice);
    }
    if !folder.is_dir() {
        return read_revision(here, place, &inside, choice);
    }
    if git::is_revision(place) {
        return Err(format!(
            "`{place}` is both a folder and a git revision: write `./{place}` for the folder, or `{place}~0` for the revision"
        ));
    }
    // Both sides would then be the same folder, as `old/../new` and `new/../new` are.
    if paths::join("", &slashed(&inside)).starts_with("..") && folder.components().any(|part| part != Component::CurDir)
    {
        return Err(format!("`--path {}` leads out of {place}: give the module's folder inside it", inside.display()));
    }
    read_folder(&folder.join(inside), choice)
}

/// `folder` may also be a `.wasm` or `.json` file.
///
/// Fails if the folder has no module or several, and on a file that the module needs and that is not UTF-8 text.
pub fn read_folder(folder: &Path, choice: &Choice) -> Result<Module, String> {
    if is_single_file(folder) && !folder.is_dir() {
        let name = slashed(folder);
        let bytes = disk::read(folder).map_err(|cause| format!("{name}: {cause}"))?;
        return Module::of_file(&name, &bytes.ok_or_else(|| format!("there is no file {name}"))?);
    }
    let (disk, tree) = disk::Disk::around(folder)?;
    let start = tree.start.clone();
    let mut module = search(&disk, tree, choice, &folder.display().to_string())?;
    if !disk.is_repository() {
        module.sources = slashed(&folder.join(paths::name_in(&start, &module.sources)));
    }
    Ok(module)
}

/// The module that was in `folder` at this revision. Git is run in `home`, from which `folder` counts.
fn read_revision(home: &Path, revision: &str, folder: &Path, choice: &Choice) -> Result<Module, String> {
    let name = format!("{} at {revision}", Path::new(".").join(folder).display());
    let revision = git::Revision::open(home, revision)?;
    if is_single_file(folder) {
        let bytes = revision.bytes(&revision.locate(&slashed(folder))).map_err(|cause| format!("{name}: {cause}"))?;
        return Module::of_file(&slashed(folder), &bytes.ok_or_else(|| format!("there is no file {name}"))?);
    }
    let tree = revision.tree(&slashed(folder)).ok_or_else(|| format!("there is no folder {name}"))?;
    search(&revision, tree, choice, &name)
}

fn from_current_folder(path: &Path) -> Result<PathBuf, String> {
    if path.is_relative() {
        return Ok(path.into());
    }
    let inside = || Some(path.canonicalize().ok()?.strip_prefix(Path::new(".").canonicalize().ok()?).ok()?.into());
    inside()
        .ok_or_else(|| format!("`--path {}` is absolute: give the module's folder inside OLD and NEW", path.display()))
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn search(place: &impl Place, mut tree: Tree, choice: &Choice, name: &str) -> Result<Module, String> {
    (tree.chosen, tree.layer) = (choice.database.clone(), choice.layer.clone());
    let languages = rehearsal_engine::languages();
    let cause = loop {
        match tree.search(&languages) {
            Search::Needs(needed) => supply(place, &mut tree, needed).map_err(|cause| format!("{name}: {cause}"))?,
            Search::Found { sources, mut source, features, env } => {
                // A search reads only text, so a binary that the configuration names has come without its bytes.
                let path = paths::parent(&sources);
                if let Some(bytes) = source.binary_file().map(|_| place.bytes(path)).transpose()?.flatten() {
                    source = Module::of_file(path, &bytes)?.source;
                }
                return Ok(Module {
                    source,
                    features,
                    env,
                    home: place.home(),
                    sources_from_top: sources.clone(),
                    sources,
                });
            }
            Search::Several(names) => {
                break format!(
                    " has several modules, so name the folder of one, or its database with `--database`: {}",
                    names.join(", ")
                );
            }
            Search::Invalid(cause) => break format!(": {cause}"),
            Search::Nothing => break " has no module: there is no src/lib.rs or src/index.ts in it".into(),
        }
    };
    Err(format!("{name}{cause}"))
}

fn text(place: &impl Place, path: &str) -> Result<Option<String>, String> {
    let text =
        place.bytes(path)?.map(String::from_utf8).transpose().map_err(|_| "the file is not UTF-8: save it as UTF-8")?;
    // Git may check a file out with other line ends than it stores, and the compiler reads both alike.
    Ok(text.map(|text| {
        if [".rs", ".toml", ".ts"].iter().any(|it| path.ends_with(it)) { text.replace("\r\n", "\n") } else { text }
    }))
}

fn too_large() -> String {
    format!("a file can have at most {} MiB", MAX_FILE_BYTES >> 20)
}
