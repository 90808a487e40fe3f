//! The types in declarations: signatures, fields, bounds and the headers of impls.
//!
//! Each is worked out when it is first asked for, and kept. So a module that calls `Vec::push` pays for that one signature,
//! and not for the library's thousands of others.

mod bounds;
pub mod compare;
mod const_int;
mod generics;
mod impls;
mod lang;
mod members;
mod printer;
mod signature;
mod type_scope;

pub use bounds::dyn_bounds;
pub use generics::Generics;
pub use lang::{Lang, LangItems};
pub use printer::Printer;
pub use signature::{ImplHeader, Signature};
pub use type_scope::TypeScope;

use super::defs::{Def, DefMap};
use super::problem::{Checked, Problem};
use super::resolve::Resolver;
use super::syntax::ast::Span;
use super::types::{DefId, Head, Predicate, Ty};
use impls::ImplIndex;
use members::MemberIndex;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

const MAX_DEPTH: u32 = 64;

pub struct Items {
    /// `None` in the library itself.
    library: Option<Rc<Items>>,
    pub defs: Rc<DefMap>,
    pub resolver: Rc<Resolver>,
    pub lang: LangItems,
    /// One for each of the crate's own items.
    memos: Vec<OnceCell<Box<Memo>>>,
    impls: ImplIndex,
    members: MemberIndex,
    /// How many items are being worked out inside each other. It is bounded, because declarations can be circular.
    depth: Cell<u32>,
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

impl Items {
    /// The user's items, or without a `library`, the library's.
    ///
    /// # Errors
    /// The library lacks an item that the language refers to.
    pub fn new(library: Option<Rc<Items>>, resolver: Resolver) -> Checked<Items> {
        let lang = match &library {
            Some(library) => library.lang.clone(),
            None => LangItems::find(&resolver)?,
        };
        let defs = resolver.defs.clone();
        let (memos, members) = (defs.own_defs().map(|_| OnceCell::new()).collect(), MemberIndex::new(&defs));
        let (impls, depth) = Default::default();
        Ok(Items { library, defs, resolver: Rc::new(resolver), lang, memos, impls, members, depth })
    }

    pub fn def(&self, id: DefId) -> &Def {
        self.defs.def(id)
    }

    /// The items that `id` can see: the library's never depend on the user's.
    pub fn owner(&self, id: DefId) -> &Items {
        self.library.as_deref().filter(|_| self.defs.is_library(id)).unwrap_or(self)
    }

    pub fn printer(&self) -> Printer<'_> {
        Printer::new(&self.defs)
    }

    /// The impls of a trait whose `Self` has one of these heads or is a bare parameter.
    pub fn impls_for(&self, trait_id: DefId, heads: &[Head]) -> Vec<DefId> {
        let mut found = Vec::new();
        self.layers().for_each(|items| items.impls.find(items, trait_id, heads, &mut found));
        found
    }

    /// Whether the user's crate may implement the trait in a way that Rehearsal cannot read.
    pub fn has_unknown_impls(&self, trait_id: DefId) -> bool {
        self.defs.has_unknown_items || self.impls.all(self, trait_id).iter().any(|&id| self.impl_header(id).is_err())
    }

    /// The members called `name` in every trait and inherent impl.
    pub fn members_named<'s>(&'s self, name: &'s str) -> impl Iterator<Item = DefId> + 's {
        self.layers().flat_map(move |items| items.members.named(name)).copied()
    }

    /// The same, but for those of impls whose `Self` is plainly none of `types`.
    pub fn members_for(&self, name: &str, types: &[Ty]) -> Vec<DefId> {
        let mut found = Vec::new();
        self.layers().for_each(|items| items.members.find(items, name, types, &mut found));
        found
    }

    fn layers(&self) -> impl Iterator<Item = &Items> {
        std::iter::once(self).chain(self.library.as_deref())
    }

    fn memo(&self, id: DefId) -> &Memo {
        let owner = self.owner(id);
        owner.memos[owner.defs.position(id)].get_or_init(Box::default)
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
