//! Structs and enums.

use super::first_repeat;
use crate::items::{Items, Lang};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::Adt;
use crate::types::{DefId, Head, Ty};
use rustc_hash::FxHashSet;

pub(super) fn check(items: &Items, id: DefId, adt: &Adt) -> Checked<()> {
    if let Some(name) = first_repeat(adt.variants.iter().map(|variant| &variant.name), |name| &name.name) {
        return Err(Problem::error(name.span, format!("the name `{}` is defined multiple times", name.name)));
    }
    for variant in &adt.variants {
        if let Some(name) = first_repeat(variant.fields.iter().map(|field| &field.name), |name| &name.name) {
            return Err(Problem::error(name.span, format!("field `{}` is already declared", name.name)));
        }
    }
    let fields: Vec<_> = items.declared_fields(id)?.iter().flatten().collect();
    for (param, ty) in adt.generics.params.iter().zip(&*items.generics(id).identity) {
        let may_use = |field: &&Ty| field.any(&|part| part == ty || part.head() == Head::Unknown);
        if param.const_ty.is_none() && adt.generics.predicates.is_empty() && !fields.iter().any(may_use) {
            return Err(Problem::error(param.name.span, format!("type parameter `{}` is never used", param.name.name)));
        }
    }
    if holds_itself(items, id, fields) {
        let message = format!("recursive type `{}` has infinite size: put a `Box` in the cycle", adt.name.name);
        return Err(Problem::error(adt.name.span, message));
    }
    match first_repeat(items.discriminants(id)?, |&&value| value) {
        Some(value) => {
            Err(Problem::error(adt.name.span, format!("discriminant value `{value}` assigned more than once")))
        }
        None => Ok(()),
    }
}

/// Whether a type is among those that its fields hold in place. The search has a limit, as every type starts one.
fn holds_itself<'a>(items: &'a Items, id: DefId, mut pending: Vec<&'a Ty>) -> bool {
    const MAX_TYPES: usize = 100;
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        match ty.head() {
            Head::Adt(adt) if adt == id => return true,
            Head::Adt(adt) if items.lang.is_any(adt, &[Lang::Option, Lang::Result]) => pending.extend(ty.args()),
            Head::Adt(adt) if !items.defs.is_library(adt) && seen.len() < MAX_TYPES && seen.insert(adt) => {
                pending.extend(items.declared_fields(adt).into_iter().flatten().flatten());
            }
            Head::Tuple | Head::Array => pending.extend(ty.args()),
            _ => {}
        }
    }
    false
}
