//! The module's package, and every package that it reaches by a path.

use super::manifest::{entries, strings};
use super::{Files, MAX_HEIGHT, Manifest, sdk};
use crate::problem::Built;
use crate::syntax::Config;
use rehearsal_host::program::{BuildFailure, Unsupported};
use std::rc::Rc;
use toml::Value;

const MAX_PACKAGES: usize = 200;

/// The first package is the module's. Optional ones are here too, whatever the features.
pub(crate) struct Graph {
    pub packages: Vec<Package>,
}

pub(crate) struct Package {
    pub manifest: Rc<Manifest>,
    /// The manifest that has its `[workspace]`, which may be its own.
    pub workspace: Option<Rc<Manifest>>,
    pub dependencies: Vec<Dependency>,
}

pub(crate) struct Dependency {
    /// Its key in the manifest.
    pub name: String,
    pub package: String,
    pub requirement: Option<String>,
    pub origin: Origin,
    pub is_optional: bool,
    /// It is for the build script, and no part of the binary.
    pub is_for_script: bool,
    /// With `default`, unless that is turned off.
    pub features: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    CratesIo,
    /// A git repository or another registry, as the manifest writes it.
    Elsewhere(String),
    /// A package of the graph.
    Local(usize),
    /// The path of a manifest that was not supplied.
    Missing(String),
}

impl Graph {
    /// `None` for a module with no manifest. Fails on a manifest that is not TOML, and on too many packages.
    pub fn read(files: Files) -> Built<Option<Graph>> {
        let Some(own) = Package::read(files, Manifest::OWN)? else { return Ok(None) };
        let mut graph = Graph { packages: vec![own] };
        let mut next = 0;
        while let Some(package) = graph.packages.get(next) {
            let mut dependencies = package.list_dependencies(graph.root());
            for dependency in &mut dependencies {
                if let Origin::Missing(path) = &dependency.origin
                    && let Some(package) = Package::read(files, path)?
                {
                    dependency.origin = Origin::Local(graph.admit(package)?);
                }
            }
            graph.packages[next].dependencies = dependencies;
            next += 1;
        }
        Ok(Some(graph))
    }

    /// The manifest whose profile, patches and lock file count.
    pub fn root(&self) -> &Manifest {
        self.packages[0].workspace.as_ref().unwrap_or(&self.packages[0].manifest)
    }

    /// Two paths can lead to one package, as `rules` and `../server/rules` do. So a package goes by its name and version.
    fn admit(&mut self, package: Package) -> Built<usize> {
        let is_same = |known: &Package| {
            known.manifest.path == package.manifest.path
                || (!known.name().is_empty()
                    && ["name", "version"].iter().all(|key| known.key(key) == package.key(key)))
        };
        if let Some(index) = self.packages.iter().position(is_same) {
            return Ok(index);
        }
        if self.packages.len() == MAX_PACKAGES {
            let reason = format!("a module of more than {MAX_PACKAGES} path crates, which is past Rehearsal's limit");
            return Err(BuildFailure::Unsupported(Unsupported { reason, at: None }).into());
        }
        self.packages.push(package);
        Ok(self.packages.len() - 1)
    }
}

impl Package {
    fn read(files: Files, path: &str) -> Built<Option<Package>> {
        let parse = |path: &str| files(Manifest::stored_as(path)).map(|text| Manifest::parse(path, text).map(Rc::new));
        let Some(manifest) = parse(path).transpose()? else { return Ok(None) };
        let is_root = |manifest: &Rc<Manifest>| manifest.get(&["workspace"]).is_some();
        let folders = match manifest.string(&["package", "workspace"]) {
            Some(folder) => vec![format!("{folder}/")],
            None => (1..=MAX_HEIGHT).map(|height| "../".repeat(height)).collect(),
        };
        let mut above =
            folders.iter().filter_map(|folder| parse(&manifest.resolve(&format!("{folder}Cargo.toml")))?.ok());
        let workspace = Some(manifest.clone()).filter(is_root).or_else(|| above.find(is_root));
        Ok(Some(Package { manifest, workspace, dependencies: Vec::new() }))
    }

    /// A key of `[package]`, which may be inherited from the workspace.
    pub fn key(&self, key: &str) -> Option<&str> {
        let own = self.manifest.get(&["package", key])?;
        own.as_str().or_else(|| self.workspace.as_ref()?.string(&["workspace", "package", key]))
    }

    pub fn name(&self) -> &str {
        self.key("name").unwrap_or_default()
    }

    /// What code calls it, unless the manifest that depends on it says otherwise.
    pub fn crate_name(&self) -> String {
        self.manifest.string(&["lib", "name"]).unwrap_or(self.name()).replace('-', "_")
    }

    pub fn root_file(&self) -> String {
        self.manifest.resolve(self.manifest.string(&["lib", "path"]).unwrap_or("src/lib.rs"))
    }

    /// Where its build script is, if it has one.
    pub fn script(&self) -> Option<String> {
        let named = self.manifest.get(&["package", "build"]);
        let path = self.manifest.resolve(named.and_then(Value::as_str).unwrap_or("build.rs"));
        (named.and_then(Value::as_bool) != Some(false)).then_some(path)
    }

    pub fn is_proc_macro(&self) -> bool {
        let is_set = |key| self.manifest.get(&["lib", key]).and_then(Value::as_bool) == Some(true);
        is_set("proc-macro") || is_set("proc_macro") || self.manifest.crate_types().any(|kind| kind == "proc-macro")
    }

    /// Whether it takes a key or a dependency from a workspace whose manifest was not supplied.
    pub fn lacks_workspace(&self) -> bool {
        let mut keys = ["package", "dependencies"].into_iter().flat_map(|table| entries(self.manifest.get(&[table])));
        self.workspace.is_none() && keys.any(|(_, value)| value.get("workspace").is_some())
    }

    fn list_dependencies(&self, root: &Manifest) -> Vec<Dependency> {
        let targets = entries(self.manifest.get(&["target"])).filter(|(target, _)| is_for_wasm(target));
        let tables = self.manifest.get(&[]).into_iter().chain(targets.map(|(_, table)| table));
        let mut dependencies = Vec::new();
        for table in tables {
            for (kind, is_for_script) in [("dependencies", false), ("build-dependencies", true)] {
                let listed = entries(table.get(kind)).map(|(name, spec)| self.dependency(name, spec, root));
                dependencies.extend(listed.map(|dependency| Dependency { is_for_script, ..dependency }));
            }
        }
        dependencies
    }

    fn dependency(&self, name: &str, own: &Value, root: &Manifest) -> Dependency {
        let inherited = || {
            let workspace = self.workspace.as_ref().filter(|_| own.get("workspace").is_some())?;
            Some((workspace, workspace.get(&["workspace", "dependencies", name])?))
        };
        let (home, spec) = inherited().unwrap_or((&self.manifest, own));
        let package = spec.get("package").and_then(Value::as_str).unwrap_or(name);
        let origin = match origin(home, spec, package) {
            Origin::CratesIo if let Some(patch) = root.get(&["patch", "crates-io", package]) => {
                origin(root, patch, package)
            }
            origin => origin,
        };
        let wants_default = |spec: &Value| spec.get("default-features").or(spec.get("default_features"))?.as_bool();
        let has_default = wants_default(spec) != Some(false) || wants_default(own) == Some(true);
        let features = strings(spec.get("features")).chain(strings(own.get("features")));
        Dependency {
            name: name.into(),
            package: package.into(),
            requirement: spec.get("version").unwrap_or(spec).as_str().map(String::from),
            origin,
            is_optional: own.get("optional").and_then(Value::as_bool) == Some(true),
            is_for_script: false,
            features: features.chain(has_default.then_some("default")).map(String::from).collect(),
        }
    }
}

/// A path counts as missing until its manifest is read. The SDK is never read, since the library stands for it.
fn origin(home: &Manifest, spec: &Value, package: &str) -> Origin {
    if let Some(path) = spec.get("path").and_then(Value::as_str).filter(|_| !sdk::includes(package)) {
        return Origin::Missing(home.resolve(&format!("{path}/Cargo.toml")));
    }
    let keys = ["path", "git", "branch", "tag", "rev", "registry"];
    let place: Vec<_> = keys.iter().filter_map(|key| spec.get(key)?.as_str()).collect();
    if place.is_empty() { Origin::CratesIo } else { Origin::Elsewhere(place.join(" ")) }
}

/// `target` is a key of `[target]`: a triple, or a condition such as `cfg(unix)`.
pub(super) fn is_for_wasm(target: &str) -> bool {
    match target.strip_prefix("cfg(").and_then(|rest| rest.strip_suffix(')')) {
        Some(condition) => Config::default().holds_text(condition).unwrap_or(true),
        None => target == "wasm32-unknown-unknown",
    }
}
