//! What a module's `Cargo.toml` says about how to read its source.

use std::collections::{BTreeMap, BTreeSet};
use toml::{Table, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub edition: u16,
    /// The default features, and all that they turn on, such as `spacetimedb/unstable`.
    pub features: BTreeSet<String>,
    /// From a crate's name in code to its package's name.
    pub dependencies: BTreeMap<String, String>,
    pub has_manifest: bool,
    /// The manifest admits bindings before 2.12, where `ctx.db.player()` is a borrow of the table's handle.
    pub may_lend_handles: bool,
    /// What cargo tells `env!` about the package, such as `CARGO_PKG_VERSION`.
    pub package_env: BTreeMap<String, String>,
    /// The crate's root file, under `src/`.
    pub root: String,
    pub is_library: bool,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("Cargo.toml is not valid: {message}")]
pub struct ManifestError {
    pub message: String,
    pub line: u32,
}

const LATEST_EDITION: u16 = 2024;

impl Default for Config {
    /// A module without a manifest, which depends on what `spacetime init` gives it.
    fn default() -> Config {
        Config {
            edition: LATEST_EDITION,
            features: BTreeSet::new(),
            dependencies: ["spacetimedb", "log"].map(|name| (name.to_owned(), name.to_owned())).into(),
            has_manifest: false,
            may_lend_handles: false,
            package_env: BTreeMap::new(),
            root: "lib.rs".to_owned(),
            is_library: false,
        }
    }
}

impl Config {
    pub fn library() -> Config {
        Config { is_library: true, ..Config::default() }
    }

    pub fn from_manifest(text: Option<&str>) -> Result<Config, ManifestError> {
        let Some(text) = text else { return Ok(Config::default()) };
        let manifest: Table = text.parse().map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            ManifestError { message: error.message().to_owned(), line: before.matches('\n').count() as u32 + 1 }
        })?;
        let manifest = Value::Table(manifest);
        let mut config = Config {
            edition: edition(&manifest),
            features: default_features(&manifest),
            dependencies: BTreeMap::new(),
            has_manifest: true,
            package_env: package_env(&manifest),
            ..Config::default()
        };
        if let Some(root) = at(&manifest, &["lib", "path"]).and_then(Value::as_str) {
            config.root = root.trim_start_matches("./").trim_start_matches("src/").to_owned();
        }
        let targets = entries(manifest.get("target")).map(|(_, target)| target);
        for (name, dependency) in targets.chain([&manifest]).flat_map(|table| entries(table.get("dependencies"))) {
            config.add_dependency(name, dependency, &manifest);
        }
        Ok(config)
    }

    fn add_dependency(&mut self, name: &str, dependency: &Value, manifest: &Value) {
        let is_optional = dependency.get("optional").and_then(Value::as_bool) == Some(true);
        if is_optional {
            let is_named = self.features.iter().any(|feature| feature.split('/').next() == Some(name));
            if is_named {
                self.features.insert(name.to_owned());
            } else if !self.features.contains(&format!("dep:{name}")) {
                return;
            }
        }
        let inherited = at(manifest, &["workspace", "dependencies", name]);
        let package = [Some(dependency), inherited].into_iter().flatten().find_map(|it| it.get("package")?.as_str());
        let features = strings(dependency.get("features")).chain(strings(inherited.and_then(|it| it.get("features"))));
        self.features.extend(features.map(|feature| format!("{name}/{feature}")));
        if package.unwrap_or(name) == "spacetimedb" {
            self.may_lend_handles = least_minor_version(inherited.unwrap_or(dependency)).is_none_or(|minor| minor < 12);
        }
        self.dependencies.insert(name.replace('-', "_"), package.unwrap_or(name).to_owned());
    }
}

fn least_minor_version(dependency: &Value) -> Option<u32> {
    let requirement = dependency.get("version").unwrap_or(dependency).as_str()?;
    requirement.split(['.', ',']).nth(1)?.parse().ok()
}

fn at<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(value, |value, key| value.get(key))
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

fn strings(array: Option<&Value>) -> impl Iterator<Item = &str> {
    array.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn package_key<'a>(manifest: &'a Value, key: &str) -> Option<&'a str> {
    at(manifest, &["package", key])?.as_str().or_else(|| at(manifest, &["workspace", "package", key])?.as_str())
}

/// An edition that comes from a workspace that was not supplied is taken to be the latest, which accepts the most.
fn edition(manifest: &Value) -> u16 {
    package_key(manifest, "edition").and_then(|edition| edition.parse().ok()).unwrap_or(LATEST_EDITION)
}

fn default_features(manifest: &Value) -> BTreeSet<String> {
    let mut features = BTreeSet::new();
    let mut pending: Vec<&str> = at(manifest, &["features", "default"]).map(|_| "default").into_iter().collect();
    while let Some(feature) = pending.pop() {
        if features.insert(feature.to_owned()) {
            pending.extend(strings(at(manifest, &["features", feature])));
        }
    }
    features
}

fn package_env(manifest: &Value) -> BTreeMap<String, String> {
    let mut env = BTreeMap::new();
    for key in ["name", "version", "description", "license", "repository", "homepage"] {
        if let Some(value) = package_key(manifest, key) {
            env.insert(format!("CARGO_PKG_{}", key.to_uppercase()), value.to_owned());
        }
    }
    let numbers = package_key(manifest, "version").into_iter().flat_map(|version| version.split(['.', '-', '+']));
    for (part, number) in ["MAJOR", "MINOR", "PATCH"].into_iter().zip(numbers) {
        env.insert(format!("CARGO_PKG_VERSION_{part}"), number.to_owned());
    }
    env
}
