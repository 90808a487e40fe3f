//! The procedural macros that Rehearsal knows. They are found by name and expanded while parsing; the resolver then
//! checks that the name was in scope.

use super::{derive, serde, spacetimedb, thread_local};
use crate::syntax::Builder;
use crate::syntax::ast::{Adt, Item, Span};
use std::rc::Rc;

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

/// The macro's own name, if the path is that alone or leads through one of `crates`.
fn name_within(path: &syn::Path, crates: &[&str]) -> Option<String> {
    let (first, last) = (path.segments.first()?, path.segments.last()?);
    let is_within = path.segments.len() == 1 || crates.iter().chain(&["crate", "super"]).any(|it| first.ident == it);
    is_within.then(|| last.ident.to_string())
}

const STD: &[&str] = &["std", "core"];
const SERDE: &[&str] = &["serde", "serde_derive"];
const SPACETIMEDB: &[&str] = &["spacetimedb", "spacetimedb_lib", "spacetimedb_sats"];

pub fn attribute(path: &syn::Path) -> Option<AttributeMacro> {
    spacetimedb::attribute(&name_within(path, SPACETIMEDB)?)
}

pub fn derive(path: &syn::Path) -> Option<Derive> {
    let of_std = || derive::find(&name_within(path, STD)?).map(Derive::FromTree);
    let of_spacetimedb = || spacetimedb::derive(&name_within(path, SPACETIMEDB)?).map(Derive::FromSyntax);
    let of_serde = || serde::derive(&name_within(path, SERDE)?).map(Derive::FromSyntax);
    of_std().or_else(of_spacetimedb).or_else(of_serde)
}

/// A macro that is called like a function and declares items, which must be known before the body around it is checked.
pub fn declaring(path: &syn::Path) -> Option<DeclaringMacro> {
    match name_within(path, &["std"])?.as_str() {
        "thread_local" => Some(thread_local::expand),
        _ => None,
    }
}

/// Whether a path, such as `spacetimedb::table`, is taken for an attribute macro or a derive that Rehearsal has.
pub fn knows(path: &str) -> bool {
    syn::parse_str(path).is_ok_and(|path| attribute(&path).is_some() || derive(&path).is_some())
}
