//! Where the user's crates reach outside themselves: to other crates, to macros that Rehearsal lacks, and to the host.

use super::Resolver;
use super::crates::unknown_crate;
use crate::defs::{ModuleId, Namespace, Res};
use crate::syntax::ast::{self, Ident, Name};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// The parts in cells are noted as paths are resolved, and so are whole only once every body is checked.
#[derive(Default)]
pub struct Outside {
    /// The macros among the items that could not be expanded.
    pub macros: Vec<(ModuleId, ast::Path, MacroUse)>,
    pub foreign_items: Vec<Foreign>,
    /// Each unit with a unit that it names.
    pub named_units: RefCell<BTreeSet<(usize, usize)>>,
    /// The units that name the SDK. It is kept only where the module's own crate declares nothing.
    pub sdk_users: RefCell<BTreeSet<usize>>,
    /// The crates that a module with no manifest seems to use.
    pub unlisted_crates: RefCell<BTreeSet<Name>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacroUse {
    Attribute,
    Derive,
    Call,
}

/// An item of an `extern` block.
pub struct Foreign {
    pub name: Ident,
    /// Its wasm module and name, if they are known.
    pub import: Option<(Name, Name)>,
}

impl Foreign {
    /// What a function that uses it is said to lack.
    pub fn description(&self) -> String {
        match &self.import {
            Some((module, name)) => format!("the foreign function `{module}::{name}`"),
            None => format!("the foreign item `{}`", self.name.name),
        }
    }
}

impl Resolver {
    /// Notes that a path in `viewer` starts with the module `named`.
    ///
    /// A body that is kept from an earlier compile resolves no paths. So one whose note matters is not kept.
    pub(super) fn note_named(&self, viewer: ModuleId, named: ModuleId) {
        if self.defs.is_library_module(viewer) {
            return;
        }
        if !self.defs.is_library_module(named) {
            let units = (self.defs.unit_of(viewer), self.defs.unit_of(named));
            if units.0 != units.1 {
                self.outside.named_units.borrow_mut().insert(units);
                self.expander.read_surroundings();
            }
        } else if self.defs.exports.first().is_none_or(|(home, _)| self.defs.unit_of(*home) != 0)
            && self.defs.crate_name(named) == "spacetimedb"
        {
            self.outside.sdk_users.borrow_mut().insert(self.defs.unit_of(viewer));
            self.expander.read_surroundings();
        }
    }

    pub(super) fn note_unlisted(&self, name: &Name) {
        self.outside.unlisted_crates.borrow_mut().insert(name.clone());
        self.expander.read_surroundings();
    }

    /// Every attribute macro and derive, whether or not it was expanded.
    pub fn applied_paths(&self) -> impl Iterator<Item = &(ModuleId, ast::Path)> {
        self.macros.applied.iter().chain(&self.macros.unknown)
    }

    /// The crate and the name of the library's macro that a path leads to.
    pub fn library_macro(&self, module: ModuleId, path: &ast::Path) -> Option<(&str, &str)> {
        let Ok(Res::Def(id)) = self.resolve_whole(module, path, Namespace::Macro) else { return None };
        self.defs.is_library(id).then(|| (self.defs.crate_name(self.defs.def(id).module), &*self.defs.def(id).name))
    }

    /// Whether a macro's path is known to lead into this package, for which the library does not stand.
    pub fn is_macro_of(&self, module: ModuleId, path: &ast::Path, package: &str) -> bool {
        self.resolve_whole(module, path, Namespace::Macro).is_ok_and(|res| res == Res::Unknown(unknown_crate(package)))
    }
}
