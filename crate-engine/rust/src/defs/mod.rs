//! What the crates declare: a table of items and a tree of modules. Nothing here follows a path or knows a type.
//!
//! The library's are read once and shared. The user's are numbered after them, so an id also tells whose it is.

mod def;
mod modules;

pub use def::{Def, DefKind};
pub use modules::{Import, LIBRARY_ROOT, Module, ModuleId, Namespace, Res, TraitsInScope, Visibility};

use super::syntax::Configs;
use super::syntax::ast::{self, Name};
use super::types::DefId;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub struct DefMap {
    /// `None` in the library itself.
    library: Option<Rc<DefMap>>,
    first_def: u32,
    first_module: u32,
    defs: Vec<Def>,
    modules: Vec<Module>,
    /// The first modules are these crates' roots.
    pub configs: Configs,
    pub exports: Vec<(ModuleId, Rc<ast::Export>)>,
    /// The types that a macro unknown to Rehearsal was applied to.
    pub partly_known: FxHashSet<(ModuleId, Name)>,
    /// An item macro could not be expanded, so any impl may exist.
    pub has_unknown_items: bool,
}

impl DefMap {
    /// A map that has an empty root module for each crate.
    pub fn new(library: Option<Rc<DefMap>>, configs: Configs) -> DefMap {
        let names = std::iter::once("crate").chain(configs[1..].iter().map(|config| &*config.name));
        DefMap {
            first_def: library.as_ref().map_or(0, |library| library.defs.len() as u32),
            first_module: library.as_ref().map_or(0, |library| library.modules.len() as u32),
            library,
            defs: Vec::new(),
            modules: names.map(|name| Module::new(name.into(), None, false)).collect(),
            configs,
            exports: Vec::new(),
            partly_known: FxHashSet::default(),
            has_unknown_items: false,
        }
    }

    pub fn next_def(&self) -> DefId {
        DefId(self.first_def + self.defs.len() as u32)
    }

    pub fn push(&mut self, def: Def) -> DefId {
        let id = self.next_def();
        self.defs.push(def);
        id
    }

    /// An item's place among [`Self::own_defs`]. It must be one of them.
    pub fn position(&self, id: DefId) -> usize {
        (id.0 - self.first_def) as usize
    }

    pub fn def_mut(&mut self, id: DefId) -> &mut Def {
        let position = self.position(id);
        &mut self.defs[position]
    }

    pub fn def(&self, id: DefId) -> &Def {
        let owner = self.owner(id);
        &owner.defs[owner.position(id)]
    }

    fn owner(&self, id: DefId) -> &DefMap {
        self.library.as_deref().filter(|_| id.0 < self.first_def).unwrap_or(self)
    }

    pub fn is_library(&self, id: DefId) -> bool {
        self.owner(id).library.is_none()
    }

    pub fn own_defs(&self) -> impl ExactSizeIterator<Item = DefId> + use<> {
        (self.first_def..self.first_def + self.defs.len() as u32).map(DefId)
    }

    pub fn variants(&self, adt: DefId) -> &[ast::Variant] {
        self.def(adt).as_adt().map_or(&[], |adt| &adt.variants)
    }

    pub fn is_enum(&self, adt: DefId) -> bool {
        self.def(adt).as_adt().is_some_and(|adt| adt.is_enum)
    }

    /// The associated function or constant of a trait or impl.
    pub fn value_member(&self, parent: DefId, name: &str) -> Option<DefId> {
        self.def(parent).members.iter().copied().find(|&id| &*self.def(id).name == name && !self.def(id).is_alias())
    }

    pub fn type_member(&self, parent: DefId, name: &str) -> Option<DefId> {
        self.def(parent).members.iter().copied().find(|&id| &*self.def(id).name == name && self.def(id).is_alias())
    }

    /// The trait that declares `member`, if a trait does.
    pub fn trait_of(&self, member: DefId) -> Option<DefId> {
        self.def(member).parent.filter(|&parent| self.def(parent).is_trait())
    }

    /// Whether Rehearsal knows every method and impl of this item, so that a missing one is the user's mistake.
    pub fn is_fully_known(&self, id: DefId) -> bool {
        let def = self.def(id);
        let is_complete = if self.is_library(id) {
            !def.has_attribute("partial") && self.is_module_complete(def.module)
        } else {
            !self.partly_known.contains(&(def.module, def.name.clone()))
        };
        is_complete && !self.has_unknown_items
    }

    pub fn variant_named(&self, adt: DefId, name: &str) -> Option<Res> {
        let index = self.variants(adt).iter().position(|variant| &*variant.name.name == name)?;
        self.is_enum(adt).then_some(Res::Variant(adt, index as u32))
    }
}
