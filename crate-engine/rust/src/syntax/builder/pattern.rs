//! Patterns.

use super::Builder;
use super::expr::Range;
use crate::syntax::ast::*;
use syn::spanned::Spanned;

impl Builder<'_> {
    pub fn pattern(&mut self, pattern: &syn::Pat) -> syn::Result<Pattern> {
        let (kind, span) = match pattern {
            syn::Pat::Wild(it) => (PatternKind::Wild, self.span(it.underscore_token.span)),
            syn::Pat::Rest(it) => (PatternKind::Rest, self.span(it.dot2_token.spans[0])),
            syn::Pat::Ident(it) => {
                let name = self.ident(&it.ident);
                let sub = it.subpat.as_ref().map(|(_, sub)| self.pattern(sub).map(Box::new)).transpose()?;
                let span = name.span;
                (PatternKind::Ident { name, by_ref: it.by_ref.is_some(), mutable: it.mutability.is_some(), sub }, span)
            }
            syn::Pat::Lit(it) => {
                let span = self.span(it.lit.span());
                (PatternKind::Value(Box::new(Expr { kind: self.literal(&it.lit)?, span })), span)
            }
            syn::Pat::Path(it) => {
                let (path, span) = self.qualified_path(it.qself.as_ref(), &it.path)?;
                (PatternKind::Value(Box::new(Expr { kind: ExprKind::Path(path), span })), span)
            }
            syn::Pat::Range(it) => {
                let (Range { start, end, inclusive }, span) = self.range(it)?;
                (PatternKind::Range { start, end, inclusive }, span)
            }
            syn::Pat::Reference(it) => {
                let inner = Box::new(self.pattern(&it.pat)?);
                let span = self.span(it.and_token.span).to(inner.span);
                (PatternKind::Ref { mutable: it.mutability.is_some(), inner }, span)
            }
            syn::Pat::Tuple(it) => {
                (PatternKind::Tuple(self.each(&it.elems, Self::pattern)?), self.span(it.paren_token.span.join()))
            }
            syn::Pat::Slice(it) => {
                (PatternKind::Slice(self.each(&it.elems, Self::pattern)?), self.span(it.bracket_token.span.join()))
            }
            syn::Pat::TupleStruct(it) => {
                let (path, start) = self.qualified_path(it.qself.as_ref(), &it.path)?;
                let span = start.to(self.span(it.paren_token.span.close()));
                (PatternKind::TupleStruct(path, self.each(&it.elems, Self::pattern)?), span)
            }
            syn::Pat::Struct(it) => self.struct_pattern(it)?,
            syn::Pat::Or(it) => {
                let cases = self.each(&it.cases, Self::pattern)?;
                let span = cases.iter().map(|case| case.span).reduce(|all, last| all.to(last));
                (PatternKind::Or(cases), span.unwrap_or_default())
            }
            syn::Pat::Paren(it) => return self.pattern(&it.pat),
            syn::Pat::Macro(it) => {
                let call = self.macro_call(&it.mac)?;
                let span = call.span;
                (PatternKind::Macro(call), span)
            }
            other => (PatternKind::Unsupported("this kind of pattern"), self.span(other.span())),
        };
        Ok(Pattern { kind, span })
    }

    fn struct_pattern(&mut self, pattern: &syn::PatStruct) -> syn::Result<(PatternKind, Span)> {
        let (path, start) = self.qualified_path(pattern.qself.as_ref(), &pattern.path)?;
        let mut fields = Vec::new();
        for field in &pattern.fields {
            if self.config.keeps(&field.attrs)? {
                fields.push((self.member(&field.member), self.pattern(&field.pat)?));
            }
        }
        let span = start.to(self.span(pattern.brace_token.span.close()));
        Ok((PatternKind::Struct { path, fields, has_rest: pattern.rest.is_some() }, span))
    }

    /// The pattern of a `let` or of a closure's parameter.
    pub(super) fn typed_pattern(&mut self, pattern: &syn::Pat) -> syn::Result<(Pattern, Option<Type>)> {
        match pattern {
            syn::Pat::Type(typed) => Ok((self.pattern(&typed.pat)?, Some(self.ty(&typed.ty)?))),
            _ => Ok((self.pattern(pattern)?, None)),
        }
    }
}
