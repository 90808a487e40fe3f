//! Paths as values, and as the names of structs and variants.

use super::real_members::{Existence, existence_in_trait};
use super::{Checker, known};
use crate::defs::{DefKind, Namespace, Res};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Ident, QualifiedPath, Segment, Shape, Span};
use crate::tree::{ExprId, ExprKind, LocalId};
use crate::types::{DefId, Head, Predicate, TraitRef, Ty};

/// What a path that is not a local stands for.
pub(super) enum Value {
    /// A function, constant or static, with all of its generic arguments.
    Item(DefId, Vec<Ty>),
    /// A struct or a variant, with the type that it makes.
    Variant(Ty, u32),
}

impl Checker<'_> {
    pub(super) fn path(&mut self, qualified: &QualifiedPath, span: Span) -> Checked<ExprId> {
        if let (None, false, [only]) = (&qualified.qualifier, qualified.path.global, &qualified.path.segments[..]) {
            if let Some(local) = self.local_named(&only.ident) {
                return Ok(self.add(ExprKind::Local(local), self.body[local].ty.clone(), span));
            }
            if let Some((param, ast::GenericParam { const_ty: Some(ty), .. })) =
                self.items.param_named(self.owner, &only.ident.name)
            {
                let ty = self.written(ty)?;
                return Ok(self.add(ExprKind::ConstParam(param), ty, span));
            }
        }
        match self.value(qualified)? {
            Value::Item(id, args) => self.item(id, args, span),
            Value::Variant(ty, variant) => self.constructor(ty, variant, qualified),
        }
    }

    fn local_named(&self, name: &Ident) -> Option<LocalId> {
        let (mut mark, mut definition) = (name.mark, None::<Span>);
        loop {
            let is_seen = |at: Span| {
                definition.is_none_or(|it| at.chunk == it.chunk && (at.line, at.column) <= (it.line, it.column))
            };
            let found = self.scope.iter().rfind(|(it, _)| it.mark == mark && it.name == name.name && is_seen(it.span));
            if let Some((_, local)) = found {
                return Some(*local);
            }
            let (outer, defined_at) = self.items.resolver.expander.outer_mark(mark)?;
            (mark, definition) = (outer, Some(defined_at));
        }
    }

    pub(super) fn item(&mut self, id: DefId, args: Vec<Ty>, span: Span) -> Checked<ExprId> {
        self.solver.require_bounds(id, &args, span)?;
        if self.items.def(id).as_fn().is_some() {
            return Ok(self.add(ExprKind::Function, Ty::new(Head::FnItem(id), args), span));
        }
        let ty = self.solver.normalize(&self.items.type_of(id)?.substitute(&args), span);
        let is_static = matches!(self.items.def(id).kind, DefKind::Static(_));
        Ok(self.add(if is_static { ExprKind::Static(id) } else { ExprKind::Const(id, args.into()) }, ty, span))
    }

    fn constructor(&mut self, ty: Ty, variant: u32, path: &QualifiedPath) -> Checked<ExprId> {
        let (name, span) = (&last(path)?.ident, path.path.span);
        let (adt, syntax) = self.variant_syntax(&ty, variant, span)?;
        self.require_constructible(adt, &ty, span)?;
        match syntax.shape {
            Shape::Unit => Ok(self.add(ExprKind::Record { variant, fields: Vec::new(), base: None }, ty, span)),
            Shape::Tuple if syntax.fields.iter().all(|field| self.is_field_visible(adt, field, name)) => {
                Ok(self.add(ExprKind::Function, Ty::new(Head::Constructor(adt, variant), ty.args()), span))
            }
            Shape::Tuple => {
                let message = "cannot initialize a tuple struct which contains private fields";
                Err(Problem::error_if(self.items.defs.is_fully_known(adt), span, message))
            }
            Shape::Named => Err(Problem::error(span, format!("expected a value, found the struct `{}`", name.name))),
        }
    }

    pub(super) fn value(&mut self, qualified: &QualifiedPath) -> Checked<Value> {
        let (items, path, segment) = (self.items, &qualified.path, last(qualified)?);
        let count = path.segments.len();
        if let (Some(ast::Qualifier { self_ty, as_trait: Some(as_trait) }), 1) = (qualified.qualifier.as_deref(), count)
        {
            let self_ty = self.reading(|scope| scope.ty(self_ty))?;
            let of = self.reading(|scope| scope.trait_ref(as_trait, &self_ty))?;
            return self.trait_member(of.id, &of.args, segment);
        }
        match self.reading(|scope| scope.local_type(path))?.filter(|_| qualified.qualifier.is_none()) {
            Some(ty) if count == 1 => return Ok(Value::Variant(self.declared(&ty, path.span), 0)),
            None if qualified.qualifier.is_none() => {
                match items.resolver.resolve(self.module, path, Namespace::Value)? {
                    (Res::Unknown(what), _) => return Err(Problem::unsupported(path.span, &*what)),
                    (Res::Variant(adt, variant), used) if used == count => {
                        return Ok(Value::Variant(self.enum_named(adt, path)?, variant));
                    }
                    (Res::Def(id), used) if used == count => {
                        let args = self.item_args(id, segment, Vec::new())?;
                        return Ok(match items.def(id).kind {
                            DefKind::Adt(_) => Value::Variant(Ty::new(Head::Adt(id), args), 0),
                            _ => Value::Item(id, args),
                        });
                    }
                    (Res::Def(id), used) if used + 1 == count && items.def(id).is_trait() => {
                        let self_ty = self.fresh();
                        let args =
                            self.reading(|scope| scope.args(id, &path.segments[used - 1], vec![self_ty], true))?;
                        return self.trait_member(id, &args, segment);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        let ty = self.type_named(qualified, count - 1)?;
        match self.variant_of(&ty, &segment.ident) {
            Some(variant) => Ok(Value::Variant(ty, variant)),
            None => {
                let (member, args) = self.associated_item(&ty, &segment.ident)?;
                Ok(Value::Item(member, self.item_args(member, segment, args)?))
            }
        }
    }

    /// `args` are as they were read.
    fn trait_member(&mut self, trait_id: DefId, args: &[Ty], segment: &Segment) -> Checked<Value> {
        let Ident { name, span, .. } = &segment.ident;
        let member = self.items.defs.value_member(trait_id, name).ok_or_else(|| {
            let owner = &self.items.def(trait_id).name;
            let message = format!("no function or constant `{name}` in the trait `{owner}`");
            // `Trait::name` also finds the members of a supertrait.
            let implied = self.items.elaborate(vec![Predicate::Implements(TraitRef::new(trait_id, args))]);
            let is_absent =
                |bound: &Predicate| existence_in_trait(self.items, bound.trait_ref().id, name) == Existence::Absent;
            Problem::error_if(implied.iter().all(is_absent), *span, message).because_absent(name, owner)
        })?;
        let args = args.iter().map(|arg| self.declared(arg, *span)).collect();
        Ok(Value::Item(member, self.item_args(member, segment, args)?))
    }

    /// Completes the parent's arguments with those that are written on the segment or left to inference.
    pub(super) fn item_args(&mut self, id: DefId, segment: &Segment, parent_args: Vec<Ty>) -> Checked<Vec<Ty>> {
        let inherited = parent_args.len();
        let mut args = self.reading(|scope| scope.args(id, segment, parent_args, true))?;
        for arg in &mut args[inherited..] {
            known(arg, segment.ident.span)?;
            *arg = self.declared(arg, segment.ident.span);
        }
        Ok(args)
    }

    /// The arguments can stand on the enum or on the variant.
    fn enum_named(&mut self, adt: DefId, path: &ast::Path) -> Checked<Ty> {
        let mut ends = path.segments.iter().rev().take(2);
        let segment = ends.clone().find(|segment| !segment.args.is_empty()).or(ends.next());
        let args = segment.map(|segment| self.item_args(adt, segment, Vec::new())).transpose()?;
        Ok(Ty::new(Head::Adt(adt), args.unwrap_or_default()))
    }

    fn type_named(&mut self, qualified: &QualifiedPath, count: usize) -> Checked<Ty> {
        let ty = self.reading(|scope| scope.qualified_path(qualified, count, true))?;
        let ty = self.declared(&ty, qualified.path.span);
        known(&ty, qualified.path.span)?;
        self.shallow(&ty)
    }

    fn variant_of(&self, ty: &Ty, name: &Ident) -> Option<u32> {
        let Head::Adt(adt) = ty.head() else { return None };
        if let Res::Variant(_, index) = self.items.defs.variant_named(adt, &name.name)? { Some(index) } else { None }
    }

    /// The struct or variant before the braces of a literal or a pattern.
    pub(super) fn braced_variant(&mut self, qualified: &QualifiedPath) -> Checked<(Ty, u32)> {
        let (path, name) = (&qualified.path, &last(qualified)?.ident);
        let count = path.segments.len();
        let used = match self.reading(|scope| scope.local_type(path))? {
            _ if qualified.qualifier.is_some() => 0,
            Some(_) => 1,
            None => match self.items.resolver.resolve(self.module, path, Namespace::Type)? {
                (Res::Variant(adt, variant), _) => return Ok((self.enum_named(adt, path)?, variant)),
                (_, used) => used,
            },
        };
        if used < count {
            let ty = self.type_named(qualified, count - 1)?;
            match (self.variant_of(&ty, name), ty.head()) {
                (Some(variant), _) => return Ok((ty, variant)),
                (None, Head::Adt(adt)) if self.items.defs.is_enum(adt) && &*path.segments[0].ident.name != "Self" => {
                    let owner = &self.items.def(adt).name;
                    let message = format!("no variant named `{}` in `{owner}`", name.name);
                    let problem = Problem::error_if(self.items.defs.is_fully_known(adt), name.span, message);
                    return Err(problem.because_absent(&name.name, owner));
                }
                _ => {}
            }
        }
        let ty = self.type_named(qualified, count)?;
        match ty.head() {
            Head::Adt(adt) if !self.items.defs.is_enum(adt) => Ok((ty, 0)),
            _ => Err(Problem::error(
                path.span,
                format!("expected a struct or a variant, found `{}`", self.solver.show(&ty)),
            )),
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn variant_syntax(&self, ty: &Ty, variant: u32, span: Span) -> Checked<(DefId, &'a ast::Variant)> {
        match ty.head() {
            Head::Adt(adt) if let Some(syntax) = self.items.defs.variants(adt).get(variant as usize) => {
                Ok((adt, syntax))
            }
            _ => Err(Problem::error(span, format!("`{}` is not a struct", self.items.printer().show(ty)))),
        }
    }
}

fn last(qualified: &QualifiedPath) -> Checked<&Segment> {
    qualified.path.segments.last().ok_or_else(|| Problem::unsupported(qualified.path.span, "an empty path"))
}
