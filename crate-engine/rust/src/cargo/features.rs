//! Which packages are built, and with which features.
//!
//! A package is built once, with every feature that anything asks of it. So if a path crate asks the SDK for `unstable`,
//! the module has it too.

use super::graph::{Dependency, Graph, Origin, Package};
use super::manifest::entries;
use crate::problem::Built;
use rehearsal_host::program::{BuildFailure, BuildMessage};
use std::collections::{BTreeMap, BTreeSet};

/// What is turned on in one package.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Enabled {
    pub is_built: bool,
    pub features: BTreeSet<String>,
    /// The dependencies in use, by their place in the package's list, each with the features that are asked of it.
    pub dependencies: BTreeMap<usize, BTreeSet<String>>,
    /// What has been asked for: features, and entries such as `dep:serde` or `rules/pvp`.
    asked: BTreeSet<String>,
}

/// One entry for each package of the graph. Fails where a package is asked for a feature that it does not have.
pub(super) fn resolve(graph: &Graph, features: &BTreeSet<String>) -> Built<Vec<Enabled>> {
    let mut all = vec![Enabled::default(); graph.packages.len()];
    let own_prefix = format!("{}/", graph.packages[0].name());
    let features = features.iter().map(|feature| feature.strip_prefix(&own_prefix).unwrap_or(feature));
    all[0].is_built = true;
    all[0].asked.extend(features.chain(["default"]).map(String::from));
    loop {
        let before = all.clone();
        for (index, package) in graph.packages.iter().enumerate().filter(|(index, _)| before[*index].is_built) {
            all[index].follow(package)?;
            for (place, asked) in all[index].dependencies.clone() {
                if let Origin::Local(other) = package.dependencies[place].origin
                    && package.dependencies[place].is_linked_in(graph)
                {
                    all[other].is_built = true;
                    all[other].asked.extend(asked);
                }
            }
        }
        if all == before {
            return Ok(all);
        }
    }
}

impl Dependency {
    /// A build script's crate, or a procedural macro, runs on the developer's machine and is no part of the binary.
    pub(super) fn is_linked_in(&self, graph: &Graph) -> bool {
        !self.is_for_script && !matches!(self.origin, Origin::Local(other) if graph.packages[other].is_proc_macro())
    }
}

impl Enabled {
    fn follow(&mut self, package: &Package) -> Built<()> {
        self.enable(package, |dependency| !dependency.is_optional);
        let (mut pending, mut followed) = (Vec::from_iter(self.asked.clone()), BTreeSet::new());
        while let Some(entry) = pending.pop() {
            if !followed.insert(entry.clone()) {
                continue;
            }
            if let Some(name) = entry.strip_prefix("dep:") {
                self.enable(package, |dependency| dependency.name == name);
            } else if let Some((name, feature)) = entry.split_once('/') {
                // `serde?/std` asks for `std` only if something else turns `serde` on.
                if !name.ends_with('?') {
                    self.enable(package, |dependency| dependency.name == name);
                    let is_optional = package.dependencies.iter().any(|it| it.name == name && it.is_optional);
                    pending.extend((is_optional && has_feature(package, name)).then(|| name.to_owned()));
                }
                for (&place, asked) in &mut self.dependencies {
                    if package.dependencies[place].name == name.trim_end_matches('?') {
                        asked.insert(feature.into());
                    }
                }
            } else if package.manifest.get(&["features", &entry]).is_some() {
                pending.extend(package.manifest.list(&["features", &entry]).map(String::from));
                self.features.insert(entry);
            } else if has_feature(package, &entry) {
                self.enable(package, |dependency| dependency.name == entry);
                self.features.insert(entry);
            } else if entry != "default" {
                let message = format!("the package `{}` has no feature `{entry}`", package.name());
                let at = package.manifest.place_of("features");
                return Err(BuildFailure::Errors(vec![BuildMessage::new(message, at)]).into());
            }
        }
        Ok(())
    }

    fn enable(&mut self, package: &Package, is_wanted: impl Fn(&Dependency) -> bool) {
        for (place, dependency) in package.dependencies.iter().enumerate().filter(|(_, it)| is_wanted(it)) {
            self.dependencies.entry(place).or_default().extend(dependency.features.iter().cloned());
        }
    }
}

/// An optional dependency, for any target, is a feature too, unless some feature names it with `dep:`.
pub(super) fn has_feature(package: &Package, name: &str) -> bool {
    let manifest = &package.manifest;
    let tables = manifest.get(&[]).into_iter().chain(entries(manifest.get(&["target"])).map(|(_, table)| table));
    let mut specs =
        tables.flat_map(|table| ["dependencies", "build-dependencies"].map(|kind| table.get(kind)?.get(name)));
    let mut entries =
        entries(manifest.get(&["features"])).flat_map(|(feature, _)| manifest.list(&["features", feature]));
    manifest.get(&["features", name]).is_some()
        || (specs.any(|spec| spec.is_some_and(|spec| spec.get("optional").is_some()))
            && !entries.any(|entry| entry.strip_prefix("dep:") == Some(name)))
}

impl Graph {
    /// Whether the module can be built with this feature.
    pub fn has_feature(&self, feature: &str) -> bool {
        let package = &self.packages[0];
        match feature.split_once('/') {
            None => has_feature(package, feature),
            Some((name, feature)) => {
                match package.dependencies.iter().find(|it| it.name == name).map(|it| &it.origin) {
                    Some(&Origin::Local(other)) => has_feature(&self.packages[other], feature),
                    Some(_) => true,
                    None => name == package.name() && has_feature(package, feature),
                }
            }
        }
    }
}
