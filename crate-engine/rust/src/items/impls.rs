//! Finds the impls that might apply to a type.

use super::{DefKind, Items, Namespace, Res};
use crate::types::{DefId, Head};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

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

impl Items {
    /// The impls of a trait whose `Self` has one of these heads or is a bare parameter.
    pub fn impls_for(&self, trait_id: DefId, heads: &[Head]) -> Vec<DefId> {
        let mut found = Vec::new();
        for items in self.layers() {
            let Some(impls) = items.impls_by_trait().get(&trait_id) else { continue };
            let by_head = impls.by_head.get_or_init(|| items.group_by_head(&impls.all));
            let keys = heads.iter().copied().map(Some).chain([None]);
            found.extend(keys.filter_map(|key| by_head.get(&key)).flatten());
        }
        found
    }

    /// Whether the user's crate may implement the trait in a way that Rehearsal cannot read.
    pub fn has_unknown_impls(&self, trait_id: DefId) -> bool {
        let mut impls = self.impls_by_trait().get(&trait_id).into_iter().flat_map(|impls| &impls.all);
        self.has_unknown_items || impls.any(|&id| self.impl_header(id).is_err())
    }

    fn impls_by_trait(&self) -> &FxHashMap<DefId, TraitImpls> {
        self.impls.by_trait.get_or_init(|| {
            let mut by_trait = FxHashMap::<DefId, TraitImpls>::default();
            for id in self.own_defs() {
                let def = self.def(id);
                if let DefKind::Impl(syntax) = &def.kind
                    && let Some(path) = &syntax.of_trait
                    && let Ok(Res::Def(trait_id)) = self.resolve_whole(def.module, path, Namespace::Type)
                {
                    by_trait.entry(trait_id).or_default().all.push(id);
                }
            }
            by_trait
        })
    }

    fn group_by_head(&self, impls: &[DefId]) -> FxHashMap<Option<Head>, Vec<DefId>> {
        let mut by_head = FxHashMap::<_, Vec<DefId>>::default();
        for &id in impls {
            let Ok(header) = self.impl_header(id) else { continue };
            let head = Some(header.self_ty.head()).filter(|head| !matches!(head, Head::Param(_) | Head::Projection(_)));
            by_head.entry(head).or_default().push(id);
        }
        by_head
    }
}
