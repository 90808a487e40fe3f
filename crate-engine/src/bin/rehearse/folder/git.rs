//! The files of a git revision, as a checkout of it would have them.

use super::{Home, MAX_FILE_BYTES, Place, disk, too_large};
use rehearsal_engine::project::{Tree, paths};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How many symbolic links one path may lead through. It is Linux's limit too.
const MAX_LINKS: usize = 40;
/// How many links to folders a listing goes through, one inside the other.
const MAX_LINKED_FOLDERS: usize = 2;
const LINK_MODE: &str = "120000";

pub(super) struct Revision {
    /// The folder in which git is run, and its path from the repository's root.
    home: PathBuf,
    prefix: String,
    tree: String,
    /// By their paths from the repository's root.
    blobs: BTreeMap<String, Blob>,
}

struct Blob {
    id: String,
    is_link: bool,
}

/// Whether git, in the current folder, takes this for a revision.
pub(super) fn is_revision(name: &str) -> bool {
    tree_of(Path::new("."), name).is_ok()
}

impl Revision {
    /// Fails, with what to do, if the repository around `home` has no such revision.
    pub fn open(home: &Path, name: &str) -> Result<Revision, String> {
        let tree = tree_of(home, name).map_err(|cause| match git_text(home, &["rev-parse", "--is-shallow-repository"]) {
            Ok(answer) if answer == "true" => format!(
                "`{name}` is neither a folder nor a git revision of this shallow clone: run `git fetch --unshallow` and \
                 fetch its branch, or give actions/checkout `fetch-depth: 0`"
            ),
            _ => format!("`{name}` is neither a folder nor a git revision ({cause})"),
        })?;
        let listing = git_text(home, &["ls-tree", "-r", "-z", "--full-tree", &tree])?;
        let blobs = listing.split('\0').filter_map(|entry| {
            let (about, path) = entry.split_once('\t')?;
            let (mode, id) = about.split_once(" blob ")?;
            Some((path.to_owned(), Blob { id: id.into(), is_link: mode == LINK_MODE }))
        });
        Ok(Revision {
            home: home.into(),
            prefix: git_text(home, &["rev-parse", "--show-prefix"])?,
            blobs: blobs.collect(),
            tree,
        })
    }

    /// The path from the repository's root of one from where git is run.
    pub fn locate(&self, path: &str) -> String {
        paths::join(&self.prefix, path)
    }

    /// A tree that starts at `folder`, a path from where git is run. `None` if the revision has no files there.
    pub fn tree(&self, folder: &str) -> Option<Tree> {
        let start = self.follow(&self.locate(folder)).ok()?;
        let paths: Vec<_> =
            self.list(&start, MAX_LINKED_FOLDERS).iter().map(|path| paths::join(&start, path)).collect();
        (!paths.is_empty()).then(|| Tree { start, paths, ..Tree::default() })
    }

    /// The files in a folder, by their paths from it.
    fn list(&self, folder: &str, links_left: usize) -> Vec<String> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside = self
            .blobs
            .range(prefix.clone()..)
            .map_while(|(path, blob)| Some((path, path.strip_prefix(&prefix)?, blob)));
        let mut listed = Vec::new();
        for (path, name, blob) in inside.filter(|(_, name, _)| !name.split('/').any(Tree::skips)) {
            match blob.is_link.then(|| self.follow(path)) {
                Some(Ok(target)) if !self.blobs.contains_key(&target) => {
                    let is_entered = links_left > 0 && !paths::is_within(path, &target);
                    let linked = if is_entered { self.list(&target, links_left - 1) } else { Vec::new() };
                    listed.extend(linked.iter().map(|inner| format!("{name}/{inner}")));
                }
                _ => listed.push(name.to_owned()),
            }
        }
        listed
    }

    /// The path with every link in it followed. Fails on a link that leaves the repository, or never ends.
    fn follow(&self, path: &str) -> Result<String, String> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let link =
                paths::ancestors(&path).find_map(|it| self.blobs.get_key_value(it).filter(|(_, blob)| blob.is_link));
            let Some((link, blob)) = link else { return Ok(path) };
            let target = git_text(&self.home, &["cat-file", "blob", &blob.id])?;
            path = paths::join(&paths::join(paths::parent(link), &target), &path[link.len()..]);
            if target.starts_with('/') || path.starts_with("../") {
                return Err(format!(
                    "{link} is a link out of the repository: check the revision out, and give its folder"
                ));
            }
        }
        Err("it is a link that leads back to itself".into())
    }
}

impl Place for Revision {
    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let Some(blob) = self.blobs.get(&self.follow(path)?) else {
            // Local configuration and packages are never committed, and every revision that is published from here gets them.
            let is_local = (paths::file_name(path).starts_with("spacetime.") && path.ends_with(".local.json"))
                || path.contains("node_modules/");
            return if is_local { disk::read(&self.home.join(paths::name_in(&self.prefix, path))) } else { Ok(None) };
        };
        let bytes = git(&self.home, &["cat-file", "blob", &blob.id])?;
        if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(Some(bytes)) }
    }

    fn home(&self) -> Home {
        Home::Revision { home: self.home.clone(), tree: self.tree.clone() }
    }
}

/// The files of a working tree that git does not ignore, by their paths from its root.
pub fn checked_out_files(top: &Path) -> Result<Vec<PathBuf>, String> {
    let listing = git_text(top, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
    Ok(listing.split_terminator('\0').map(Into::into).collect())
}

/// Makes `folder` hold just a tree's files. It has an index of its own, so the repository is only read.
pub fn check_out(home: &Path, tree: &str, folder: &Path) -> Result<(), String> {
    let index = folder.with_extension("index");
    // Whatever is left of either makes the checkout fail, and say so.
    let _ = (fs::remove_dir_all(folder), fs::remove_file(&index));
    fs::create_dir_all(folder).map_err(|cause| cause.to_string())?;
    let repository = git_text(home, &["rev-parse", "--absolute-git-dir"])?;
    let mut git = Command::new("git");
    git.current_dir(folder).env("GIT_DIR", repository).env("GIT_WORK_TREE", folder).env("GIT_INDEX_FILE", index);
    git.env("GIT_LFS_SKIP_SMUDGE", "1").args(["-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"]);
    run(git.args(["read-tree", "--reset", "-u", "--no-sparse-checkout", "--no-recurse-submodules", tree])).map(drop)
}

fn tree_of(home: &Path, revision: &str) -> Result<String, String> {
    git_text(home, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")])
}

fn git_text(home: &Path, arguments: &[&str]) -> Result<String, String> {
    Ok(String::from_utf8_lossy(&git(home, arguments)?).trim_end_matches('\n').to_owned())
}

fn git(home: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    run(Command::new("git").current_dir(home).args(arguments))
}

fn run(git: &mut Command) -> Result<Vec<u8>, String> {
    let output = git.output().map_err(|cause| format!("git: {cause}"))?;
    if !output.status.success() {
        return Err(format!("git: {}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ")));
    }
    Ok(output.stdout)
}
