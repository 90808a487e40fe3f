//! `Cargo.lock`: the versions that the build really uses.

use super::graph::{Dependency, Origin};
use super::{Graph, digest, is_harmless, sdk};
use semver::{Version, VersionReq};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Lock {
    #[serde(default, rename = "package")]
    entries: Vec<Entry>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Entry {
    pub name: String,
    pub version: String,
    /// For a git dependency, it ends with the commit.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub source: String,
    /// Each is a name, and then a version if the file has several of that name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dependencies: Vec<String>,
}

impl Lock {
    pub fn path(graph: &Graph) -> String {
        graph.root().resolve("Cargo.lock")
    }

    /// `None` if cargo could not read it either.
    pub fn parse(text: &str) -> Option<Lock> {
        let mut lock: Lock = toml::from_str(text).ok()?;
        // Every crate of a registry has the same source, which says nothing.
        lock.entries.iter_mut().filter(|it| !it.source.starts_with("git+")).for_each(|entry| entry.source.clear());
        Some(lock)
    }

    /// `None` also where the manifest no longer admits the locked version, since cargo then picks another.
    pub(super) fn entry(&self, dependency: &Dependency) -> Option<&Entry> {
        let requirement = dependency.requirement.as_deref().and_then(|text| VersionReq::parse(text).ok());
        let admits = |entry: &Entry| {
            requirement
                .as_ref()
                .is_none_or(|it| Version::parse(&entry.version).is_ok_and(|version| it.matches(&version)))
        };
        self.entries.iter().rfind(|entry| entry.name == dependency.package && admits(entry))
    }

    /// These crates and all that they depend on, without looking into those that Rehearsal knows.
    pub(super) fn closure<'a>(&'a self, of: impl IntoIterator<Item = &'a Entry>) -> BTreeSet<&'a Entry> {
        self.follow(of, |entry| !is_known(entry))
    }

    fn follow<'a>(
        &'a self,
        of: impl IntoIterator<Item = &'a Entry>,
        enters: fn(&Entry) -> bool,
    ) -> BTreeSet<&'a Entry> {
        let (mut pending, mut found) = (Vec::from_iter(of), BTreeSet::new());
        while let Some(entry) = pending.pop() {
            if found.insert(entry) && enters(entry) {
                pending.extend(entry.dependencies.iter().filter_map(|reference| self.named(reference)));
            }
        }
        found
    }

    fn named(&self, reference: &str) -> Option<&Entry> {
        let mut words = reference.split(' ');
        let (name, version) = (words.next()?, words.next());
        self.entries.iter().find(|entry| entry.name == name && version.is_none_or(|version| entry.version == version))
    }

    /// The file with only what a build reads of it. A whole one would be most of a link.
    pub fn abridged(&self, graph: &Graph) -> String {
        let dependencies = graph.packages.iter().flat_map(|package| &package.dependencies);
        let foreign = dependencies.filter(|it| !matches!(it.origin, Origin::Local(_)));
        let direct: Vec<_> = foreign.filter_map(|dependency| self.entry(dependency)).collect();
        let all = self.follow(direct.iter().copied(), |_| true);
        let versions = digest(all.iter().flat_map(|entry| [&*entry.name, &entry.version, &entry.source]));
        let entries = self.closure(direct).into_iter().map(|entry| Entry {
            dependencies: if is_known(entry) { Vec::new() } else { entry.dependencies.clone() },
            ..entry.clone()
        });
        let text = toml::to_string(&Lock { entries: entries.collect() }).unwrap_or_default();
        format!(
            "# What Rehearsal reads of Cargo.lock. The digest of all the module's versions is\n# {versions}\n\n{text}"
        )
    }
}

fn is_known(entry: &Entry) -> bool {
    sdk::includes(&entry.name) || is_harmless(&entry.name)
}
