//! An item's generic parameters.

use super::Items;
use crate::defs::DefKind;
use crate::syntax::ast::{self, TypeKind};
use crate::types::{DefId, Ty, Tys};

/// An item's parameters are its parent's, then `Self` if it is a trait, then those that it names, then one for each
/// `impl Trait` among a function's parameters.
pub struct Generics {
    /// Each parameter as a type.
    pub identity: Tys,
    /// Where those that the item names begin.
    pub first_named: usize,
    /// Where those for `impl Trait` begin.
    pub first_anonymous: usize,
}

impl Items {
    pub fn generics(&self, id: DefId) -> &Generics {
        self.memo(id).generics.get_or_init(|| {
            let def = self.def(id);
            let mut identity = def.parent.map_or_else(Vec::new, |parent| self.generics(parent).identity.to_vec());
            if def.is_trait() {
                identity.push(Ty::param(0, "Self".into()));
            }
            let first_named = identity.len();
            for param in self.declared_params(id) {
                identity.push(Ty::param(identity.len(), param.name.name.clone()));
            }
            let first_anonymous = identity.len();
            for _ in self.anonymous_params(id) {
                identity.push(Ty::param(identity.len(), "impl Trait".into()));
            }
            Generics { identity: identity.into(), first_named, first_anonymous }
        })
    }

    pub(super) fn generics_syntax(&self, id: DefId) -> Option<&ast::Generics> {
        match &self.def(id).kind {
            DefKind::Fn(function) => Some(&function.generics),
            DefKind::Adt(adt) => Some(&adt.generics),
            DefKind::Alias(alias) => Some(&alias.generics),
            DefKind::Trait(syntax) => Some(&syntax.generics),
            DefKind::Impl(syntax) => Some(&syntax.generics),
            DefKind::Const(_) | DefKind::Static(_) | DefKind::Macro(..) => None,
        }
    }

    pub(super) fn declared_params(&self, id: DefId) -> &[ast::GenericParam] {
        self.generics_syntax(id).map_or(&[], |generics| &generics.params)
    }

    /// The `impl Trait`s among a function's parameters.
    pub(super) fn anonymous_params(&self, id: DefId) -> Vec<&ast::Type> {
        let mut found = Vec::new();
        for (_, ty) in self.def(id).as_fn().map_or(&[][..], |function| &function.params) {
            find_impl_traits(ty, &mut found);
        }
        found
    }

    /// The `impl Trait`s in a function's result.
    pub(super) fn opaque_results(&self, id: DefId) -> Vec<&ast::Type> {
        let mut found = Vec::new();
        if let Some(ty) = self.def(id).as_fn().and_then(|function| function.output.as_ref()) {
            find_impl_traits(ty, &mut found);
        }
        found
    }

    /// The parameter called `name` that is in scope in `id`.
    pub fn param_named(&self, id: DefId, name: &str) -> Option<(Ty, &ast::GenericParam)> {
        let params = self.declared_params(id);
        match params.iter().position(|param| &*param.name.name == name) {
            Some(index) => {
                let generics = self.generics(id);
                Some((generics.identity[generics.first_named + index].clone(), &params[index]))
            }
            None => self.param_named(self.def(id).parent?, name),
        }
    }
}

fn find_impl_traits<'a>(ty: &'a ast::Type, found: &mut Vec<&'a ast::Type>) {
    match &ty.kind {
        TypeKind::Impl(bounds) => {
            found.push(ty);
            bounds.iter().for_each(|bound| find_in_path(bound, found));
        }
        TypeKind::Dyn(bounds) => bounds.iter().for_each(|bound| find_in_path(bound, found)),
        TypeKind::Path(path) => find_in_path(&path.path, found),
        TypeKind::Ref { inner, .. } | TypeKind::Array(inner, _) | TypeKind::Slice(inner) => {
            find_impl_traits(inner, found)
        }
        TypeKind::Tuple(fields) => fields.iter().for_each(|field| find_impl_traits(field, found)),
        _ => {}
    }
}

fn find_in_path<'a>(path: &'a ast::Path, found: &mut Vec<&'a ast::Type>) {
    for segment in &path.segments {
        segment.args.iter().for_each(|arg| find_impl_traits(arg, found));
        for binding in &segment.bindings {
            match binding {
                ast::Binding::Equals(_, ty) => find_impl_traits(ty, found),
                ast::Binding::Bounded(_, bounds) => bounds.iter().for_each(|bound| find_in_path(bound, found)),
            }
        }
    }
}
