//! Which folder holds the module.
//!
//! `spacetime publish` goes by `spacetime.json`, then takes `spacetimedb/`, and then the folder that it is run in. A team
//! that gives it a path on the command line leaves no trace of that, so Rehearsal then looks through the whole tree.

use super::configuration::Target;
use super::paths::{ancestors, file_name, is_within, join, parent};
use super::{Reader, Search};
use crate::cargo::Manifest;
use rehearsal_host::program::Source;
use std::collections::BTreeSet;

/// How much a folder looks like a module, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// A crate that does not name the SDK, such as a client.
    OtherCrate,
    OtherLanguage,
    /// A `src/index.ts` that has a default export, or that uses the server's SDK.
    Script,
    /// A `lib.rs` with no manifest.
    BareSource,
    /// A crate that names the SDK, as one of shared types does.
    Library,
    Module,
}

impl Reader<'_> {
    /// The module's folder, and what the configuration says of it.
    pub(super) fn locate(&self) -> Result<(String, Option<Target>), Search> {
        let start = self.start();
        // A configuration further up counts only if it leads here. `old/` in a project must not stand for the project.
        let target = self.target(start, |home, path| home == start || is_within(path, start))?;
        if let Some(path) = target.as_ref().and_then(|target| target.path.clone()) {
            return Ok((path, target));
        }
        let folder = self.likeliest_folder(start)?;
        let nearest = self.target(&folder, |_, path| path == folder)?;
        Ok((folder, nearest.or(target)))
    }

    /// A zip or a dropped folder has all its files in one folder, which is then the project's.
    fn start(&self) -> &str {
        let start = &self.tree.start;
        let first = self.listed(start).next().map_or(&**start, parent);
        ancestors(first).find(|folder| self.listed(start).all(|path| is_within(path, folder))).unwrap_or(start)
    }

    /// The one target of the nearest configuration whose path, if it has one, `leads_here` from the configuration's folder.
    fn target(&self, start: &str, leads_here: impl Fn(&str, &str) -> bool) -> Result<Option<Target>, Search> {
        let Some(configuration) = self.configuration(start)? else { return Ok(None) };
        let mut targets = configuration.targets;
        targets.retain(|target| target.path.as_ref().is_none_or(|path| leads_here(&configuration.folder, path)));
        let name = |target: &Target| target.database.clone().or_else(|| Some(self.shown(target.path.as_ref()?)));
        let is_chosen = |target: &Target| self.tree.chosen.is_some() && name(target) == self.tree.chosen;
        if targets.iter().any(is_chosen) {
            targets.retain(is_chosen);
        }
        let is_like_first =
            |it: &Target| (&it.path, &it.flags, &it.env) == (&targets[0].path, &targets[0].flags, &targets[0].env);
        if targets.iter().all(is_like_first) {
            return Ok(targets.into_iter().next());
        }
        Err(Search::Several(targets.iter().filter_map(name).collect()))
    }

    fn likeliest_folder(&self, start: &str) -> Result<String, Search> {
        let usual = join(start, "spacetimedb");
        let is_usual = self.likeness(&usual).is_some();
        self.settle()?;
        if is_usual {
            return Ok(usual);
        }
        let mut folders: BTreeSet<&str> = self.listed(start).filter_map(project_folder).collect();
        if let Some(&chosen) = folders.iter().find(|folder| Some(self.shown(folder)) == self.tree.chosen) {
            folders = [chosen].into();
        }
        let ranked: Vec<_> = folders.into_iter().filter_map(|folder| Some((self.likeness(folder)?, folder))).collect();
        self.settle()?;
        let best = ranked.iter().map(|(likeness, _)| *likeness).max().ok_or(Search::Nothing)?;
        let folders: Vec<_> = ranked.into_iter().filter(|(likeness, _)| *likeness == best).map(|(_, it)| it).collect();
        // A crate inside the only one at the top is a helper of it.
        let top = folders.iter().find(|top| folders.iter().all(|other| is_within(other, top)));
        let top = top.or(folders.first().filter(|_| best == Likeness::OtherLanguage));
        top.map(|top| top.to_string()).ok_or_else(|| Search::Several(folders.iter().map(|it| self.shown(it)).collect()))
    }

    fn likeness(&self, folder: &str) -> Option<Likeness> {
        let has_root = ["src/lib.rs", Source::ROOT].iter().any(|root| self.tree.paths.contains(&join(folder, root)));
        let Some(text) = self.text(&join(folder, Source::MANIFEST)) else {
            let is_foreign =
                || self.other_project_file(folder).is_some_and(|(_, text)| text.to_lowercase().contains("spacetime"));
            let script = self.text(&join(folder, "src/index.ts")).unwrap_or_default();
            let has_default = ["export default", "default }", "default,"].iter().any(|it| script.contains(it));
            return match () {
                () if has_root => Some(Likeness::BareSource),
                () if script.contains("spacetimedb/server") => Some(Likeness::Script),
                () if has_default && (is_foreign() || self.other_project_file(folder).is_none()) => {
                    Some(Likeness::Script)
                }
                () => is_foreign().then_some(Likeness::OtherLanguage),
            };
        };
        let Ok(manifest) = Manifest::parse(Manifest::OWN, text) else {
            // The build says what is wrong with it.
            return has_root.then_some(if text.contains("cdylib") { Likeness::Module } else { Likeness::OtherCrate });
        };
        let likeness = match (manifest.uses_sdk(), manifest.crate_types().any(|kind| kind == "cdylib")) {
            (true, true) => Likeness::Module,
            (true, false) => Likeness::Library,
            (false, _) => Likeness::OtherCrate,
        };
        (has_root || manifest.get(&["lib"]).is_some()).then_some(likeness)
    }

    /// The name and the text of the file that makes this folder a project in C#, TypeScript or C++.
    pub(super) fn other_project_file(&self, folder: &str) -> Option<(&str, &str)> {
        let path = self.listed(folder).find(|path| parent(path) == folder && is_other_project_file(path))?;
        Some((file_name(path), self.text(path)?))
    }
}

fn is_other_project_file(path: &str) -> bool {
    matches!(file_name(path), "package.json" | "CMakeLists.txt") || path.ends_with(".csproj")
}

/// The folder that this file would make a project.
fn project_folder(path: &str) -> Option<&str> {
    match (file_name(parent(path)), file_name(path)) {
        ("src", Source::ROOT | Source::SCRIPT_ROOT) => Some(parent(parent(path))),
        (_, Source::ROOT | Source::MANIFEST) => Some(parent(path)),
        _ => is_other_project_file(path).then(|| parent(path)),
    }
}
