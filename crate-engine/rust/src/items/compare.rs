//! Whether an edit changed anything that a body can depend on.

use super::{Def, DefKind, Items, TypeScope};
use crate::problem::Checked;
use crate::syntax::ast;
use crate::types::DefId;
use std::rc::Rc;

impl Def {
    /// The parser hands out the same tree for as long as an item's text is unchanged.
    pub fn is_same_text(&self, other: &Def) -> bool {
        match (&self.kind, &other.kind) {
            (DefKind::Fn(a), DefKind::Fn(b)) => Rc::ptr_eq(a, b),
            (DefKind::Const(a), DefKind::Const(b)) | (DefKind::Static(a), DefKind::Static(b)) => Rc::ptr_eq(a, b),
            (DefKind::Adt(a), DefKind::Adt(b)) => Rc::ptr_eq(a, b),
            (DefKind::Alias(a), DefKind::Alias(b)) => Rc::ptr_eq(a, b),
            (DefKind::Trait(a), DefKind::Trait(b)) => Rc::ptr_eq(a, b),
            (DefKind::Impl(a), DefKind::Impl(b)) => Rc::ptr_eq(a, b),
            (DefKind::Macro(_, a), DefKind::Macro(_, b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Items {
    pub fn declares_same_as(&self, other: &Items) -> bool {
        (self.first_def, self.defs.len(), self.has_unknown_items)
            == (other.first_def, other.defs.len(), other.has_unknown_items)
            && self.has_same_names(other)
            && self.own_defs().all(|id| self.declares_item_as(other, id))
    }

    fn declares_item_as(&self, other: &Items, id: DefId) -> bool {
        let (a, b) = (self.def(id), other.def(id));
        if (&a.name, a.module, a.parent, a.visibility) != (&b.name, b.module, b.parent, b.visibility) {
            return false;
        }
        if a.is_same_text(b) {
            return true;
        }
        let is_same_kind = match (&a.kind, &b.kind) {
            (DefKind::Fn(f), DefKind::Fn(g)) => {
                (f.has_receiver, f.is_const) == (g.has_receiver, g.is_const)
                    && agree(self.signature(id), other.signature(id))
            }
            (DefKind::Const(_), DefKind::Const(_)) | (DefKind::Static(_), DefKind::Static(_)) => {
                agree(self.type_of(id), other.type_of(id)) && self.figures_of(id) == other.figures_of(id)
            }
            (DefKind::Adt(_), DefKind::Adt(_)) => {
                self.outline(id) == other.outline(id) && agree(self.declared_fields(id), other.declared_fields(id))
            }
            (DefKind::Alias(_), DefKind::Alias(_)) => a.has_value() && agree(self.type_of(id), other.type_of(id)),
            (DefKind::Trait(_), DefKind::Trait(_)) => agree(self.implied_bounds(id), other.implied_bounds(id)),
            (DefKind::Impl(_), DefKind::Impl(_)) => agree(self.impl_header(id), other.impl_header(id)),
            _ => false,
        };
        let has_defaults = |items: &Items| items.declared_params(id).iter().any(|param| param.default.is_some());
        is_same_kind
            && !(has_defaults(self) || has_defaults(other))
            && self.generics(id).identity == other.generics(id).identity
            && agree(self.predicates(id), other.predicates(id))
    }

    /// What a type or a pattern can read of a constant: its value and its length.
    fn figures_of(&self, id: DefId) -> Option<(Option<i128>, Option<i128>)> {
        let (DefKind::Const(constant) | DefKind::Static(constant)) = &self.def(id).kind else { return None };
        let (value, mut scope) = (constant.value.as_ref()?, TypeScope::of_item(self, id));
        Some((scope.integer(value).ok(), scope.length(value).ok().flatten()))
    }

    /// The variants and fields of a struct or an enum, without their types.
    fn outline(&self, id: DefId) -> impl PartialEq + use<> {
        let module = self.def(id).module;
        let field = |field: &ast::Field| (field.name.name.clone(), self.visibility(&field.visibility, module));
        let variant =
            |it: &ast::Variant| (it.name.name.clone(), it.shape, it.fields.iter().map(field).collect::<Vec<_>>());
        let variants: Vec<_> = self.variants(id).iter().map(variant).collect();
        (self.is_enum(id), variants, self.discriminants(id).ok().cloned())
    }
}

fn agree<T: PartialEq>(a: Checked<T>, b: Checked<T>) -> bool {
    matches!((a, b), (Ok(a), Ok(b)) if a == b)
}
