//! The procedural macros that Rehearsal knows. They are found by name and expanded while parsing; the resolver then
//! checks that the name was in scope.

use super::{derive, serde, spacetimedb, thread_local};
use crate::syntax::proc_macros::{AttributeMacro, DeclaringMacro, Derive, ProcMacros};

pub struct KnownMacros;

impl KnownMacros {
    /// Whether a path, such as `spacetimedb::table`, is taken for an attribute macro or a derive that Rehearsal has.
    pub fn knows(&self, path: &str) -> bool {
        syn::parse_str(path).is_ok_and(|path| self.attribute(&path).is_some() || self.derive(&path).is_some())
    }
}

impl ProcMacros for KnownMacros {
    fn attribute(&self, path: &syn::Path) -> Option<AttributeMacro> {
        spacetimedb::attribute(&name_within(path, SPACETIMEDB)?)
    }

    fn derive(&self, path: &syn::Path) -> Option<Derive> {
        let of_std = || derive::find(&name_within(path, STD)?).map(Derive::FromTree);
        let of_spacetimedb = || spacetimedb::derive(&name_within(path, SPACETIMEDB)?).map(Derive::FromSyntax);
        let of_serde = || serde::derive(&name_within(path, SERDE)?).map(Derive::FromSyntax);
        of_std().or_else(of_spacetimedb).or_else(of_serde)
    }

    fn declaring(&self, path: &syn::Path) -> Option<DeclaringMacro> {
        match name_within(path, &["std"])?.as_str() {
            "thread_local" => Some(thread_local::expand),
            _ => None,
        }
    }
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
