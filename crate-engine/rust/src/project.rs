//! Finds a module in a folder, a zip or a git revision, and reads no more of it than the module needs.

use rehearsal_host::program::Source;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::Table;

/// How many folders above a module its workspace's manifest is looked for.
const WORKSPACE_DEPTH: usize = 6;

/// What is known of a tree of files. Paths have forward slashes, and start with `..` above the tree's top.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree {
    pub paths: Vec<String>,
    /// The files that have been asked for. `None` is one that is not there.
    pub texts: BTreeMap<String, Option<String>>,
    /// The module's folder, where the user has chosen among several.
    pub chosen: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Search {
    /// Put these files among the tree's texts, and search again.
    Needs(Vec<String>),
    Found {
        /// The folder that holds `lib.rs`.
        sources: String,
        source: Source,
    },
    /// The folders of the modules that the tree has.
    Several(Vec<String>),
    Nothing,
}

impl Tree {
    /// Whether a file or folder of this name is never part of a module, and so need not be listed.
    pub fn skips(name: &str) -> bool {
        name.starts_with('.') || matches!(name, "node_modules" | "__MACOSX")
    }

    pub fn search(&self) -> Search {
        let read = |(folder, sources): (String, String)| {
            Ok(Search::Found { source: self.module(&folder, &sources)?, sources })
        };
        self.module_folder().and_then(read).unwrap_or_else(|unfinished| unfinished)
    }

    fn listed(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str).filter(|path| !path.split('/').any(Self::skips))
    }

    /// The module's folder, and the folder of its sources.
    fn module_folder(&self) -> Result<(String, String), Search> {
        let homes = self.listed().filter(|path| file_name(path) == Source::ROOT).map(parent);
        let mut folders: BTreeMap<&str, &str> =
            homes.map(|home| (if file_name(home) == "src" { parent(home) } else { home }, home)).collect();
        if let Some(chosen) = &self.chosen {
            folders.retain(|folder, _| folder == chosen);
        }

        let manifests = self.read(folders.keys().map(|folder| join(folder, Source::MANIFEST)))?;
        let is_module =
            |folder: &str| manifests.get(&join(folder, Source::MANIFEST)).is_some_and(|it| uses_bindings(it));
        if folders.keys().any(|folder| is_module(folder)) {
            folders.retain(|folder, _| is_module(folder));
        }
        // A crate inside the only one at the top is a helper of it.
        let top = folders.keys().find(|top| folders.keys().all(|other| is_within(other, top)));
        match top.and_then(|top| folders.get_key_value(top)) {
            Some((folder, sources)) => Ok((folder.to_string(), sources.to_string())),
            None if folders.is_empty() => Err(Search::Nothing),
            None => Err(Search::Several(folders.into_keys().map(String::from).collect())),
        }
    }

    fn module(&self, folder: &str, sources: &str) -> Result<Source, Search> {
        let own = self.listed().filter(|path| path.ends_with(".rs") && is_within(path, sources));
        let mut names: BTreeMap<String, String> = own.map(|path| (path.into(), name_in(sources, path))).collect();
        let mut source = loop {
            let texts = self.read(names.keys().cloned())?;
            let known = names.len();
            for (path, text) in texts.iter().filter(|(path, _)| path.ends_with(".rs")) {
                for named in named_files(text).map(|relative| join(parent(path), relative)) {
                    names.entry(named).or_insert_with_key(|named| name_in(sources, named));
                }
            }
            if names.len() == known {
                break Source::from_iter(names.into_iter().filter_map(|(path, name)| Some((name, *texts.get(&path)?))));
            }
        };
        if let Some(manifest) = self.manifest(folder)? {
            source.files.insert(Source::MANIFEST.into(), manifest.into());
        }
        Ok(source)
    }

    /// The module's manifest, followed by what it inherits from its workspace.
    fn manifest(&self, folder: &str) -> Result<Option<String>, Search> {
        let Some(own) = self.text(&join(folder, Source::MANIFEST))? else { return Ok(None) };
        if !own.contains("workspace") || workspace_of(own).is_some() {
            return Ok(Some(own.into()));
        }
        for height in 1..=WORKSPACE_DEPTH {
            let above = join(folder, &("../".repeat(height) + Source::MANIFEST));
            if let Some(workspace) = self.text(&above)?.and_then(workspace_of) {
                return Ok(Some(format!("{own}\n# From the workspace's manifest.\n{workspace}")));
            }
        }
        Ok(Some(own.into()))
    }

    fn text(&self, path: &str) -> Result<Option<&str>, Search> {
        Ok(self.read([path.to_owned()].into_iter())?.remove(path))
    }

    /// The texts of those files that are there.
    fn read(&self, paths: impl Iterator<Item = String>) -> Result<BTreeMap<String, &str>, Search> {
        let (known, unknown): (Vec<_>, Vec<_>) = paths.partition(|path| self.texts.contains_key(path));
        if !unknown.is_empty() {
            return Err(Search::Needs(unknown));
        }
        let text = |path: &str| Some(self.texts.get(path)?.as_deref()?.trim_start_matches('\u{feff}'));
        Ok(known.into_iter().filter_map(|path| text(&path).map(|text| (path, text))).collect())
    }
}

/// Whether a manifest depends on the crate that modules are written with, as a client's does not.
fn uses_bindings(manifest: &str) -> bool {
    let manifest: Table = manifest.parse().unwrap_or_default();
    manifest.get("dependencies").is_some_and(|dependencies| dependencies.get("spacetimedb").is_some())
}

/// A manifest's `[workspace]` table alone.
fn workspace_of(manifest: &str) -> Option<Table> {
    manifest.parse::<Table>().ok()?.remove_entry("workspace").map(|entry| Table::from_iter([entry]))
}

/// The paths in `include_str!("..")` and `#[path = ".."]`.
fn named_files(text: &str) -> impl Iterator<Item = &str> {
    let after = ["include_str!", "#[path"].into_iter().flat_map(|marker| text.split(marker).skip(1));
    after.filter_map(|rest| {
        rest.trim_start_matches(['(', '=', ' ', '\t', '\r', '\n']).strip_prefix('"')?.split('"').next()
    })
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !matches!(*part, "" | "."))
}

fn is_within(path: &str, folder: &str) -> bool {
    let mut path = parts(path);
    parts(folder).all(|part| path.next() == Some(part))
}

fn join(folder: &str, relative: &str) -> String {
    let mut joined = Vec::new();
    for part in parts(folder).chain(parts(relative)) {
        if part != ".." || joined.pop_if(|last| *last != "..").is_none() {
            joined.push(part);
        }
    }
    joined.join("/")
}

/// The way from `folder` to `path`.
fn name_in(folder: &str, path: &str) -> String {
    let shared = parts(folder).zip(parts(path)).take_while(|(ours, theirs)| ours == theirs).count();
    parts(folder).skip(shared).map(|_| "..").chain(parts(path).skip(shared)).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODULE: &str = "[dependencies]\nspacetimedb = \"2\"\n";

    fn search(files: &[(&str, &str)], chosen: Option<&str>) -> Search {
        let paths = files.iter().map(|(path, _)| path.to_string()).collect();
        let mut tree = Tree { paths, chosen: chosen.map(String::from), ..Tree::default() };
        loop {
            let Search::Needs(paths) = tree.search() else { return tree.search() };
            let text = |path: &str| files.iter().find(|(name, _)| *name == path).map(|(_, text)| text.to_string());
            tree.texts.extend(paths.into_iter().map(|path| (path.clone(), text(&path))));
        }
    }

    fn found(sources: &str, files: &[(&str, &str)]) -> Search {
        Search::Found { sources: sources.into(), source: files.iter().copied().collect() }
    }

    #[test]
    fn a_module_is_found_from_its_sources_its_folder_or_above() {
        for top in ["", "src/", "game/server/src/"] {
            let (root, view) = (format!("{top}lib.rs"), format!("{top}views/top.rs"));
            let expected = found(top.trim_end_matches('/'), &[("lib.rs", "a"), ("views/top.rs", "b")]);
            assert_eq!(search(&[(&root, "\u{feff}a"), (&view, "b"), ("README.md", "")], None), expected);
        }
    }

    #[test]
    fn clients_and_an_archivers_litter_are_not_modules() {
        let files = [
            ("client/Cargo.toml", "[dependencies]\nspacetimedb-sdk = \"2\""),
            ("client/src/lib.rs", "client"),
            ("__MACOSX/server/src/lib.rs", "litter"),
            ("server/Cargo.toml", MODULE),
            ("server/src/._lib.rs", "litter"),
            ("server/src/lib.rs", "server"),
        ];
        assert_eq!(search(&files, None), found("server/src", &[("Cargo.toml", MODULE), ("lib.rs", "server")]));
    }

    #[test]
    fn the_user_chooses_among_several() {
        let files = [("a/src/lib.rs", "a"), ("ab/src/lib.rs", "b")];
        assert_eq!(search(&files, None), Search::Several(vec!["a".into(), "ab".into()]));
        assert_eq!(search(&files, Some("ab")), found("ab/src", &[("lib.rs", "b")]));
        assert_eq!(search(&[("notes.txt", "")], None), Search::Nothing);
    }

    #[test]
    fn files_that_the_source_names_come_along() {
        let root = "#[path = \"../../shared.rs\"] mod shared; include_str!(\"gone.txt\");";
        let shared = "include_str!(\n  \"server/map.json\")";
        let files = [("server/src/lib.rs", root), ("shared.rs", shared), ("server/map.json", "{}"), ("x.json", "")];
        assert_eq!(
            search(&files, None),
            found("server/src", &[("lib.rs", root), ("../../shared.rs", shared), ("../map.json", "{}")])
        );
    }

    #[test]
    fn a_manifest_brings_what_it_inherits() {
        let workspace = "[workspace.package]\nedition = \"2021\"\n[profile.release]\nlto = true";
        let files =
            [("../Cargo.toml", workspace), ("Cargo.toml", "package.edition.workspace = true"), ("src/lib.rs", "")];
        let Search::Found { source, .. } = search(&files, None) else { panic!("there is a module") };
        let expected = "package.edition.workspace = true\nworkspace.package.edition = \"2021\"";
        assert_eq!(source.file(Source::MANIFEST).unwrap().parse::<Table>(), expected.parse());
    }
}
