//! Turns the types written inside one item into [`Ty`]s.

use super::Items;
use crate::defs::{DefKind, ModuleId, Namespace, Res};
use crate::problem::{Checked, Problem};
use crate::resolve::primitive;
use crate::syntax::ast::{self, Segment, Span, TypeKind};
use crate::types::{DefId, Head, Ty};

pub struct TypeScope<'a> {
    pub(super) items: &'a Items,
    /// The item whose parameters are in scope.
    pub(super) owner: Option<DefId>,
    pub(super) module: ModuleId,
    /// Makes the variable for a `_` or for arguments that are left out. Only bodies have one.
    pub(super) infer: Option<&'a mut dyn FnMut() -> Ty>,
}

impl<'a> TypeScope<'a> {
    pub fn new(items: &'a Items, owner: Option<DefId>, module: ModuleId) -> Self {
        TypeScope { items, owner, module, infer: None }
    }

    pub fn of_item(items: &'a Items, owner: DefId) -> Self {
        TypeScope::new(items, Some(owner), items.def(owner).module)
    }

    pub fn inferring(self, infer: &'a mut dyn FnMut() -> Ty) -> Self {
        TypeScope { infer: Some(infer), ..self }
    }

    pub fn ty(&mut self, ty: &ast::Type) -> Checked<Ty> {
        Ok(match &ty.kind {
            TypeKind::Path(path) => match self.qualified_path(path, path.path.segments.len(), false) {
                Err(problem) if !problem.is_error() => Ty::unknown(problem.message),
                found => found?,
            },
            TypeKind::Ref { mutable, inner } => Ty::reference(*mutable, self.ty(inner)?),
            TypeKind::Tuple(fields) => Ty::new(Head::Tuple, self.tys(fields)?),
            TypeKind::Array(element, length) => Ty::new(Head::Array, [self.ty(element)?, self.const_arg(length)?]),
            TypeKind::Slice(element) => Ty::new(Head::Slice, [self.ty(element)?]),
            TypeKind::Fn(params, output) => Ty::fn_pointer(&self.tys(params)?, &self.ty(output)?),
            TypeKind::Impl(_) => self.impl_trait(ty),
            TypeKind::Dyn(bounds) => self.dyn_trait(bounds)?,
            TypeKind::Const(value) => self.const_arg(value)?,
            TypeKind::Never => Ty::never(),
            TypeKind::Infer => self.inferred(ty.span)?,
            TypeKind::Macro(call) => {
                let items = self.items;
                let definition =
                    items.resolver.resolve_macro(self.module, &call.path, self.owner.unwrap_or(DefId(u32::MAX)))?;
                items.nested(call.span, || self.ty(&items.resolver.expander.ty(&definition, call)?))?
            }
            TypeKind::Unsupported(what) => Ty::unknown(*what),
        })
    }

    /// One field that Rehearsal cannot read leaves the others usable.
    pub fn ty_or_unknown(&mut self, ty: &ast::Type) -> Checked<Ty> {
        self.ty(ty).or_else(|problem| if problem.is_error() { Err(problem) } else { Ok(Ty::unknown(problem.message)) })
    }

    fn tys(&mut self, tys: &[ast::Type]) -> Checked<Vec<Ty>> {
        tys.iter().map(|ty| self.ty(ty)).collect()
    }

    fn inferred(&mut self, span: Span) -> Checked<Ty> {
        let infer =
            self.infer.as_mut().ok_or_else(|| Problem::error(span, "`_` is not allowed in an item's signature"))?;
        Ok(infer())
    }

    fn impl_trait(&self, ty: &ast::Type) -> Ty {
        let position = |among: Vec<&ast::Type>| among.into_iter().position(|other| std::ptr::eq(other, ty));
        let found = self.owner.and_then(|owner| {
            let generics = self.items.generics(owner);
            match position(self.items.anonymous_params(owner)) {
                Some(index) => Some(generics.identity[generics.first_anonymous + index].clone()),
                None => {
                    let index = position(self.items.opaque_results(owner))?;
                    Some(Ty::new(Head::Opaque(owner, index as u32), &generics.identity[..]))
                }
            }
        });
        found.unwrap_or_else(|| Ty::unknown("`impl Trait` in this position"))
    }

    /// The type that the first `count` segments name. In an expression, arguments that are left out are inferred.
    pub fn qualified_path(&mut self, qualified: &ast::QualifiedPath, count: usize, in_expr: bool) -> Checked<Ty> {
        let path = &qualified.path;
        let (mut ty, used) = match qualified.qualifier.as_deref() {
            None => self.path_start(path, count, in_expr)?,
            Some(ast::Qualifier { self_ty, as_trait: None }) => (self.ty(self_ty)?, 0),
            Some(ast::Qualifier { self_ty, as_trait: Some(as_trait) }) => {
                let self_ty = self.ty(self_ty)?;
                let of = self.trait_ref(as_trait, &self_ty)?;
                let name = &path.segments.first().ok_or_else(|| Problem::unsupported(path.span, "this path"))?.ident;
                (self.projection(&of, name)?, 1)
            }
        };
        let is_written_self = path.segments.first().is_some_and(|first| &*first.ident.name == "Self");
        for segment in path.segments.iter().take(count).skip(used) {
            ty = self.associated_type(&ty, is_written_self, &segment.ident)?;
        }
        Ok(ty)
    }

    fn path_start(&mut self, path: &ast::Path, count: usize, in_expr: bool) -> Checked<(Ty, usize)> {
        if let Some(ty) = self.local_type(path)? {
            return Ok((ty, 1));
        }
        let items = self.items;
        let namespace = if count == path.segments.len() { Namespace::Type } else { Namespace::Value };
        let (res, used) = match items.resolver.resolve(self.module, path, namespace) {
            Ok(found) => found,
            // A const argument is written like a type.
            Err(problem) => match items.resolver.resolve(self.module, path, Namespace::Value) {
                Ok((Res::Def(id), used)) if matches!(items.def(id).kind, DefKind::Const(_)) => (Res::Def(id), used),
                _ => return Err(problem),
            },
        };
        let segment = &path.segments[used.clamp(1, count) - 1];
        let not_a_type = || Problem::error(path.span, format!("expected a type, found `{}`", segment.ident.name));
        let ty = match res {
            Res::Primitive(head) => Ty::simple(head),
            Res::Module(_) => match primitive(&segment.ident.name) {
                Some(Res::Primitive(head)) => Ty::simple(head),
                _ => return Err(not_a_type()),
            },
            Res::Def(id) => match &items.def(id).kind {
                DefKind::Adt(_) => Ty::new(Head::Adt(id), self.args(id, segment, Vec::new(), in_expr)?),
                DefKind::Alias(_) => items.type_of(id)?.substitute(&self.args(id, segment, Vec::new(), in_expr)?),
                DefKind::Const(_) => Ty::simple(Head::Const(self.constant_value(id, path.span)? as i64)),
                _ => return Err(not_a_type()),
            },
            Res::Variant(id, _) if used > count => Ty::new(Head::Adt(id), self.args(id, segment, Vec::new(), in_expr)?),
            Res::Variant(..) => return Err(not_a_type()),
            Res::Unknown(what) => return Err(Problem::unsupported(path.span, &*what)),
        };
        Ok((ty, used))
    }

    /// `Self` or a generic parameter, if the path starts with one.
    pub fn local_type(&self, path: &ast::Path) -> Checked<Option<Ty>> {
        let (Some(owner), Some(first), false) = (self.owner, path.segments.first(), path.global) else {
            return Ok(None);
        };
        if &*first.ident.name != "Self" {
            return Ok(self.items.param_named(owner, &first.ident.name).map(|(ty, _)| ty));
        }
        let home = self.items.def(owner).parent.unwrap_or(owner);
        let identity = &self.items.generics(home).identity;
        Ok(Some(match &self.items.def(home).kind {
            DefKind::Trait(_) => identity[0].clone(),
            DefKind::Adt(_) => Ty::new(Head::Adt(home), &identity[..]),
            // The impl's trait may mention `Self`, so its header may not be ready.
            DefKind::Impl(syntax) => match self.items.memo(home).header.get() {
                Some(Ok(header)) => header.self_ty.clone(),
                _ => self.items.nested(path.span, || TypeScope::of_item(self.items, home).ty(&syntax.self_ty))?,
            },
            _ => return Err(Problem::error(first.ident.span, "cannot find type `Self` in this scope")),
        }))
    }

    /// Completes `args`, which holds the parent's arguments or a trait's `Self`, with those written on a segment.
    pub fn args(&mut self, id: DefId, segment: &Segment, mut args: Vec<Ty>, in_expr: bool) -> Checked<Vec<Ty>> {
        let items = self.items;
        let params = items.declared_params(id);
        let wrong_count = || {
            let (name, given) = (&segment.ident.name, segment.args.len());
            let message = format!("`{name}` takes {} generic arguments but {given} were supplied", params.len());
            let is_certain = !items.defs.is_library(id) || (given == 0 && !in_expr);
            Problem::error_if(is_certain, segment.ident.span, message)
        };
        if segment.args.len() > params.len() {
            return Err(wrong_count());
        }
        for (index, param) in params.iter().enumerate() {
            let arg = match (segment.args.get(index), &param.default) {
                (Some(arg), _) => self.ty(arg)?,
                (None, _) if in_expr && segment.args.is_empty() => self.inferred(segment.ident.span)?,
                (None, Some(default)) => items
                    .nested(default.span, || TypeScope::of_item(items.owner(id), id).ty(default))?
                    .substitute(&args),
                // The library may name a parameter that the real function writes as `impl Trait`.
                (None, None) if in_expr && items.defs.is_library(id) => self.inferred(segment.ident.span)?,
                (None, None) => return Err(wrong_count()),
            };
            args.push(arg);
        }
        while args.len() < items.generics(id).identity.len() {
            args.push(self.inferred(segment.ident.span)?);
        }
        Ok(args)
    }
}
