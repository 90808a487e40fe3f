//! Finds the impls that might apply to a type.

use super::Items;
use crate::defs::{DefKind, Namespace, Res};
use crate::types::{DefId, Head};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// One crate's impls of traits.
#[derive(Default)]
pub(super) struct ImplIndex {
    by_trait: OnceCell<FxHashMap<DefId, TraitImpls>>,
}

#[derive(Default)]
struct TraitImpls {
    all: Vec<DefId>,
    /// By the head of `Self`. Impls for a bare parameter are under `None`.
    by_head: OnceCell<FxHashMap<Option<Head>, Vec<DefId>>>,
}

impl ImplIndex {
    pub fn all(&self, items: &Items, trait_id: DefId) -> &[DefId] {
        self.by_trait(items).get(&trait_id).map_or(&[], |impls| &impls.all)
    }

    /// Adds to `found` the impls whose `Self` has one of these heads or is a bare parameter.
    pub fn find(&self, items: &Items, trait_id: DefId, heads: &[Head], found: &mut Vec<DefId>) {
        let Some(impls) = self.by_trait(items).get(&trait_id) else { return };
        let by_head = impls.by_head.get_or_init(|| group_by_head(items, &impls.all));
        let keys = heads.iter().copied().map(Some).chain([None]);
        found.extend(keys.filter_map(|key| by_head.get(&key)).flatten());
    }

    fn by_trait(&self, items: &Items) -> &FxHashMap<DefId, TraitImpls> {
        self.by_trait.get_or_init(|| {
            let mut by_trait = FxHashMap::<DefId, TraitImpls>::default();
            for id in items.defs.own_defs() {
                let def = items.def(id);
                if let DefKind::Impl(syntax) = &def.kind
                    && let Some(path) = &syntax.of_trait
                    && let Ok(Res::Def(trait_id)) = items.resolver.resolve_whole(def.module, path, Namespace::Type)
                {
                    by_trait.entry(trait_id).or_default().all.push(id);
                }
            }
            by_trait
        })
    }
}

fn group_by_head(items: &Items, impls: &[DefId]) -> FxHashMap<Option<Head>, Vec<DefId>> {
    let mut by_head = FxHashMap::<_, Vec<DefId>>::default();
    for &id in impls {
        let Ok(header) = items.impl_header(id) else { continue };
        let head = Some(header.self_ty.head()).filter(|head| !matches!(head, Head::Param(_) | Head::Projection(_)));
        by_head.entry(head).or_default().push(id);
    }
    by_head
}
