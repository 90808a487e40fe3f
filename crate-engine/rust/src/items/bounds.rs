//! Turns written bounds into predicates, and finds the trait that an associated type belongs to.

use super::signature::{is_named, supertrait_paths};
use super::{Items, TypeScope};
use crate::defs::{DefKind, Namespace, Res};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Ident, TypeKind};
use crate::types::{DefId, Head, Predicate, TraitRef, Ty};

impl TypeScope<'_> {
    fn trait_id(&self, path: &ast::Path) -> Checked<DefId> {
        match self.items.resolver.resolve_whole(self.module, path, Namespace::Type)? {
            Res::Def(id) if self.items.def(id).is_trait() => Ok(id),
            Res::Unknown(what) => Err(Problem::unsupported(path.span, &*what)),
            _ => Err(Problem::error(path.span, "expected a trait")),
        }
    }

    pub fn trait_ref(&mut self, path: &ast::Path, self_ty: &Ty) -> Checked<TraitRef> {
        let id = self.trait_id(path)?;
        let last = &path.segments[path.segments.len() - 1];
        let in_expr =
            self.infer.is_some() && self.items.declared_params(id).iter().any(|param| param.default.is_none());
        Ok(TraitRef::new(id, self.args(id, last, vec![self_ty.clone()], in_expr)?))
    }

    /// A bound on a trait that Rehearsal lacks is left out: only code that uses it is unsupported.
    pub(super) fn bounds(&mut self, subject: &Ty, paths: &[ast::Path], out: &mut Vec<Predicate>) -> Checked<()> {
        for path in paths {
            match self.trait_id(path) {
                Ok(id) if !self.items.def(id).has_attribute("auto") => {}
                Err(problem) if problem.is_error() => return Err(problem),
                _ => continue,
            }
            let bound = self.trait_ref(path, subject)?;
            out.push(Predicate::Implements(bound.clone()));
            for binding in path.segments.iter().flat_map(|segment| &segment.bindings) {
                match binding {
                    ast::Binding::Equals(name, value) => {
                        let (of, item) = self.find_type(&bound, &name.name)?.ok_or_else(|| no_such_type(name))?;
                        out.push(Predicate::Projects { of, item, value: self.ty(value)? });
                    }
                    ast::Binding::Bounded(name, paths) => self.bounds(&self.projection(&bound, name)?, paths, out)?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn impl_trait_bounds(&mut self, ty: &ast::Type) -> Checked<Vec<Predicate>> {
        let mut predicates = Vec::new();
        if let TypeKind::Impl(paths) = &ty.kind {
            let subject = self.ty(ty)?;
            self.bounds(&subject, paths, &mut predicates)?;
        }
        Ok(predicates)
    }

    pub(super) fn dyn_trait(&mut self, paths: &[ast::Path]) -> Checked<Ty> {
        let mut predicates = Vec::new();
        self.bounds(&Ty::unit(), paths, &mut predicates)?;
        let Some(principal) = predicates.first().map(Predicate::trait_ref) else {
            return Ok(Ty::unknown("`dyn` of a trait that Rehearsal lacks"));
        };
        let values = dyn_types(self.items, principal).into_iter().map(|(_, wanted)| {
            let value = predicates.iter().find_map(|predicate| match predicate {
                Predicate::Projects { item, value, .. } if *item == wanted => Some(value.clone()),
                _ => None,
            });
            value.unwrap_or_else(|| Ty::unknown("`dyn` without all of its associated types"))
        });
        Ok(Ty::new(Head::Dyn(principal.id), principal.args[1..].iter().cloned().chain(values).collect::<Vec<_>>()))
    }

    pub(super) fn projection(&self, of: &TraitRef, name: &Ident) -> Checked<Ty> {
        let (of, item) = self.find_type(of, &name.name)?.ok_or_else(|| no_such_type(name))?;
        if !self.items.declared_params(item).is_empty() {
            return Err(Problem::unsupported(name.span, "a generic associated type"));
        }
        Ok(Ty::new(Head::Projection(item), &of.args[..]))
    }

    /// `base::name`. It reads the written bounds, since the predicates that are being lowered may mention it.
    /// In `impl<T> Trait for T`, `Self::name` may be the trait's own type, and `T::name` may not.
    pub(super) fn associated_type(&mut self, base: &Ty, is_written_self: bool, name: &Ident) -> Checked<Ty> {
        let items = self.items;
        let owners = self.owner.into_iter().flat_map(|owner| [Some(owner), items.def(owner).parent]).flatten();
        let mut candidates = Vec::new();
        for owner in owners {
            let identity = &items.generics(owner).identity;
            match &items.def(owner).kind {
                DefKind::Trait(_) if identity[0] == *base => candidates.push(TraitRef::new(owner, identity.clone())),
                DefKind::Impl(_)
                    if (is_written_self && self.owner != Some(owner)) || !matches!(base.head(), Head::Param(_)) =>
                {
                    let header = items.impl_header(owner)?;
                    candidates.extend(header.of_trait.clone().filter(|_| header.self_ty == *base));
                }
                _ => {}
            }
            let predicates = items.generics_syntax(owner).map_or(&[][..], |generics| &generics.predicates);
            let on_base = predicates.iter().filter(|predicate| is_named(&predicate.subject, base.label()));
            let mut scope = TypeScope::of_item(items, owner);
            for path in on_base.flat_map(|predicate| &predicate.bounds) {
                if scope.trait_id(path).is_ok_and(|id| has_type(items, id, &name.name)) {
                    candidates.push(items.nested(path.span, || scope.trait_ref(path, base))?);
                }
            }
        }
        if let Head::Projection(item) = base.head() {
            candidates
                .extend(items.implied_bounds(item)?.iter().map(|bound| bound.trait_ref().substitute(base.args())));
        }
        let of = candidates.iter().find(|of| has_type(items, of.id, &name.name));
        self.projection(of.ok_or_else(|| no_such_type(name))?, name)
    }

    /// The trait or supertrait that declares the associated type `name`.
    fn find_type(&self, of: &TraitRef, name: &str) -> Checked<Option<(TraitRef, DefId)>> {
        let items = self.items;
        if let Some(item) = items.defs.type_member(of.id, name) {
            return Ok(Some((of.clone(), item)));
        }
        let DefKind::Trait(syntax) = &items.def(of.id).kind else { return Ok(None) };
        let mut scope = TypeScope::of_item(items.owner(of.id), of.id);
        let mut paths = supertrait_paths(syntax).flatten();
        let Some(path) = paths.find(|path| scope.trait_id(path).is_ok_and(|id| has_type(items, id, name))) else {
            return Ok(None);
        };
        items.nested(path.span, || {
            let supertrait = scope.trait_ref(path, &items.generics(of.id).identity[0])?;
            self.find_type(&supertrait.substitute(&of.args), name)
        })
    }
}

/// Whether the trait or one of its supertraits declares the associated type.
fn has_type(items: &Items, id: DefId, name: &str) -> bool {
    let mut traits = vec![id];
    let mut next = 0;
    while let Some(&id) = traits.get(next) {
        next += 1;
        if items.defs.type_member(id, name).is_some() {
            return true;
        }
        let DefKind::Trait(syntax) = &items.def(id).kind else { continue };
        let scope = TypeScope::of_item(items.owner(id), id);
        for supertrait in supertrait_paths(syntax).flatten().filter_map(|path| scope.trait_id(path).ok()) {
            if !traits.contains(&supertrait) {
                traits.push(supertrait);
            }
        }
    }
    false
}

/// The associated types that a `dyn` of this trait must name, in the order of its arguments.
fn dyn_types(items: &Items, principal: &TraitRef) -> Vec<(TraitRef, DefId)> {
    let implied = items.elaborate(vec![Predicate::Implements(principal.clone())]);
    let is_fixed = |id: DefId| implied.iter().any(|it| matches!(it, Predicate::Projects { item, .. } if *item == id));
    let traits = implied.iter().filter_map(|it| if let Predicate::Implements(of) = it { Some(of) } else { None });
    let members = traits.flat_map(|of| items.def(of.id).members.iter().map(|&member| (of.clone(), member)));
    members.filter(|&(_, member)| items.def(member).is_alias() && !is_fixed(member)).collect()
}

/// What is known of a `dyn` type: its trait first, then the values of its associated types.
pub fn dyn_bounds(items: &Items, object: &Ty, subject: &Ty) -> Vec<Predicate> {
    let Head::Dyn(id) = object.head() else { return Vec::new() };
    let (args, values) = object.args().split_at(items.generics(id).identity.len() - 1);
    let principal = TraitRef::new(id, std::iter::once(subject).chain(args).cloned().collect::<Vec<_>>());
    let types = dyn_types(items, &principal).into_iter().zip(values);
    let projections = types.map(|((of, item), value)| Predicate::Projects { of, item, value: value.clone() });
    std::iter::once(Predicate::Implements(principal)).chain(projections).collect()
}

fn no_such_type(name: &Ident) -> Box<Problem> {
    Problem::unsupported(name.span, format!("the associated type `{}`", name.name))
}
