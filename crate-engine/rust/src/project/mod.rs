//! Finds a module in a folder, a zip or a git revision as `spacetime publish` would, and reads no more than it needs.
//!
//! The engine has no files of its own, so a search is a dialogue. The shell lists a [`Tree`]'s paths and calls
//! [`Tree::search`]. For as long as the answer is [`Search::Needs`], it reads those files into the tree and asks again.

mod configuration;
mod gather;
mod locate;
mod reader;
#[cfg(test)]
mod tests;

pub use rehearsal_host::program::paths;

use crate::cargo::{Flags, Graph};
use reader::Reader;
use rehearsal_host::program::{Languages, Source};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What is known of a tree of files. Paths have forward slashes, and start with `..` above the tree's top.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tree {
    /// The folder in which to look for a module, as if `spacetime publish` were run there.
    pub start: String,
    /// The files under `start`. Others may be asked for too, such as a workspace's manifest.
    pub paths: Vec<String>,
    /// The files that have been asked for. `None` is one that is not there.
    pub texts: BTreeMap<String, Option<String>>,
    /// The user's choice among [`Search::Several`].
    pub chosen: Option<String>,
    /// The name in `spacetime.NAME.json`, which is laid over `spacetime.json`.
    pub layer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Search {
    /// Put these files among the tree's texts, and search again.
    Needs(Vec<String>),
    Found {
        /// The module's `src/`, from which the source's paths count.
        sources: String,
        source: Source,
        /// The features that `spacetime.json` turns on.
        features: BTreeSet<String>,
        /// The values that `spacetime.json` gives to keys that the module names. They may be secret.
        env: BTreeMap<String, String>,
    },
    /// The folders of the tree's modules from its start, or the databases for which `spacetime.json` builds different ones.
    Several(Vec<String>),
    /// Why the project's configuration cannot be used.
    Invalid(String),
    Nothing,
}

/// Where a project's configuration says that a module is published.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub database: Option<String>,
    /// A nickname, a host or a URL.
    pub server: Option<String>,
}

impl Tree {
    /// Whether a file or folder of this name never holds a module, and so need not be listed.
    pub fn skips(name: &str) -> bool {
        name.starts_with('.') || matches!(name, "node_modules" | "__MACOSX")
    }

    /// The languages gather a module that cargo does not build.
    pub fn search(&self, languages: &Languages) -> Search {
        let reader = Reader::new(self);
        reader
            .locate()
            .and_then(|(folder, target)| reader.gather(&folder, target, languages))
            .unwrap_or_else(|other| other)
    }

    /// The databases that the nearest `spacetime.json` names.
    ///
    /// # Errors
    ///
    /// The files that are needed first, or why the configuration cannot be used.
    pub fn destinations(&self) -> Result<Vec<Destination>, Search> {
        let targets = Reader::new(self).configuration(&self.start)?.into_iter().flat_map(|it| it.targets);
        Ok(targets.map(|target| Destination { database: target.database, server: target.server }).collect())
    }
}

/// Whether the module can be built with this feature. One without a manifest can be built with any.
pub fn has_feature(source: &Source, feature: &str) -> bool {
    let graph = Graph::read(&|path| source.file(path).map(|text| &**text));
    graph.ok().flatten().is_none_or(|graph| graph.has_feature(feature))
}

/// Whether the project's configuration asks `spacetime` for a debug build.
///
/// # Errors
///
/// The first of its options for the build that Rehearsal does not know.
pub fn is_debug_build(source: &Source) -> Result<bool, String> {
    let flags = Flags::read(&|path| source.file(path).map(|text| &**text));
    flags.unknown.into_iter().next().map_or(Ok(flags.is_debug), Err)
}
