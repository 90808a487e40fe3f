//! Which `spacetimedb` crate a module is built with. The library stands for 2.14.

use super::Lock;
use super::graph::{Dependency, Origin};
use crate::problem::Built;
use rehearsal_database::value::Location;
use rehearsal_host::program::{BuildFailure, BuildMessage, Unseen, Unsupported};
use semver::{Version, VersionReq};
use std::collections::BTreeSet;

pub(super) const NAME: &str = "spacetimedb";
const KNOWN_MINOR: u64 = 14;
const FEATURES: [&str; 5] = ["default", "rand", "rand08", "test-utils", "unstable"];
/// No release has more patches than this, so it stands for the latest of them.
const LAST_PATCH: u64 = 20;

/// Whether the library stands for this package.
pub(super) fn includes(package: &str) -> bool {
    matches!(&*package.replace('_', "-"), NAME | "spacetimedb-lib" | "spacetimedb-sats")
}

/// One package's dependency on the SDK.
pub(super) struct Use<'a> {
    pub dependency: &'a Dependency,
    pub features: &'a BTreeSet<String>,
    pub at: Option<Location>,
}

#[derive(Default)]
pub(crate) struct Sdk {
    /// `None` for one that is not a release that Rehearsal knows of.
    version: Option<Version>,
    /// The manifests admit a version before 2.12, and no lock file says that a later one is used.
    pub may_be_before_2_12: bool,
    pub lacks_unstable: bool,
    pub lacks_rand: bool,
    pub unseen: Option<Unseen>,
}

impl Sdk {
    /// The locked version, or else the latest that every manifest admits. Fails for a major version other than 2.
    pub(super) fn resolve(uses: &[Use], lock: &Lock) -> Built<Sdk> {
        let Some(first) = uses.first() else { return Ok(Sdk::default()) };
        let requirements = uses.iter().filter_map(|it| VersionReq::parse(it.dependency.requirement.as_ref()?).ok());
        let requirements: Vec<_> = requirements.collect();
        let is_admitted = |version: &Version| requirements.iter().all(|requirement| requirement.matches(version));
        let entry = lock.entry(first.dependency);
        let locked = entry.and_then(|entry| Version::parse(&entry.version).ok()).filter(is_admitted);
        let may_be_before_2_12 = match &locked {
            Some(version) => version.minor < 12,
            None => {
                is_admitted(&Version::new(2, 11, 0)) || releases().find(is_admitted).is_some_and(|it| it.minor < 12)
            }
        };
        let version = locked.or_else(|| releases().find(is_admitted));
        let major =
            version.as_ref().map(|it| it.major).or_else(|| Some(requirements.first()?.comparators.first()?.major));
        if let Some(major) = major.filter(|&major| major != 2) {
            let reason =
                format!("a module for version {major}.x of the `spacetimedb` crate, where Rehearsal knows 2.x");
            return Err(BuildFailure::Unsupported(Unsupported { reason, at: first.at.clone() }).into());
        }

        let origin = uses.iter().map(|it| &it.dependency.origin).find(|origin| **origin != Origin::CratesIo);
        let state = match (&version, origin) {
            (_, Some(origin)) => Some(format!("{origin:?} {:?}", entry.map(|entry| &entry.source))),
            (Some(version), None) if version.minor == KNOWN_MINOR => None,
            (Some(version), None) => Some(version.to_string()),
            (None, None) => Some(format!("{requirements:?}")),
        };
        let unseen = state.map(|state| Unseen {
            subject: "this version of the `spacetimedb` crate".into(),
            state,
            risk: "is not the release 2.14, and its macros may declare things otherwise",
            may_declare: false,
            at: first.at.clone(),
        });
        let has = |names: &[&str]| uses.iter().any(|it| names.iter().any(|name| it.features.contains(*name)));
        // A later release, or a fork, may have made more of itself stable.
        let is_released = origin.is_none() && version.as_ref().is_some_and(|version| version.minor <= KNOWN_MINOR);
        for it in uses.iter().filter(|_| is_released) {
            if let Some(feature) = it.features.iter().find(|feature| !FEATURES.contains(&feature.as_str())) {
                let message = format!("the package `{NAME}` has no feature `{feature}`");
                return Err(BuildFailure::Errors(vec![BuildMessage::new(message, it.at.clone())]).into());
            }
        }
        let (lacks_unstable, lacks_rand) = (is_released && !has(&["unstable"]), !has(&["default", "rand", "rand08"]));
        Ok(Sdk { version, may_be_before_2_12, lacks_unstable, lacks_rand, unseen })
    }

    pub fn is_before(&self, minor: u64, patch: u64) -> bool {
        self.version.as_ref().is_some_and(|version| (version.minor, version.patch) < (minor, patch))
    }
}

/// The 2.x versions that may exist, the latest first.
fn releases() -> impl Iterator<Item = Version> {
    (0..=KNOWN_MINOR).rev().flat_map(|minor| (0..=LAST_PATCH).rev().map(move |patch| Version::new(2, minor, patch)))
}
