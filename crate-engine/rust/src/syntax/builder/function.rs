//! Functions and constants, free or associated.

use super::Builder;
use crate::syntax::Config;
use crate::syntax::ast::*;
use crate::syntax::origins::parse_text;
use crate::syntax::proc_macros::ProcMacros;
use std::rc::Rc;

/// The build script wraps a library function's body in a string with this suffix, to be parsed when it is reached.
const DEFERRED_SUFFIX: &str = "deferred";

impl Builder<'_> {
    pub(super) fn function(&mut self, signature: &syn::Signature, body: Option<&syn::Block>) -> syn::Result<ItemKind> {
        let name = self.ident(&signature.ident);
        let mut params = Vec::with_capacity(signature.inputs.len());
        for input in &signature.inputs {
            match input {
                syn::FnArg::Receiver(receiver) => params.push(self.receiver(receiver)?),
                syn::FnArg::Typed(it) if self.config.keeps(&it.attrs)? => {
                    params.push((self.pattern(&it.pat)?, self.ty(&it.ty)?));
                }
                syn::FnArg::Typed(_) => {}
            }
        }
        let unsupported = |what| Body::from(Expr { kind: ExprKind::Unsupported(what), span: name.span });
        let (body, item_scopes) = self.with_item_scopes(|builder| match body {
            None => Ok(None),
            Some(_) if signature.asyncness.is_some() => Ok(Some(unsupported("an `async` function"))),
            Some(_) if matches!(signature.safety, syn::Safety::Unsafe(_)) => {
                Ok(Some(unsupported("an `unsafe` function")))
            }
            Some(block) => builder.body(block).map(Some),
        })?;
        let output = match signature.asyncness {
            Some(_) => Some(Type { kind: TypeKind::Unsupported("a future"), span: name.span }),
            None => self.output(&signature.output)?,
        };
        Ok(ItemKind::Fn(Rc::new(Function {
            name,
            generics: self.generics(&signature.generics)?,
            params,
            has_receiver: signature.receiver().is_some(),
            output,
            is_const: signature.constness.is_some(),
            body,
            item_scopes,
        })))
    }

    fn receiver(&mut self, receiver: &syn::Receiver) -> syn::Result<(Pattern, Type)> {
        let name = self.word("self", receiver.self_token.span);
        let span = name.span;
        let self_ty = Type::from(Path::from(self.word("Self", receiver.self_token.span)));
        let ty = match &receiver.kind {
            syn::ReceiverKind::Reference(_, _, mutable) => self_ty.borrowed(mutable.is_some()),
            syn::ReceiverKind::Typed(_, ty) => self.ty(ty)?,
            _ => self_ty,
        };
        let kind = PatternKind::Ident { name, by_ref: false, mutable: receiver.mutability.is_some(), sub: None };
        Ok((Pattern { kind, span }, ty))
    }

    fn body(&mut self, block: &syn::Block) -> syn::Result<Body> {
        if let [syn::Stmt::Expr(syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }), None)] = &block.stmts[..]
            && self.config.is_library
            && text.suffix() == DEFERRED_SUFFIX
        {
            let (text, start, macros) = (text.value(), self.span(text.span()), self.macros);
            return Ok(Body::deferred(move || deferred_body(&text, start, macros)));
        }
        Ok(Expr::from(self.block(block)?).into())
    }

    pub(super) fn constant(
        &mut self,
        name: &syn::Ident,
        ty: &syn::Type,
        value: Option<&syn::Expr>,
    ) -> syn::Result<Constant> {
        let (value, item_scopes) = self.with_item_scopes(|builder| value.map(|it| builder.expr(it)).transpose())?;
        Ok(Constant { name: self.ident(name), ty: self.ty(ty)?, value, item_scopes })
    }
}

fn deferred_body(text: &str, start: Span, macros: &'static dyn ProcMacros) -> Expr {
    thread_local!(static CONFIG: Config = Config::library());
    let parsed =
        CONFIG.with(|config| parse_text(text, start, config, macros, |builder, it| builder.block(&syn::parse2(it)?)));
    parsed.map_or_else(
        |error| Expr { kind: ExprKind::Unsupported("a library function that does not parse"), span: error.span },
        Expr::from,
    )
}
