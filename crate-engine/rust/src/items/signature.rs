//! The types in each item's declaration, in terms of its own parameters.

use super::{Items, TypeScope};
use crate::defs::DefKind;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, TypeKind};
use crate::types::{DefId, Head, Predicate, TraitRef, Ty, substitute_all};

#[derive(PartialEq)]
pub struct Signature {
    pub params: Vec<Ty>,
    pub output: Ty,
    /// The bounds of each `impl Trait` in the result.
    pub opaque_bounds: Vec<Vec<Predicate>>,
}

#[derive(PartialEq)]
pub struct ImplHeader {
    pub self_ty: Ty,
    pub of_trait: Option<TraitRef>,
}

impl Items {
    pub fn signature(&self, id: DefId) -> Checked<&Signature> {
        self.remember(id, &self.memo(id).signature, |items| {
            let function = items.def(id).as_fn().ok_or_else(|| items.wrong_kind(id, "a function"))?;
            let mut scope = TypeScope::of_item(items, id);
            let params = function.params.iter().map(|(_, ty)| scope.ty(ty)).collect::<Checked<_>>()?;
            let output = function.output.as_ref().map_or_else(|| Ok(Ty::unit()), |ty| scope.ty(ty))?;
            let opaque_bounds = items.opaque_results(id).into_iter().map(|ty| scope.impl_trait_bounds(ty));
            Ok(Signature { params, output, opaque_bounds: opaque_bounds.collect::<Checked<_>>()? })
        })
    }

    pub fn impl_header(&self, id: DefId) -> Checked<&ImplHeader> {
        self.remember(id, &self.memo(id).header, |items| {
            let DefKind::Impl(syntax) = &items.def(id).kind else { return Err(items.wrong_kind(id, "an impl")) };
            let mut scope = TypeScope::of_item(items, id);
            let self_ty = scope.ty(&syntax.self_ty)?;
            let of_trait = syntax.of_trait.as_ref().map(|path| scope.trait_ref(path, &self_ty)).transpose()?;
            Ok(ImplHeader { self_ty, of_trait })
        })
    }

    /// The type of a constant or static, or the one that an alias stands for.
    pub fn type_of(&self, id: DefId) -> Checked<&Ty> {
        self.remember(id, &self.memo(id).ty, |items| {
            let syntax = match &items.def(id).kind {
                DefKind::Const(constant) | DefKind::Static(constant) => Some(&constant.ty),
                DefKind::Alias(alias) => alias.ty.as_ref(),
                _ => None,
            };
            TypeScope::of_item(items, id).ty(syntax.ok_or_else(|| items.wrong_kind(id, "a type"))?)
        })
    }

    /// The types of each variant's fields.
    pub fn declared_fields(&self, adt: DefId) -> Checked<&Vec<Vec<Ty>>> {
        self.remember(adt, &self.memo(adt).fields, |items| {
            let mut scope = TypeScope::of_item(items, adt);
            let fields =
                |variant: &ast::Variant| variant.fields.iter().map(|field| scope.ty_or_unknown(&field.ty)).collect();
            items.defs.variants(adt).iter().map(fields).collect()
        })
    }

    pub fn discriminants(&self, adt: DefId) -> Checked<&Vec<i128>> {
        self.remember(adt, &self.memo(adt).discriminants, |items| {
            let mut scope = TypeScope::of_item(items, adt);
            let mut values: Vec<i128> = Vec::new();
            for variant in items.defs.variants(adt) {
                values.push(match &variant.discriminant {
                    Some(value) => scope.integer(value)?,
                    None => values.last().map_or(0, |last| last.wrapping_add(1)),
                });
            }
            Ok(values)
        })
    }

    /// The types of the fields of a tuple, a struct or a variant. They are not normalized.
    pub fn field_types(&self, ty: &Ty, variant: usize) -> Checked<Vec<Ty>> {
        let Head::Adt(id) = ty.head() else { return Ok(ty.args().to_vec()) };
        Ok(self.declared_fields(id)?.get(variant).map_or_else(Vec::new, |fields| substitute_all(fields, ty.args())))
    }

    /// What an item requires of its parameters, and of its parent's. A trait requires itself of `Self`.
    pub fn predicates(&self, id: DefId) -> Checked<&Vec<Predicate>> {
        self.remember(id, &self.memo(id).predicates, |items| {
            let def = items.def(id);
            let mut predicates = match def.parent {
                Some(parent) => items.predicates(parent)?.clone(),
                None => Vec::new(),
            };
            if def.is_trait() {
                predicates.push(Predicate::Implements(TraitRef::new(id, items.generics(id).identity.clone())));
            }
            let mut scope = TypeScope::of_item(items, id);
            for predicate in items.generics_syntax(id).map_or(&[][..], |generics| &generics.predicates) {
                let subject = scope.ty(&predicate.subject)?;
                scope.bounds(&subject, &predicate.bounds, &mut predicates)?;
            }
            for ty in items.anonymous_params(id) {
                predicates.extend(scope.impl_trait_bounds(ty)?);
            }
            Ok(predicates)
        })
    }

    /// A trait's supertraits, or the bounds of an associated type.
    pub fn implied_bounds(&self, id: DefId) -> Checked<&Vec<Predicate>> {
        self.remember(id, &self.memo(id).implied, |items| {
            let identity = &items.generics(id).identity;
            let mut scope = TypeScope::of_item(items, id);
            let mut implied = Vec::new();
            match &items.def(id).kind {
                DefKind::Trait(syntax) => {
                    supertrait_paths(syntax).try_for_each(|paths| scope.bounds(&identity[0], paths, &mut implied))?;
                }
                DefKind::Alias(alias) => {
                    scope.bounds(&Ty::new(Head::Projection(id), &identity[..]), &alias.bounds, &mut implied)?;
                }
                _ => {}
            }
            Ok(implied)
        })
    }

    /// The predicates with all that their supertraits imply.
    pub fn elaborate(&self, mut predicates: Vec<Predicate>) -> Vec<Predicate> {
        /// Supertraits that grow their arguments in a circle would go on for ever.
        const MAX_IMPLIED: usize = 500;
        let mut next = 0;
        while let Some(predicate) = predicates.get(next).filter(|_| next < MAX_IMPLIED).cloned() {
            next += 1;
            let Predicate::Implements(bound) = predicate else { continue };
            for implied in self.implied_bounds(bound.id).into_iter().flatten() {
                let implied = implied.substitute(&bound.args);
                if !predicates.contains(&implied) {
                    predicates.push(implied);
                }
            }
        }
        predicates
    }

    fn wrong_kind(&self, id: DefId, expected: &str) -> Box<Problem> {
        Problem::unsupported(self.def(id).span, format!("`{}` as {expected}", self.def(id).name))
    }
}

/// The bounds after the colon, then those of `where Self: ..`.
pub(super) fn supertrait_paths(syntax: &ast::Trait) -> impl Iterator<Item = &[ast::Path]> {
    let on_self = syntax.generics.predicates.iter().filter(|predicate| is_named(&predicate.subject, "Self"));
    std::iter::once(&syntax.supertraits[..]).chain(on_self.map(|predicate| &predicate.bounds[..]))
}

pub(super) fn is_named(ty: &ast::Type, name: &str) -> bool {
    matches!(&ty.kind, TypeKind::Path(ast::QualifiedPath { qualifier: None, path })
        if matches!(&path.segments[..], [only] if &*only.ident.name == name))
}
