//! The modules and rows that a scenario names by their paths.
//!
//! They are taken in while the scenario is read, so nothing later knows of files. That is why a link or a download holds
//! them, and why a scenario from a link can never read one.

use crate::Step;
use rehearsal_host::program::{Artifact, Source};
use rehearsal_host::snapshot::Snapshot;
use rehearsal_host::{Action, Verdict};
use serde::Deserialize;
use std::collections::BTreeSet;
use toml::Value;

/// The files around a scenario, which a shell supplies. Paths count from the scenario's folder, with forward slashes.
pub trait Files {
    /// The module in a folder or a `.wasm` file, as it is now or at a git revision.
    ///
    /// # Errors
    ///
    /// There is no such module, or it cannot be read. The message is for the user.
    fn module(&self, path: &str, revision: Option<&str>) -> Result<FoundModule, String>;

    /// A file of rows.
    ///
    /// # Errors
    ///
    /// There is no such file, or it is not text. The message is for the user.
    fn text(&self, path: &str) -> Result<String, String>;

    /// The snapshot in a folder.
    ///
    /// # Errors
    ///
    /// There is none, or this shell opens none. The message is for the user.
    fn snapshot(&self, path: &str) -> Result<Snapshot, String> {
        Err(format!("the snapshot `{path}` is not read here: use `rehearse run`"))
    }
}

/// A module, with what its project says about building it.
pub struct FoundModule {
    pub artifact: Artifact,
    /// Each step that publishes the module gets these, besides its own.
    pub features: BTreeSet<String>,
}

impl From<Artifact> for FoundModule {
    fn from(artifact: Artifact) -> Self {
        Self { artifact, features: BTreeSet::new() }
    }
}

pub(super) struct NoFiles;

impl Files for NoFiles {
    fn module(&self, path: &str, _: Option<&str>) -> Result<FoundModule, String> {
        self.text(path).map(|text| Artifact::from(&*text).into())
    }

    fn text(&self, path: &str) -> Result<String, String> {
        Err(format!(
            "`{path}` is not read, since this scenario came without its files: open the folder that holds them all, \
             or use `rehearse run`"
        ))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ModuleReference {
    path: Option<String>,
    git: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reference {
    path: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SnapshotStep {
    snapshot: Reference,
    expect: Option<Verdict>,
}

/// One entry of `[modules]`.
pub(super) fn module(written: Value, files: &dyn Files) -> Result<FoundModule, String> {
    let has = |key| written.get(key).is_some();
    // A table of sources may have a file called `path`, which `include_str!` reads.
    if (has("path") || has("git")) && !has(Source::ROOT) && !has(Source::MANIFEST) {
        let ModuleReference { path, git } = ModuleReference::deserialize(written).map_err(|cause| cause.to_string())?;
        let path = path.ok_or("`git` needs a `path`, the module's folder from the scenario's")?;
        return files.module(&relative(&path)?, git.as_deref());
    }
    let source = Source::deserialize(written).map_err(|cause| cause.to_string())?;
    // A manifest may name another root, and a module in another language has a project file or a binary.
    let is_whole = |path: &String| {
        [Source::ROOT, Source::MANIFEST].contains(&&**path) || (path.contains('.') && !path.ends_with(".rs"))
    };
    match source.files.keys().any(is_whole) {
        true => Ok(Artifact::from(source).into()),
        false => Err(format!("it has no file `{}`, and no `path`", Source::ROOT)),
    }
}

/// One entry of `steps`, and how many bytes it took from a file. Those rows are private, as any that are imported.
pub(super) fn step(mut written: Value, files: &dyn Files) -> Result<(Step, usize), String> {
    if written.get("snapshot").is_some_and(|snapshot| snapshot.get("path").is_some()) {
        let SnapshotStep { snapshot, expect } =
            SnapshotStep::deserialize(written).map_err(|cause| cause.to_string())?;
        let snapshot = files.snapshot(&relative(&snapshot.path)?)?;
        return Ok((Step { expect, ..Action::Adopt(snapshot.into()).into() }, 0));
    }
    let data = written.get_mut("data").filter(|data| data.is_table());
    let reference = data.map(|data| Reference::deserialize(std::mem::replace(data, "".into())));
    let reference = reference.transpose().map_err(|cause| format!("`data`: {cause}"))?;
    let mut step = Step::deserialize(written).map_err(|cause| cause.to_string())?;
    let (Some(Reference { path }), Action::Import(import)) = (reference, &mut step.action) else {
        return Ok((step, 0));
    };
    import.text = files.text(&relative(&path)?)?;
    step.private.tables.insert(import.table.clone());
    let bytes = import.text.len();
    Ok((step, bytes))
}

fn relative(written: &str) -> Result<String, String> {
    let path = written.replace('\\', "/");
    match path.as_bytes() {
        [b'/', ..] | [_, b':', ..] => {
            Err(format!("`{written}` is absolute: write the path from the scenario's folder"))
        }
        _ => Ok(path),
    }
}
