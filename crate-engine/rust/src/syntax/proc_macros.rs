//! What the builder asks about procedural macros. They need syn's tree, so they run while it is converted to ours.

use super::Builder;
use super::ast::{Adt, Item, Span};
use std::rc::Rc;

/// Finds a procedural macro by the path that invokes it.
pub trait ProcMacros {
    fn attribute(&self, path: &syn::Path) -> Option<AttributeMacro>;

    fn derive(&self, path: &syn::Path) -> Option<Derive>;

    /// A macro that is called like a function and declares items, which must be known before the body around it is
    /// checked. `thread_local!` is one.
    fn declaring(&self, path: &syn::Path) -> Option<DeclaringMacro>;
}

/// It returns the item that it was applied to as well, by [`Builder::item`].
pub type AttributeMacro = fn(&mut Builder<'_>, &syn::Attribute, syn::Item) -> syn::Result<Vec<Item>>;
pub type DeriveMacro = fn(&mut Builder<'_>, &syn::DeriveInput) -> syn::Result<Vec<Item>>;
pub type TreeDerive = fn(&Rc<Adt>, Span) -> Result<Item, &'static str>;
pub type DeclaringMacro = fn(&mut Builder<'_>, &syn::Macro) -> syn::Result<Vec<Item>>;

#[derive(Clone, Copy)]
pub enum Derive {
    /// It needs no helper attributes, so the owned tree is enough.
    FromTree(TreeDerive),
    FromSyntax(DeriveMacro),
}
