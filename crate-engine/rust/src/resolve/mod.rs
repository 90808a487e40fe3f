//! What a name or a path stands for.
//!
//! [`collect()`] enters every declared name in its module, and leaves the imports unresolved. Each is followed when a
//! lookup first meets it. So resolving `Player` after `use crate::tables::*` searches the module's own names (`lookup`),
//! meets the glob (`imports`), resolves `crate::tables` (`paths`), and looks for `Player` there.

mod collect;
mod crates;
mod imports;
mod lookup;
pub mod mistakes;
mod outside;
mod paths;
mod traits;

pub use collect::collect;
pub use crates::unknown_crate;
pub use lookup::primitive;
pub use outside::{MacroUse, Outside};
pub use traits::TraitScope;

use super::defs::{DefMap, ModuleId};
use super::expand::Expander;
use super::syntax::ast::{self, Name};
use super::types::DefId;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::rc::Rc;

pub struct Resolver {
    /// `None` in the library itself.
    library: Option<Rc<Resolver>>,
    pub defs: Rc<DefMap>,
    pub expander: Expander,
    pub outside: Outside,
    macros: MacroPaths,
    /// Every item is collected, so a name that is missing stays missing.
    is_sealed: bool,
    /// How many globs the lookups in progress have followed.
    glob_depth: Cell<usize>,
    effort: imports::Effort,
}

/// What is noted of macros while the items are collected.
#[derive(Default)]
struct MacroPaths {
    /// The library's own macros, which are in scope in all of it.
    global: FxHashMap<Name, DefId>,
    /// The crates of `#[macro_use] extern crate`.
    crates: Vec<ast::Path>,
    /// The attribute macros and derives that were expanded, and those that Rehearsal cannot expand.
    applied: Vec<(ModuleId, ast::Path)>,
    unknown: Vec<(ModuleId, ast::Path)>,
}

impl Resolver {
    /// The resolver of the crate that has the module. What the library's names mean never depends on the user's.
    fn owner(&self, module: ModuleId) -> &Resolver {
        self.library.as_deref().filter(|_| self.defs.is_library_module(module)).unwrap_or(self)
    }
}
