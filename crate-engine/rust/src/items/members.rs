//! Finds the associated functions and constants that a name might mean.

use super::Items;
use crate::types::{DefId, Head, Ty};
use std::cell::OnceCell;

/// The members of traits and inherent impls that share a name. Each table adds two for each indexed column, so a
/// large module has hundreds called `id`.
#[derive(Default)]
pub(super) struct Namesakes {
    pub all: Vec<DefId>,
    /// For each, the head of its impl's `Self`, unless that is a bare parameter.
    heads: OnceCell<Vec<Option<Head>>>,
}

impl Items {
    /// The members called `name` in every trait and inherent impl.
    pub fn members_named<'s>(&'s self, name: &'s str) -> impl Iterator<Item = DefId> + 's {
        self.layers().filter_map(move |items| items.members_by_name.get(name)).flat_map(|it| &it.all).copied()
    }

    /// The same, but for those of impls whose `Self` is plainly none of `types`.
    pub fn members_for(&self, name: &str, types: &[Ty]) -> Vec<DefId> {
        let is_open = types.iter().any(|ty| matches!(ty.head(), Head::Var(_)));
        let fits = |own| types.iter().any(|ty| own == ty.head() || (own, ty.head()) == (Head::Slice, Head::Array));
        let mut found = Vec::new();
        for Namesakes { all, heads } in self.layers().filter_map(|items| items.members_by_name.get(name)) {
            let heads = heads.get_or_init(|| all.iter().map(|&member| self.head_of_self(member)).collect());
            found.extend(all.iter().zip(heads).filter(|(_, own)| is_open || own.is_none_or(fits)).map(|(id, _)| id));
        }
        found
    }

    fn head_of_self(&self, member: DefId) -> Option<Head> {
        let parent = self.def(member).parent.filter(|&parent| !self.def(parent).is_trait())?;
        Some(self.impl_header(parent).ok()?.self_ty.head()).filter(|head| !matches!(head, Head::Param(_)))
    }
}
