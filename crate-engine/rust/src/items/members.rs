//! Finds the associated functions and constants that a name might mean.

use super::Items;
use crate::defs::{DefKind, DefMap};
use crate::syntax::ast::Name;
use crate::types::{DefId, Head, Ty};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// The functions and constants of one crate's traits and inherent impls.
pub(super) struct MemberIndex(FxHashMap<Name, Namesakes>);

/// The members that share a name. Each table adds two for each indexed column, so a large module has hundreds called `id`.
#[derive(Default)]
struct Namesakes {
    all: Vec<DefId>,
    /// For each, the head of its impl's `Self`, unless that is a bare parameter.
    heads: OnceCell<Vec<Option<Head>>>,
}

impl MemberIndex {
    pub fn new(defs: &DefMap) -> MemberIndex {
        let is_trait_impl = |id| matches!(&defs.def(id).kind, DefKind::Impl(syntax) if syntax.of_trait.is_some());
        let mut by_name = FxHashMap::<Name, Namesakes>::default();
        for id in defs.own_defs() {
            let def = defs.def(id);
            let is_value = matches!(def.kind, DefKind::Fn(_) | DefKind::Const(_) | DefKind::Static(_));
            if is_value && def.parent.is_some_and(|parent| !is_trait_impl(parent)) {
                by_name.entry(def.name.clone()).or_default().all.push(id);
            }
        }
        MemberIndex(by_name)
    }

    pub fn named(&self, name: &str) -> &[DefId] {
        self.0.get(name).map_or(&[], |namesakes| &namesakes.all)
    }

    /// Adds to `found` the members called `name` that one of `types` may have.
    pub fn find(&self, items: &Items, name: &str, types: &[Ty], found: &mut Vec<DefId>) {
        let Some(Namesakes { all, heads }) = self.0.get(name) else { return };
        let is_open = types.iter().any(|ty| matches!(ty.head(), Head::Var(_)));
        let fits = |own| types.iter().any(|ty| own == ty.head() || (own, ty.head()) == (Head::Slice, Head::Array));
        let heads = heads.get_or_init(|| all.iter().map(|&member| head_of_self(items, member)).collect());
        found.extend(all.iter().zip(heads).filter(|(_, own)| is_open || own.is_none_or(fits)).map(|(id, _)| id));
    }
}

fn head_of_self(items: &Items, member: DefId) -> Option<Head> {
    let parent = items.def(member).parent.filter(|&parent| !items.def(parent).is_trait())?;
    Some(items.impl_header(parent).ok()?.self_ty.head()).filter(|head| !matches!(head, Head::Param(_)))
}
