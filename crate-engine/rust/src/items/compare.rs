//! Whether an edit changed anything that a body can depend on.

use super::{Items, TypeScope};
use crate::defs::DefKind;
use crate::problem::Checked;
use crate::syntax::ast;
use crate::types::DefId;

/// Whether two versions of a crate differ only inside the bodies of their functions and constants.
pub fn declare_alike(items: &Items, other: &Items) -> bool {
    let (a, b) = (&items.defs, &other.defs);
    (a.next_def(), a.has_unknown_items) == (b.next_def(), b.has_unknown_items)
        && a.has_same_names(b)
        && a.own_defs().all(|id| declare_item_alike(items, other, id))
}

fn declare_item_alike(items: &Items, other: &Items, id: DefId) -> bool {
    let (a, b) = (items.def(id), other.def(id));
    if (&a.name, a.module, a.parent, a.visibility) != (&b.name, b.module, b.parent, b.visibility) {
        return false;
    }
    if a.is_same_text(b) {
        return true;
    }
    let is_same_kind = match (&a.kind, &b.kind) {
        (DefKind::Fn(f), DefKind::Fn(g)) => {
            (f.has_receiver, f.is_const) == (g.has_receiver, g.is_const)
                && agree(items.signature(id), other.signature(id))
        }
        (DefKind::Const(_), DefKind::Const(_)) | (DefKind::Static(_), DefKind::Static(_)) => {
            agree(items.type_of(id), other.type_of(id)) && figures_of(items, id) == figures_of(other, id)
        }
        (DefKind::Adt(_), DefKind::Adt(_)) => {
            outline(items, id) == outline(other, id) && agree(items.declared_fields(id), other.declared_fields(id))
        }
        (DefKind::Alias(_), DefKind::Alias(_)) => a.has_value() && agree(items.type_of(id), other.type_of(id)),
        (DefKind::Trait(_), DefKind::Trait(_)) => agree(items.implied_bounds(id), other.implied_bounds(id)),
        (DefKind::Impl(_), DefKind::Impl(_)) => agree(items.impl_header(id), other.impl_header(id)),
        _ => false,
    };
    let has_defaults = |items: &Items| items.declared_params(id).iter().any(|param| param.default.is_some());
    is_same_kind
        && !(has_defaults(items) || has_defaults(other))
        && items.generics(id).identity == other.generics(id).identity
        && agree(items.predicates(id), other.predicates(id))
}

/// What a type or a pattern can read of a constant: its value and its length.
fn figures_of(items: &Items, id: DefId) -> Option<(Option<i128>, Option<i128>)> {
    let (DefKind::Const(constant) | DefKind::Static(constant)) = &items.def(id).kind else { return None };
    let (value, mut scope) = (constant.value.as_ref()?, TypeScope::of_item(items, id));
    Some((scope.integer(value).ok(), scope.length(value).ok().flatten()))
}

/// The variants and fields of a struct or an enum, without their types.
fn outline(items: &Items, id: DefId) -> impl PartialEq + use<> {
    let module = items.def(id).module;
    let field = |field: &ast::Field| (field.name.name.clone(), items.defs.visibility(&field.visibility, module));
    let variant = |it: &ast::Variant| (it.name.name.clone(), it.shape, it.fields.iter().map(field).collect::<Vec<_>>());
    let variants: Vec<_> = items.defs.variants(id).iter().map(variant).collect();
    (items.defs.is_enum(id), variants, items.discriminants(id).ok().cloned())
}

fn agree<T: PartialEq>(a: Checked<T>, b: Checked<T>) -> bool {
    matches!((a, b), (Ok(a), Ok(b)) if a == b)
}
