//! Types, paths and generics.

use super::Builder;
use crate::syntax::ast::*;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

impl Builder<'_> {
    pub fn ty(&mut self, ty: &syn::Type) -> syn::Result<Type> {
        let (kind, span) = match ty {
            syn::Type::Path(ty) => {
                let (path, span) = self.qualified_path(ty.qself.as_ref(), &ty.path)?;
                (TypeKind::Path(path), span)
            }
            syn::Type::Reference(ty) => {
                let inner = Box::new(self.ty(&ty.elem)?);
                let span = self.span(ty.and_token.span).to(inner.span);
                (TypeKind::Ref { mutable: ty.mutability.is_some(), inner }, span)
            }
            syn::Type::Tuple(ty) => {
                (TypeKind::Tuple(self.each(&ty.elems, Self::ty)?), self.span(ty.paren_token.span.join()))
            }
            syn::Type::Array(ty) => {
                let kind = TypeKind::Array(Box::new(self.ty(&ty.elem)?), Box::new(self.expr(&ty.len)?));
                (kind, self.span(ty.bracket_token.span.join()))
            }
            syn::Type::Slice(ty) => {
                (TypeKind::Slice(Box::new(self.ty(&ty.elem)?)), self.span(ty.bracket_token.span.join()))
            }
            syn::Type::FnPtr(ty) => {
                let span = self.between(ty.fn_token.span, ty.paren_token.span.close());
                let inputs = self.each(&ty.inputs, |builder, input| builder.ty(&input.ty))?;
                (TypeKind::Fn(inputs, Box::new(self.output_or_unit(&ty.output, span)?)), span)
            }
            syn::Type::ImplTrait(ty) => (TypeKind::Impl(self.bounds(&ty.bounds)?), self.span(ty.impl_token.span)),
            syn::Type::TraitObject(ty) => (TypeKind::Dyn(self.bounds(&ty.bounds)?), self.span(ty.span())),
            syn::Type::Never(ty) => (TypeKind::Never, self.span(ty.bang_token.span)),
            syn::Type::Infer(ty) => (TypeKind::Infer, self.span(ty.underscore_token.span)),
            syn::Type::Paren(ty) => return self.ty(&ty.elem),
            syn::Type::Group(ty) => return self.ty(&ty.elem),
            syn::Type::Macro(ty) => {
                let call = self.macro_call(&ty.mac)?;
                let span = call.span;
                (TypeKind::Macro(call), span)
            }
            syn::Type::Ptr(ty) => (TypeKind::Unsupported("a raw pointer"), self.span(ty.star_token.span)),
            other => (TypeKind::Unsupported("this kind of type"), self.span(other.span())),
        };
        Ok(Type { kind, span })
    }

    pub(super) fn output(&mut self, output: &syn::ReturnType) -> syn::Result<Option<Type>> {
        match output {
            syn::ReturnType::Default => Ok(None),
            syn::ReturnType::Type(_, ty) => self.ty(ty).map(Some),
        }
    }

    fn output_or_unit(&mut self, output: &syn::ReturnType, span: Span) -> syn::Result<Type> {
        Ok(self.output(output)?.unwrap_or(Type { kind: TypeKind::Tuple(Vec::new()), span }))
    }

    pub fn path(&mut self, path: &syn::Path) -> syn::Result<Path> {
        let segments = self.each(&path.segments, Self::segment)?;
        Ok(self.path_of(path.leading_colon.is_some(), segments))
    }

    pub(super) fn path_of(&self, global: bool, segments: Vec<Segment>) -> Path {
        let span = match (segments.first(), segments.last()) {
            (Some(first), Some(last)) => first.ident.span.to(last.ident.span),
            _ => Span::default(),
        };
        Path { global, segments, span }
    }

    pub(super) fn qualified_path(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> syn::Result<(QualifiedPath, Span)> {
        let mut path = self.path(path)?;
        let Some(qself) = qself else {
            let span = path.span;
            return Ok((QualifiedPath { qualifier: None, path }, span));
        };
        let rest = path.segments.split_off(qself.position.min(path.segments.len()));
        let as_trait = (qself.position > 0).then(|| self.path_of(path.global, path.segments));
        let qualifier = Some(Box::new(Qualifier { self_ty: self.ty(&qself.ty)?, as_trait }));
        let path = self.path_of(false, rest);
        let span = self.span(qself.lt_token.span).to(path.span);
        Ok((QualifiedPath { qualifier, path }, span))
    }

    fn segment(&mut self, segment: &syn::PathSegment) -> syn::Result<Segment> {
        match &segment.arguments {
            syn::PathArguments::None => self.segment_with(&segment.ident, None),
            syn::PathArguments::AngleBracketed(arguments) => self.segment_with(&segment.ident, Some(arguments)),
            syn::PathArguments::Parenthesized(arguments) => {
                let span = self.span(arguments.paren_token.span.join());
                let inputs = self.each(&arguments.inputs, |builder, input| builder.ty(&input.ty))?;
                let output = self.output_or_unit(&arguments.output, span)?;
                Ok(Segment {
                    ident: self.ident(&segment.ident),
                    args: vec![Type { kind: TypeKind::Tuple(inputs), span }],
                    bindings: vec![Binding::Equals(self.word("Output", segment.ident.span()), output)],
                })
            }
        }
    }

    pub(super) fn segment_with(
        &mut self,
        name: &syn::Ident,
        arguments: Option<&syn::AngleBracketedGenericArguments>,
    ) -> syn::Result<Segment> {
        let mut segment = Segment::from(self.ident(name));
        for argument in arguments.iter().flat_map(|arguments| &arguments.args) {
            match argument {
                syn::GenericArgument::Type(ty) => segment.args.push(self.ty(ty)?),
                syn::GenericArgument::Const(value) => segment.args.push(self.const_argument(value)?),
                syn::GenericArgument::AssocType(it) => {
                    segment.bindings.push(Binding::Equals(self.ident(&it.ident), self.ty(&it.ty)?));
                }
                syn::GenericArgument::Constraint(it) => {
                    segment.bindings.push(Binding::Bounded(self.ident(&it.ident), self.bounds(&it.bounds)?));
                }
                _ => {}
            }
        }
        Ok(segment)
    }

    fn const_argument(&mut self, value: &syn::Expr) -> syn::Result<Type> {
        let value = self.expr(value)?;
        let span = value.span;
        let kind = match value.kind {
            ExprKind::Path(path) => TypeKind::Path(path),
            _ => TypeKind::Const(Box::new(value)),
        };
        Ok(Type { kind, span })
    }

    pub(super) fn bounds(
        &mut self,
        bounds: &Punctuated<syn::TypeParamBound, syn::Token![+]>,
    ) -> syn::Result<Vec<Path>> {
        let traits = bounds.iter().filter_map(|bound| match bound {
            syn::TypeParamBound::Trait(bound) if bound.maybe.is_none() => Some(&bound.path),
            _ => None,
        });
        self.each(traits, Self::path)
    }

    pub fn generics(&mut self, generics: &syn::Generics) -> syn::Result<Generics> {
        let (mut params, mut predicates) = (Vec::new(), Vec::new());
        for param in &generics.params {
            match param {
                syn::GenericParam::Lifetime(_) => {}
                syn::GenericParam::Type(param) => {
                    let name = self.ident(&param.ident);
                    predicates.push(Predicate {
                        subject: Path::from(name.clone()).into(),
                        bounds: self.bounds(&param.bounds)?,
                    });
                    let default = param.default.as_ref().map(|(_, ty)| self.ty(ty)).transpose()?;
                    params.push(GenericParam { name, const_ty: None, default });
                }
                syn::GenericParam::Const(param) => params.push(GenericParam {
                    name: self.ident(&param.ident),
                    const_ty: Some(self.ty(&param.ty)?),
                    default: param.default.as_ref().map(|(_, value)| self.const_argument(value)).transpose()?,
                }),
            }
        }
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let syn::WherePredicate::Type(it) = predicate {
                predicates.push(Predicate { subject: self.ty(&it.bounded_ty)?, bounds: self.bounds(&it.bounds)? });
            }
        }
        predicates.retain(|predicate| !predicate.bounds.is_empty());
        Ok(Generics { params, predicates })
    }
}
