//! A snapshot on disk, which only its owner can read.

use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::program::Artifact;
use std::io::{self, Write};
use std::path::Path;
use std::{fs, path};

/// It keeps the folder out of a commit.
const IGNORE: (&str, &[u8]) = (".gitignore", b"*\n");
const MAX_FILE_BYTES: u64 = 1 << 30;

pub fn is_snapshot(folder: &Path) -> bool {
    [Snapshot::MANIFEST, Artifact::DESCRIPTION_FILE].iter().all(|name| folder.join(name).is_file())
}

pub fn read(folder: &Path) -> Result<Snapshot, String> {
    let read = |name: &str| match fs::metadata(folder.join(name))?.len() {
        ..=MAX_FILE_BYTES => fs::read(folder.join(name)),
        _ => Err(io::Error::other("a snapshot's file can have at most 1 GiB")),
    };
    let snapshot = Snapshot::from_files(|name| read(name).map_err(|cause| format!("{name}: {cause}")));
    snapshot.map_err(|cause| format!("{}: {cause}", folder.display()))
}

/// Fails if writing to this folder would lose anything but an earlier snapshot.
pub fn check_vacancy(folder: &Path) -> Result<(), String> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(|cause| format!("{}: {cause}", folder.display()))?,
    };
    let listed = fs::read(folder.join(Snapshot::MANIFEST)).map(|manifest| Snapshot::files_listed_in(&manifest));
    let listed = listed.unwrap_or_default();
    let is_ours = |name: &str| listed.iter().any(|it| it == name) || (name == IGNORE.0 && !listed.is_empty());
    match entries.flatten().map(|entry| entry.file_name().display().to_string()).find(|name| !is_ours(name)) {
        Some(name) => {
            Err(format!("{} holds {name}, which is no part of a snapshot: name a new folder", folder.display()))
        }
        None => Ok(()),
    }
}

/// The files are written beside the folder, and take its place only once they are whole.
pub fn write(snapshot: &Snapshot, folder: &Path) -> Result<(), String> {
    check_vacancy(folder)?;
    stage_and_swap(snapshot, folder).map_err(|cause| format!("{}: {cause}", folder.display()))
}

fn stage_and_swap(snapshot: &Snapshot, folder: &Path) -> io::Result<()> {
    let folder = folder.canonicalize().or_else(|_| path::absolute(folder))?;
    let parent = folder.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(parent)?;
    let staging = tempfile::Builder::new().prefix(".pulling").tempdir_in(parent)?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    let (mut folders, mut files) = (fs::DirBuilder::new(), fs::File::options());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut files, 0o600);
    }
    folders.create(&new)?;
    files.write(true).create_new(true);
    for (name, bytes) in [(IGNORE.0.into(), IGNORE.1.into())].into_iter().chain(snapshot.to_files()) {
        files.open(new.join::<String>(name))?.write_all(&bytes)?;
    }
    if folder.exists() {
        fs::rename(&folder, &old)?;
    }
    fs::rename(&new, &folder).inspect_err(|_| drop(fs::rename(&old, &folder)))
}
