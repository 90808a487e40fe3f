//! The tree of modules, and who can see what.
//!
//! The crates that are compiled together share one numbering. Each has a root module with no parent, so `pub(crate)` and
//! `super` stop there.

use super::DefMap;
use crate::syntax::Config;
use crate::syntax::ast::{self, Name};
use crate::types::{DefId, Head};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, OnceCell, RefCell};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Namespace; 3] = [Namespace::Type, Namespace::Value, Namespace::Macro];
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Res {
    Module(ModuleId),
    Def(DefId),
    Variant(DefId, u32),
    Primitive(Head),
    /// Something that Rehearsal lacks, and what it is.
    Unknown(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Within(ModuleId),
}

pub struct Module {
    pub name: Name,
    pub parent: Option<ModuleId>,
    /// A block that declares items. It sees the names of its parent.
    pub is_block: bool,
    /// Declared `#[partial]` in the library, or holds a macro call that could not be expanded.
    pub is_partial: bool,
    pub names: [FxHashMap<Name, (Res, Visibility)>; 3],
    pub imports: Vec<Import>,
    pub imports_by_name: FxHashMap<Name, Vec<usize>>,
    pub globs: Vec<Import>,
    /// In the order of their definition.
    pub macro_rules: Vec<DefId>,
    pub lexical_names: RefCell<FxHashMap<(Name, Namespace), Option<Res>>>,
    pub traits: OnceCell<TraitsInScope>,
}

pub struct Import {
    pub syntax: ast::Import,
    pub visibility: Visibility,
    pub targets: [OnceCell<Option<Res>>; 3],
    pub is_resolving: Cell<bool>,
}

#[derive(Default)]
pub struct TraitsInScope {
    pub known: FxHashSet<DefId>,
    /// Something is imported that Rehearsal lacks, and it may be a trait.
    pub may_have_more: bool,
    /// A glob such as `use std::ops::*` imports a module of which the library has only a part.
    pub has_partial_glob: bool,
}

impl Module {
    pub fn new(name: Name, parent: Option<ModuleId>, is_block: bool) -> Module {
        Module {
            name,
            parent,
            is_block,
            is_partial: false,
            names: Default::default(),
            imports: Vec::new(),
            imports_by_name: FxHashMap::default(),
            globs: Vec::new(),
            macro_rules: Vec::new(),
            lexical_names: RefCell::default(),
            traits: OnceCell::new(),
        }
    }
}

pub const LIBRARY_ROOT: ModuleId = ModuleId(0);

impl DefMap {
    pub fn push_module(&mut self, name: Name, parent: ModuleId, is_block: bool) -> ModuleId {
        self.modules.push(Module::new(name, Some(parent), is_block));
        ModuleId(self.first_module + self.modules.len() as u32 - 1)
    }

    pub fn module_mut(&mut self, id: ModuleId) -> &mut Module {
        &mut self.modules[(id.0 - self.first_module) as usize]
    }

    pub fn module(&self, id: ModuleId) -> &Module {
        let owner = self.module_owner(id);
        &owner.modules[(id.0 - owner.first_module) as usize]
    }

    fn module_owner(&self, id: ModuleId) -> &DefMap {
        self.library.as_deref().filter(|_| id.0 < self.first_module).unwrap_or(self)
    }

    pub fn own_modules(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (self.first_module..self.first_module + self.modules.len() as u32).map(ModuleId)
    }

    pub fn root_of(&self, unit: usize) -> ModuleId {
        ModuleId(self.first_module + unit as u32)
    }

    pub fn crate_root(&self, module: ModuleId) -> ModuleId {
        self.ancestors(module).last().unwrap_or(module)
    }

    /// The library counts as part of the module's own crate.
    pub fn unit_of(&self, module: ModuleId) -> usize {
        self.crate_root(module).0.saturating_sub(self.first_module) as usize
    }

    pub fn config_of(&self, module: ModuleId) -> &Config {
        &self.configs[self.unit_of(module)]
    }

    pub fn is_same_crate(&self, a: DefId, b: DefId) -> bool {
        self.crate_root(self.def(a).module) == self.crate_root(self.def(b).module)
    }

    pub fn is_library_module(&self, id: ModuleId) -> bool {
        self.module_owner(id).library.is_none()
    }

    /// The module, then each that encloses it.
    pub fn ancestors(&self, id: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(id), |&id| self.module(id).parent)
    }

    /// The module whose names a block sees last.
    pub fn named_module(&self, id: ModuleId) -> ModuleId {
        self.ancestors(id).find(|&id| !self.module(id).is_block).unwrap_or(id)
    }

    /// The blocks around a place, innermost first, then their module.
    pub fn lexical_scopes(&self, id: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(id), |&id| self.module(id).parent.filter(|_| self.module(id).is_block))
    }

    pub fn is_within(&self, viewer: ModuleId, visibility: Visibility) -> bool {
        match visibility {
            Visibility::Public => true,
            Visibility::Within(module) => self.ancestors(viewer).any(|id| id == module),
        }
    }

    /// A module that sees only what both of these do.
    pub fn common_viewer(&self, a: ModuleId, b: ModuleId) -> ModuleId {
        self.ancestors(a).find(|&id| self.is_within(b, Visibility::Within(id))).unwrap_or(a)
    }

    pub fn library_module(&self, path: &[&str]) -> Option<ModuleId> {
        path.iter().try_fold(LIBRARY_ROOT, |module, name| match self.module(module).names[0].get(*name) {
            Some((Res::Module(inner), _)) => Some(*inner),
            _ => None,
        })
    }

    /// The library's parts stand for several real crates and their internals, and so see all of each other.
    pub fn can_see(&self, viewer: ModuleId, visibility: Visibility) -> bool {
        self.is_within(viewer, visibility) || self.is_library_module(viewer)
    }

    pub fn visibility(&self, declared: &ast::Visibility, module: ModuleId) -> Visibility {
        let module = self.named_module(module);
        let path = match declared {
            ast::Visibility::Public => return Visibility::Public,
            ast::Visibility::Private => return Visibility::Within(module),
            ast::Visibility::Within(path) => path,
        };
        // Such a path can only name an ancestor.
        let root = self.crate_root(module);
        Visibility::Within(path.segments.iter().fold(module, |at, segment| match &*segment.ident.name {
            "self" => at,
            "super" => self.module(at).parent.map_or(at, |parent| self.named_module(parent)),
            name => self.ancestors(module).find(|&id| &*self.module(id).name == name).unwrap_or(root),
        }))
    }

    /// Whether a name that is missing from the module is missing from the real one too.
    pub fn is_module_complete(&self, id: ModuleId) -> bool {
        if !self.is_library_module(id) {
            return !self.module(id).is_partial;
        }
        self.crate_name(id) == "spacetimedb" && self.ancestors(id).all(|id| !self.module(id).is_partial)
    }

    /// `crate` for the module's own.
    pub fn crate_name(&self, id: ModuleId) -> &str {
        let top = self.ancestors(id).take_while(|&id| id != LIBRARY_ROOT).last();
        &self.module(top.unwrap_or(id)).name
    }

    /// Such as `std::vec::Vec` or `crate::views::Leader`.
    pub fn path_of(&self, id: DefId) -> String {
        let def = self.def(id);
        let modules = self.ancestors(def.module).filter(|&id| id != LIBRARY_ROOT && !self.module(id).is_block);
        let mut names: Vec<&str> = modules.map(|id| &*self.module(id).name).collect();
        names.reverse();
        names.push(&def.name);
        names.join("::")
    }

    /// Whether both crates have the same modules with the same names in them.
    pub fn has_same_names(&self, other: &DefMap) -> bool {
        fn spelling(import: &Import) -> (Vec<&Name>, Option<&Name>, Visibility) {
            let path = import.syntax.path.segments.iter().map(|segment| &segment.ident.name).collect();
            (path, import.syntax.name.as_ref().map(|name| &name.name), import.visibility)
        }
        let same_imports = |a: &[Import], b: &[Import]| a.iter().map(spelling).eq(b.iter().map(spelling));
        self.configs == other.configs
            && self.partly_known == other.partly_known
            && self.modules.len() == other.modules.len()
            && self.modules.iter().zip(&other.modules).all(|(a, b)| {
                (a.parent, a.is_partial, &a.names, &a.macro_rules) == (b.parent, b.is_partial, &b.names, &b.macro_rules)
                    && same_imports(&a.imports, &b.imports)
                    && same_imports(&a.globs, &b.globs)
            })
    }
}
