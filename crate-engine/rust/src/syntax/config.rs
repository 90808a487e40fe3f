//! How to read one crate's source: what cargo would tell the compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The crates that are compiled together: the module's own, and then its path crates. A place in it is called a unit.
pub type Configs = Rc<[Rc<Config>]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub name: String,
    pub edition: u16,
    pub features: BTreeSet<String>,
    /// By the names that code gives them.
    pub dependencies: BTreeMap<String, Extern>,
    pub has_manifest: bool,
    /// The SDK may be one before 2.12, where `ctx.db.player()` is a borrow of the table's handle.
    pub may_lend_handles: bool,
    /// The SDK is one before 2.8.1, where `#[default(0)]` is an `i32` whatever the column's type.
    pub has_untyped_defaults: bool,
    /// The SDK's feature `unstable` is off.
    pub lacks_unstable: bool,
    pub debug_assertions: bool,
    pub overflow_checks: bool,
    /// What cargo tells `env!` about the package, such as `CARGO_PKG_VERSION`.
    pub package_env: BTreeMap<String, String>,
    /// Attribute macros and derives that an import has renamed: from a path as it is written, such as `db::table`, to
    /// the library's own, such as `spacetimedb::table`.
    pub renamed_macros: BTreeMap<String, String>,
    /// The crate's root file, by its path from the module's `src/`.
    pub root: String,
    pub is_library: bool,
}

/// A crate that another depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extern {
    /// A path crate, by its place among the crates that are compiled together.
    Unit(usize),
    /// A published package, for which the library may stand.
    Published(String),
    /// A package for which nothing stands, such as a fork in git.
    Unknown(String),
}

impl Default for Config {
    /// A module without a manifest. It has the latest edition, `log`, and the SDK with all its features.
    fn default() -> Config {
        Config {
            name: String::new(),
            edition: 2024,
            features: BTreeSet::new(),
            dependencies: ["spacetimedb", "log"].map(|name| (name.to_owned(), Extern::Published(name.into()))).into(),
            has_manifest: false,
            may_lend_handles: false,
            has_untyped_defaults: false,
            lacks_unstable: false,
            debug_assertions: false,
            overflow_checks: false,
            package_env: BTreeMap::new(),
            renamed_macros: BTreeMap::new(),
            root: "lib.rs".to_owned(),
            is_library: false,
        }
    }
}

impl Config {
    pub fn library() -> Config {
        Config { is_library: true, ..Config::default() }
    }
}
