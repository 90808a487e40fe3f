//! The crates to compile and how, with all that is in doubt before any source is read.

use super::features::{self, Enabled};
use super::foreign::{ForeignCrate, Surroundings};
use super::graph::{Dependency, Origin, Package};
use super::profile::Profile;
use super::sdk::{self, Sdk};
use super::{CargoConfig, Files, Flags, Graph, Influence, Lock, place};
use crate::problem::Built;
use crate::syntax::{Config, Extern};
use rehearsal_database::value::Location;
use rehearsal_host::program::{BuildFailure, BuildMessage, Source, Unseen, Unsupported};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Plan {
    /// The module's own crate, and then its path crates.
    pub units: Vec<Unit>,
    pub foreign: Vec<ForeignCrate>,
    pub sdk: Sdk,
    /// The folder that `spacetime publish` searches for print statements, from the module's own.
    pub lint_dir: String,
    pub unseen: Vec<Unseen>,
    pub assumptions: Vec<BuildMessage>,
    pub refusals: Vec<BuildMessage>,
}

pub(crate) struct Unit {
    pub config: Config,
    /// What may set a `cfg` or a variable for this crate without Rehearsal seeing it.
    pub influences: Vec<Influence>,
}

impl Plan {
    /// Fails where cargo would refuse the manifests, and where they ask for a build that Rehearsal does not know.
    pub fn new(files: Files, features: &BTreeSet<String>) -> Built<Plan> {
        let flags = Flags::read(files);
        let mut plan = Plan { lint_dir: flags.lint_dir.clone(), ..Plan::default() };
        let features = features | &flags.features;
        let Some(graph) = &Graph::read(files)? else {
            plan.units.push(Unit { config: Config { features, ..Config::default() }, influences: Vec::new() });
            return Ok(plan);
        };
        let enabled = features::resolve(graph, &features)?;
        let built: Vec<_> = graph.packages.iter().zip(&enabled).filter(|(_, enabled)| enabled.is_built).collect();
        let lock = &files(&Lock::path(graph)).and_then(Lock::parse).unwrap_or_default();
        let profile = Profile { graph, config: &CargoConfig::read(files), is_debug: flags.is_debug };
        let surroundings = Surroundings { graph, lock, files };

        let mut sdk_uses = Vec::new();
        for (package, enabled) in &built {
            for (dependency, features) in in_use(package, enabled) {
                if dependency.package == sdk::NAME {
                    if dependency.name != sdk::NAME {
                        let subject = format!("the `spacetimedb` crate under the name `{}`", dependency.name);
                        let at = package.manifest.place_of(&dependency.name);
                        plan.cannot_see(subject, String::new(), "has macros that need its own name", at);
                    }
                    sdk_uses.push(sdk::Use { dependency, features, at: package.manifest.place_of(&dependency.name) });
                } else if !matches!(dependency.origin, Origin::Local(_)) || !dependency.is_linked_in(graph) {
                    plan.foreign.extend(surroundings.foreign_crate(package, dependency, features));
                }
            }
        }
        plan.sdk = Sdk::resolve(&sdk_uses, lock)?;
        // Such a crate may ask the SDK for any feature.
        if plan.foreign.iter().any(|it| it.unseen.may_declare) {
            (plan.sdk.lacks_unstable, plan.sdk.lacks_rand) = (false, false);
        }
        plan.unseen.extend(plan.sdk.unseen.take().into_iter().chain(plan.foreign.iter().map(|it| it.unseen.clone())));
        plan.check_crate_type(&graph.packages[0], files);
        let influences = plan.check_settings(&profile, &flags);

        for (package, enabled) in built.iter().copied() {
            let script = plan.check_script(package, &surroundings);
            let externs = in_use(package, enabled).map(|(dependency, _)| extern_of(dependency, graph, &built));
            let config = Config {
                name: package.crate_name(),
                edition: plan.edition(package)?,
                features: enabled.features.clone(),
                dependencies: externs.collect(),
                has_manifest: true,
                may_lend_handles: plan.sdk.may_be_before_2_12,
                has_untyped_defaults: plan.sdk.is_before(8, 1),
                lacks_unstable: plan.sdk.lacks_unstable,
                debug_assertions: profile.is_on(package, "debug-assertions"),
                overflow_checks: profile.is_on(package, "overflow-checks"),
                package_env: package_env(package),
                root: root_file(package, files),
                ..Config::default()
            };
            plan.check_supplied(package, enabled);
            plan.units.push(Unit { config, influences: influences.iter().cloned().chain(script).collect() });
        }
        Ok(plan)
    }

    fn edition(&mut self, package: &Package) -> Built<u16> {
        let at = package.manifest.place_of("edition");
        let is_stated = package.manifest.get(&["package", "edition"]).is_some();
        let reason = match package.key("edition") {
            Some("2024") => return Ok(2024),
            Some("2021") => return Ok(2021),
            Some("2018") => {
                let subject = format!("the edition 2018 of `{}`", package.name());
                self.cannot_see(subject, String::new(), "reads some code otherwise than later ones do", at);
                return Ok(2018);
            }
            Some(edition) => format!("the edition {edition}"),
            None if !is_stated && !package.name().is_empty() => {
                "the edition 2015, which is what a Cargo.toml without `edition` asks for".into()
            }
            // The latest accepts the most.
            None => return Ok(Config::default().edition),
        };
        Err(BuildFailure::Unsupported(Unsupported { reason, at }).into())
    }

    /// `spacetime` publishes the first file of the last thing that cargo builds.
    fn check_crate_type(&mut self, package: &Package, files: Files) {
        let manifest = &package.manifest;
        let types: Vec<_> = manifest.crate_types().collect();
        // A manifest with no package is a fragment, such as a scenario's list of dependencies.
        if !types.contains(&"cdylib") && !package.name().is_empty() {
            let message = "the crate is not a `cdylib`, so cargo makes no wasm file to publish";
            let help = "add `crate-type = [\"cdylib\"]` under `[lib]` in Cargo.toml";
            self.refusals.push(BuildMessage::new(message, manifest.place_of("lib")).with_help(help));
        }
        let has_binary = files("main.rs").is_some() || manifest.get(&["bin"]).is_some();
        if has_binary || types.first().is_some_and(|first| *first != "cdylib") {
            let (state, at) = (format!("{types:?} {has_binary}"), manifest.place_of("crate-type"));
            let risk = "holds more than the module, and `spacetime` may publish another file";
            self.cannot_see("what cargo builds of this package".into(), state, risk, at);
        }
    }

    fn check_settings(&mut self, profile: &Profile, flags: &Flags) -> Vec<Influence> {
        let Profile { graph, config, .. } = profile;
        if !profile.is_optimized() {
            let message =
                "the module is built without optimization, and so spends many times the fuel that Rehearsal counts";
            self.assume(message.into(), None, "build for release, with an `opt-level` other than 0");
        }
        if !flags.unknown.is_empty() {
            let message = format!("Rehearsal does not know the build options `{}`", flags.unknown.join(" "));
            self.assume(message, None, "take them out of `build-options` in spacetime.json");
        }
        if let Some(path) = ["patch", "paths", "unstable"].into_iter().find_map(|key| config.file_with(key)) {
            let message =
                "cargo's configuration replaces crates or uses unstable settings, which Rehearsal does not follow";
            self.assume(message.into(), Some(place(path, 1)), "give patches in Cargo.toml");
        }
        for key in ["patch", "replace", "cargo-features"] {
            if let Some(value) = graph.root().get(&[key]) {
                let subject = format!("`{key}` in Cargo.toml");
                self.cannot_see(subject, value.to_string(), "may change any crate", graph.root().place_of(key));
            }
        }
        let variables = config.variables().collect::<Vec<_>>().join(" ");
        let mut influences =
            Vec::from_iter((!variables.is_empty()).then(|| Influence::naming("cargo's configuration", variables)));
        if let Some((path, text)) = config.rustflags() {
            let at = Some(place(path, 1));
            if ["overflow", "debug-assertions", "debug_assertions", "opt-level"].iter().any(|it| text.contains(it)) {
                let message = "`rustflags` changes the profile, which Rehearsal takes from `[profile]` alone";
                self.assume(message.into(), at.clone(), "give these settings under `[profile.release]`");
            }
            // A `--cfg` matters only to code that asks for it. The module's own is read, and the SDK asks for none.
            let words: Vec<_> = text.split_whitespace().collect();
            if !self.foreign.is_empty() || words.chunks(2).any(|pair| pair[0] != "--cfg") {
                self.cannot_see("`rustflags`".into(), text.clone(), "may change how the module is compiled", at);
            }
            influences.push(Influence::naming("`rustflags`", text));
        }
        influences
    }

    fn check_script(&mut self, package: &Package, surroundings: &Surroundings) -> Option<Influence> {
        let (code, state) = surroundings.script(package)?;
        let subject = format!("the build script of `{}`", package.name());
        let at = package.script().map(|path| place(&path, 1));
        self.cannot_see(subject.clone(), state, "may write code, or change how the module is compiled", at);
        let has_crates = package.dependencies.iter().any(|dependency| dependency.is_for_script);
        Some(Influence::of_script(subject, code, has_crates))
    }

    /// What was not supplied has no state to compare, and so is in doubt at every publish.
    fn check_supplied(&mut self, package: &Package, enabled: &Enabled) {
        if package.lacks_workspace() {
            let message = "Cargo.toml inherits from a workspace whose manifest was not supplied".into();
            self.assume(message, package.manifest.place_of("workspace"), "open the workspace's folder");
        }
        for (Dependency { name, origin, .. }, _) in in_use(package, enabled) {
            if let Origin::Missing(_) = origin {
                let message = format!("the path crate `{name}` was not supplied, and may have changed");
                self.assume(
                    message,
                    package.manifest.place_of(name),
                    "open a folder that holds both it and the module",
                );
            }
        }
    }

    fn cannot_see(&mut self, subject: String, state: String, risk: &'static str, at: Option<Location>) {
        self.unseen.push(Unseen { subject, state, risk, may_declare: false, at });
    }

    fn assume(&mut self, message: String, at: Option<Location>, help: &str) {
        self.assumptions.push(BuildMessage::new(message, at).with_help(help));
    }
}

/// The dependencies that the package's own code can name, each with the features that are asked of it.
fn in_use<'a>(
    package: &'a Package,
    enabled: &'a Enabled,
) -> impl Iterator<Item = (&'a Dependency, &'a BTreeSet<String>)> {
    let all = enabled.dependencies.iter().map(|(&place, features)| (&package.dependencies[place], features));
    all.filter(|(dependency, _)| !dependency.is_for_script)
}

fn extern_of(dependency: &Dependency, graph: &Graph, built: &[(&Package, &Enabled)]) -> (String, Extern) {
    let local = if let Origin::Local(index) = dependency.origin { graph.packages.get(index) } else { None };
    let name = match local {
        Some(package) if dependency.name == dependency.package && !package.name().is_empty() => package.crate_name(),
        _ => dependency.name.replace('-', "_"),
    };
    let package = dependency.package.replace('-', "_");
    // The library stands for rand 0.8. Later versions have other names, and give other numbers.
    let is_other_rand = package == "rand" && !dependency.requirement.as_ref().is_some_and(|it| it.contains("0.8"));
    let target = match local.and_then(|local| built.iter().position(|(package, _)| std::ptr::eq(*package, local))) {
        Some(unit) => Extern::Unit(unit),
        None if sdk::includes(&package) || (dependency.origin == Origin::CratesIo && !is_other_rand) => {
            Extern::Published(package)
        }
        None => Extern::Unknown(package),
    };
    (name, target)
}

/// A source whose `lib.rs` lies beside its manifest has no `src/` to count from, and calls that file `lib.rs`.
fn root_file(package: &Package, files: Files) -> String {
    let root = package.root_file();
    if root == "../lib.rs" && files(&root).is_none() { Source::ROOT.into() } else { root }
}

fn package_env(package: &Package) -> BTreeMap<String, String> {
    let mut env = BTreeMap::new();
    for key in ["name", "version", "description", "license", "repository", "homepage"] {
        env.extend(package.key(key).map(|value| (format!("CARGO_PKG_{}", key.to_uppercase()), value.to_owned())));
    }
    let numbers = package.key("version").into_iter().flat_map(|version| version.split(['.', '-', '+']));
    for (part, number) in ["MAJOR", "MINOR", "PATCH"].into_iter().zip(numbers) {
        env.insert(format!("CARGO_PKG_VERSION_{part}"), number.to_owned());
    }
    env
}
