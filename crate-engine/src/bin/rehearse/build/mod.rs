//! Builds a Rust module as `spacetime publish` does, in a copy of its project.
//!
//! The cache has one tree, which is made equal to each project in turn, and one `target` for them all. Cargo tells
//! what has changed by the times of files, so two trees that shared a `target` could be given each other's binary.
//! One tree also gives equal sources an equal binary, as two publishes from one folder have.

mod cargo;
mod mirror;
pub mod tsc;

use crate::folder::Module;
use cargo::{Cargo, Compiled};
use mirror::Project;
use rehearsal_engine::program::{Artifact, BuildOptions, Built, Source};
use rehearsal_engine::project::is_debug_build;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const BINARIES_KEPT: usize = 64;

/// The module with its binary, or with the errors that the compiler gives it. No tool sees the variable `hidden`.
///
/// Fails, with the reason, if it cannot be built on this machine. That says nothing of the module.
pub fn build(
    module: &Module,
    options: &BuildOptions,
    hidden: Option<&str>,
    progress: &dyn Fn(&str),
) -> Result<Artifact, String> {
    if module.source.file(Source::MANIFEST).is_none() {
        return Err("it has no Cargo.toml".into());
    }
    let is_debug = is_debug_build(&module.source).map_err(|option| format!("the option `{option}` is not known"))?;
    let cache = Cache::open().map_err(|cause| format!("the cache cannot be used: {cause}"))?;
    let cargo = Cargo { options, hidden, is_debug, target: cache.0.join("target") };
    let project = Project::of(module, &cache.0)?;
    let kept = cache.0.join("binaries").join(project.digest(&cargo.settings(&project.module_folder())?)?);

    let Compiled { binary, folder } = match recall(&kept) {
        Ok(compiled) => compiled,
        Err(_) => {
            let compiled = cargo.build(&project.copy_to(&cache.0.join("tree"))?, progress)?;
            // The next check only has to build again if this fails.
            let _ = keep(&kept, &compiled);
            compiled
        }
    };
    Ok(Artifact::Built(Built { source: module.source.clone(), binary, folder }.into()))
}

/// The cache's folder, with the lock that makes other checks wait.
struct Cache(PathBuf, #[expect(dead_code, reason = "it unlocks when it is dropped")] fs::File);

impl Cache {
    fn open() -> io::Result<Self> {
        let folder =
            env::var_os("REHEARSAL_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("rehearsal")));
        let folder = std::path::absolute(folder.ok_or_else(|| io::Error::other("set REHEARSAL_CACHE to a folder"))?)?;
        let mut builder = fs::DirBuilder::new();
        // It holds copies of source, and binaries into which secrets may be compiled.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder.join("binaries"))?;
        // This keeps it out of backups, and out of the copy of a project that it lies in.
        fs::write(folder.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
        let lock = fs::File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self(folder, lock))
    }
}

fn recall(kept: &Path) -> io::Result<Compiled> {
    let folder = fs::read_to_string(kept.join("folder"))?;
    Ok(Compiled { binary: Ok(fs::read(kept.join(Artifact::BINARY_FILE))?.into()), folder })
}

/// `folder` is written last, so that an entry which was cut short is never recalled.
fn keep(kept: &Path, compiled: &Compiled) -> io::Result<()> {
    let (Ok(binary), Some(all)) = (&compiled.binary, kept.parent()) else { return Ok(()) };
    fs::create_dir_all(kept)?;
    fs::write(kept.join(Artifact::BINARY_FILE), binary)?;
    fs::write(kept.join("folder"), &compiled.folder)?;
    let dated = fs::read_dir(all)?.flatten().filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path())));
    let mut entries = Vec::from_iter(dated);
    entries.sort();
    entries.iter().rev().skip(BINARIES_KEPT).try_for_each(|(_, old)| fs::remove_dir_all(old))
}
