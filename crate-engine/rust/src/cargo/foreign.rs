//! The crates and build scripts that the real build runs and Rehearsal does not.

use super::graph::{Dependency, Graph, Origin, Package};
use super::{Files, Lock, digest, inputs_of, reachable, sdk};
use rehearsal_host::program::Unseen;
use std::collections::BTreeSet;

/// Crates that build for wasm, import nothing and declare nothing to the database.
const HARMLESS: &str = "anyhow arrayvec base64 bitflags blake3 derive_more either glam hex hmac indexmap itertools \
    lazy_static libm log num_enum num_traits once_cell regex rustc_hash serde serde_derive serde_json sha2 smallvec \
    strum strum_macros thiserror";
/// The features that leave such a crate harmless. Another may bring in more crates, or change what its functions give.
const PLAIN_FEATURES: [&str; 6] = ["alloc", "default", "derive", "rc", "serde", "std"];
/// The crates through which others import from a browser, or ask for entropy.
const IMPORTERS: [&str; 4] = ["getrandom", "js-sys", "wasm-bindgen", "web-sys"];

pub(crate) fn is_harmless(package: &str) -> bool {
    let name = package.replace('-', "_");
    HARMLESS.split(' ').any(|known| known == name)
}

/// A crate that Rehearsal cannot vouch for.
pub(crate) struct ForeignCrate {
    /// With underscores for dashes.
    pub package: String,
    /// A call that the running module does not make may bring in an import.
    pub may_import: bool,
    pub is_from_crates_io: bool,
    pub unseen: Unseen,
}

pub(super) struct Surroundings<'a, 'text> {
    pub graph: &'a Graph,
    pub lock: &'a Lock,
    pub files: Files<'a, 'text>,
}

impl Surroundings<'_, '_> {
    /// `None` if the crate is harmless. `features` are those that `user` asks of it.
    pub fn foreign_crate(&self, user: &Package, it: &Dependency, features: &BTreeSet<String>) -> Option<ForeignCrate> {
        let is_plain = it.origin == Origin::CratesIo && features.iter().all(|it| PLAIN_FEATURES.contains(&&**it));
        if sdk::includes(&it.package) || (is_plain && is_harmless(&it.package)) {
            return None;
        }
        let closure = self.lock.entry(it).map(|entry| self.lock.closure([entry]));
        // Without a lock file, nothing is known of what an unknown crate depends on.
        let may_reach = |is_one: &dyn Fn(&str) -> bool| match &closure {
            Some(entries) => entries.iter().any(|entry| is_one(&entry.name)),
            None => !is_harmless(&it.package),
        };
        let unseen = Unseen {
            subject: format!("the crate `{}`", it.package),
            state: format!("{features:?} {}", self.state_of(it)),
            risk: "may declare tables, change a column's type, fail to build or import a function that the server lacks",
            // Without a lock file, a crate of crates.io is taken to hold no tables unless its name says so.
            may_declare: may_reach(&|name| name == sdk::NAME)
                && (closure.is_some() || it.origin != Origin::CratesIo || it.package.contains("spacetime")),
            at: user.manifest.place_of(&it.name),
        };
        let may_import = it.is_linked_in(self.graph) && may_reach(&|name| IMPORTERS.contains(&name));
        Some(ForeignCrate {
            package: it.package.replace('-', "_"),
            may_import,
            is_from_crates_io: it.origin == Origin::CratesIo,
            unseen,
        })
    }

    /// The code of a package's build script, and a digest of all that it is known to read.
    pub fn script(&self, package: &Package) -> Option<(String, String)> {
        let script = package.script().filter(|path| (self.files)(path).is_some())?;
        let code = reachable(&script, self.files).into_values().collect::<Vec<_>>().join("\n");
        let crates = package.dependencies.iter().filter(|it| it.is_for_script).map(|it| self.state_of(it));
        let inputs = (self.files)(&inputs_of(&script)).unwrap_or_default();
        let state = digest([&*code, inputs, &crates.collect::<String>()]);
        Some((code, state))
    }

    /// What tells one version of a dependency from another. For a path crate that is its text.
    fn state_of(&self, dependency: &Dependency) -> String {
        let (mut pending, mut seen, mut parts) = (vec![dependency], BTreeSet::new(), Vec::new());
        while let Some(dependency) = pending.pop() {
            match (&dependency.origin, self.lock.entry(dependency)) {
                (&Origin::Local(index), _) if !seen.insert(index) => {}
                (&Origin::Local(index), _) => {
                    let package = &self.graph.packages[index];
                    parts.push(package.manifest.text.clone());
                    parts.push(digest(reachable(&package.root_file(), self.files).into_values()));
                    pending.extend(&package.dependencies);
                }
                (_, Some(entry)) => {
                    let entries = self.lock.closure([entry]).into_iter();
                    parts.extend(entries.map(|it| format!("{} {} {}", it.name, it.version, it.source)));
                }
                (origin, None) => parts.push(format!("{} {origin:?} {:?}", dependency.package, dependency.requirement)),
            }
        }
        digest(parts.iter().map(String::as_str))
    }
}
