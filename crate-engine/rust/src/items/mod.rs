//! What a crate declares: its names, and the types of its items.
//!
//! The library's items are read once and shared. The user's are numbered after them, and everything about an item
//! beyond its name is worked out when it is first asked for.

mod bounds;
mod clashes;
mod collect;
mod compare;
mod const_int;
mod crates;
mod display;
mod generics;
mod impls;
mod imports;
mod lang;
mod lookup;
mod members;
mod module;
mod outside;
mod resolve;
mod signature;
mod type_scope;

pub use generics::Generics;
pub use lang::Lang;
pub use module::{ModuleId, Namespace, Res, Visibility};
pub use outside::{MacroUse, Outside};
pub use signature::{ImplHeader, Signature};
pub use type_scope::TypeScope;

use super::expand::{Expander, Macro};
use super::problem::{Checked, Problem};
use super::syntax::Configs;
use super::syntax::ast::{self, Name, Span};
use super::types::{DefId, Predicate, Ty};
use module::Module;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

pub struct Items {
    /// `None` in the library itself.
    library: Option<Rc<Items>>,
    first_def: u32,
    first_module: u32,
    defs: Vec<Def>,
    modules: Vec<Module>,
    /// The first modules are these crates' roots.
    configs: Configs,
    pub outside: Outside,
    pub expander: Expander,
    pub exports: Vec<(ModuleId, Rc<ast::Export>)>,
    /// Macros that are in scope everywhere.
    global_macros: FxHashMap<Name, DefId>,
    /// The crates of `#[macro_use] extern crate`.
    macro_crates: Vec<ast::Path>,
    applied_macros: Vec<(ModuleId, ast::Path)>,
    /// The attribute macros and derives that Rehearsal cannot expand.
    unknown_macros: Vec<(ModuleId, ast::Path)>,
    /// The types that a macro unknown to Rehearsal was applied to.
    partly_known: FxHashSet<(ModuleId, Name)>,
    /// An item macro could not be expanded, so any impl may exist.
    has_unknown_items: bool,
    /// Every item is collected, so a name that is missing stays missing.
    is_sealed: bool,
    members_by_name: FxHashMap<Name, members::Namesakes>,
    impls: impls::ImplIndex,
    lang: Rc<[DefId]>,
    /// How many items are being worked out inside each other. It is bounded, because declarations can be circular.
    depth: Cell<u32>,
    /// How many globs the lookups in progress have followed.
    glob_depth: Cell<usize>,
    resolver: imports::Resolver,
}

pub struct Def {
    pub name: Name,
    pub kind: DefKind,
    pub module: ModuleId,
    /// The trait or impl of an associated item.
    pub parent: Option<DefId>,
    pub members: Vec<DefId>,
    /// The anonymous modules of the blocks in its body that declare items.
    pub scopes: Vec<ModuleId>,
    pub visibility: Visibility,
    pub span: Span,
    /// Written by a derive or an attribute macro.
    pub is_generated: bool,
    attributes: Vec<ast::Attribute>,
    memo: OnceCell<Box<Memo>>,
}

#[derive(Clone)]
pub enum DefKind {
    Fn(Rc<ast::Function>),
    Const(Rc<ast::Constant>),
    Static(Rc<ast::Constant>),
    Adt(Rc<ast::Adt>),
    Alias(Rc<ast::Alias>),
    Trait(Rc<ast::Trait>),
    Impl(Rc<ast::Impl>),
    Macro(Rc<Macro>, ast::Tokens),
}

#[derive(Default)]
struct Memo {
    generics: OnceCell<Generics>,
    predicates: OnceCell<Checked<Vec<Predicate>>>,
    /// What a trait implies of `Self`, or an associated type of its value.
    implied: OnceCell<Checked<Vec<Predicate>>>,
    signature: OnceCell<Checked<Signature>>,
    header: OnceCell<Checked<ImplHeader>>,
    ty: OnceCell<Checked<Ty>>,
    fields: OnceCell<Checked<Vec<Vec<Ty>>>>,
    discriminants: OnceCell<Checked<Vec<i128>>>,
}

const MAX_DEPTH: u32 = 64;

impl Def {
    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| &*attribute.name == name)
    }

    pub fn attribute(&self, name: &str) -> Option<&Name> {
        self.attributes.iter().find(|attribute| &*attribute.name == name)?.value.as_ref()
    }

    pub fn as_fn(&self) -> Option<&Rc<ast::Function>> {
        if let DefKind::Fn(function) = &self.kind { Some(function) } else { None }
    }

    pub fn as_adt(&self) -> Option<&Rc<ast::Adt>> {
        if let DefKind::Adt(adt) = &self.kind { Some(adt) } else { None }
    }

    pub fn is_trait(&self) -> bool {
        matches!(self.kind, DefKind::Trait(_))
    }

    pub fn is_alias(&self) -> bool {
        matches!(self.kind, DefKind::Alias(_))
    }

    /// Whether a trait's item may be left out of an impl.
    pub fn has_value(&self) -> bool {
        match &self.kind {
            DefKind::Fn(function) => function.body.is_some(),
            DefKind::Const(constant) | DefKind::Static(constant) => constant.value.is_some(),
            DefKind::Alias(alias) => alias.ty.is_some(),
            _ => false,
        }
    }
}

impl Items {
    pub fn def(&self, id: DefId) -> &Def {
        let owner = self.owner(id);
        &owner.defs[(id.0 - owner.first_def) as usize]
    }

    /// The items that `id` can see: the library's never depend on the user's.
    pub fn owner(&self, id: DefId) -> &Items {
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

    fn layers(&self) -> impl Iterator<Item = &Items> {
        std::iter::once(self).chain(self.library.as_deref())
    }

    fn memo(&self, id: DefId) -> &Memo {
        self.def(id).memo.get_or_init(Box::default)
    }

    /// Works a fact out once, in the item's own crate.
    fn remember<'s, T>(
        &'s self,
        id: DefId,
        cell: &'s OnceCell<Checked<T>>,
        work_out: impl FnOnce(&'s Items) -> Checked<T>,
    ) -> Checked<&'s T> {
        if cell.get().is_none() {
            let owner = self.owner(id);
            let result = owner.nested(self.def(id).span, || work_out(owner));
            cell.get_or_init(|| result);
        }
        cell.get().map_or_else(|| Err(circular(self.def(id).span)), |result| result.as_ref().map_err(Clone::clone))
    }

    fn nested<T>(&self, span: Span, work: impl FnOnce() -> Checked<T>) -> Checked<T> {
        let depth = self.depth.get();
        if depth == MAX_DEPTH {
            return Err(circular(span));
        }
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        result
    }
}

fn circular(span: Span) -> Box<Problem> {
    Problem::unsupported(span, format!("a declaration that is circular, or more than {MAX_DEPTH} others deep"))
}
