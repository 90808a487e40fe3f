//! The profile that a module is compiled with, and cargo's own configuration.

use super::graph::{Graph, Package, is_for_wasm};
use super::manifest::{entries, lookup, strings};
use super::{Files, MAX_HEIGHT};
use toml::{Table, Value};

/// The files `.cargo/config.toml` in the module's folder and above it, the nearest first.
pub(crate) struct CargoConfig(Vec<(String, Value)>);

impl CargoConfig {
    pub fn paths() -> impl Iterator<Item = String> {
        let folders = (1..=MAX_HEIGHT + 1).map(|height| "../".repeat(height));
        folders.flat_map(|folder| ["config", "config.toml"].map(|name| format!("{folder}.cargo/{name}")))
    }

    pub(super) fn read(files: Files) -> CargoConfig {
        let parse = |path: String| files(&path)?.parse().ok().map(|table| (path, Value::Table(table)));
        CargoConfig(Self::paths().filter_map(parse).collect())
    }

    /// What bears on a module's build, if anything does. The rest is left behind, since it may hold a registry's token.
    pub fn abridged(text: &str) -> Option<String> {
        let whole = Value::Table(text.parse().ok()?);
        let mut kept = Table::new();
        for key in ["profile", "patch", "paths", "unstable"] {
            kept.extend(whole.get(key).map(|value| (key.to_owned(), value.clone())));
        }
        let flags = rustflags(&whole).join(" ");
        if !flags.is_empty() {
            kept.insert("build".into(), Table::from_iter([("rustflags".into(), flags.into())]).into());
        }
        // A value may be a secret, so only the names stay.
        let names = Table::from_iter(entries(whole.get("env")).map(|(name, _)| (name.to_owned(), "".into())));
        kept.extend((!names.is_empty()).then(|| ("env".to_owned(), names.into())));
        (!kept.is_empty()).then(|| format!("# What Rehearsal reads of this file.\n\n{kept}"))
    }

    /// The flags that the compiler is given, and the nearest file that gives one.
    pub(super) fn rustflags(&self) -> Option<(&str, String)> {
        let (path, _) = self.0.iter().find(|(_, file)| !rustflags(file).is_empty())?;
        Some((path, self.0.iter().flat_map(|(_, file)| rustflags(file)).collect::<Vec<_>>().join(" ")))
    }

    /// The nearest file that has this key.
    pub(super) fn file_with(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(_, file)| file.get(key).is_some()).map(|(path, _)| &**path)
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(_, file)| entries(file.get("env")).map(|(name, _)| name))
    }
}

fn rustflags(file: &Value) -> Vec<&str> {
    let targets = entries(file.get("target")).filter(|(target, _)| is_for_wasm(target)).map(|(_, table)| table);
    let flags = targets.chain(file.get("build")).filter_map(|table| table.get("rustflags"));
    flags.flat_map(|flags| strings(Some(flags)).chain(flags.as_str())).collect()
}

pub(super) struct Profile<'a> {
    pub graph: &'a Graph,
    pub config: &'a CargoConfig,
    pub is_debug: bool,
}

impl Profile<'_> {
    /// A setting such as `overflow-checks`, which is on by default only in a debug build.
    pub fn is_on(&self, package: &Package, key: &str) -> bool {
        self.setting(package, key).and_then(Value::as_bool).unwrap_or(self.is_debug)
    }

    pub fn is_optimized(&self) -> bool {
        self.setting(&self.graph.packages[0], "opt-level").map_or(!self.is_debug, |level| level.as_integer() != Some(0))
    }

    /// Only the workspace's root manifest counts. Cargo's configuration lies over it, and a package's own entry over both.
    fn setting(&self, package: &Package, key: &str) -> Option<&Value> {
        let name = if self.is_debug { "dev" } else { "release" };
        let root = self.graph.root();
        let is_member = package.workspace.as_ref().unwrap_or(&package.manifest).path == root.path;
        let find = |path: &[&str]| {
            let mut files = self.config.0.iter().map(|(_, file)| file).chain(root.get(&[]));
            files.find_map(|file| lookup(lookup(file, &["profile", name])?, path))
        };
        find(&["package", package.name(), key])
            .or_else(|| find(&["package", "*", key]).filter(|_| !is_member))
            .or_else(|| find(&[key]))
    }
}
