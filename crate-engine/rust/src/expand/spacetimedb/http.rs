//! `#[handler]` and `#[router]`.

use super::function::{function_of, output_of};
use super::{arguments, export};
use crate::syntax::Builder;
use crate::syntax::ast::{Export, Item};
use crate::syntax::export::HandlerExport;
use quote::{format_ident, quote};
use syn::{Error, FnArg};

/// The function is checked under another name, and its own becomes a constant that a router can be given.
pub(super) fn handler(builder: &mut Builder, attribute: &syn::Attribute, item: syn::Item) -> syn::Result<Vec<Item>> {
    arguments::none(attribute, "The `handler` attribute does not accept arguments")?;
    let mut function = function_of(item, "http handlers")?;
    let [FnArg::Typed(context), FnArg::Typed(request)] = Vec::from_iter(&function.sig.inputs)[..] else {
        return Err(Error::new_spanned(&function.sig, "HTTP handlers must take exactly two arguments"));
    };
    let Some(response) = output_of(&function) else {
        return Err(Error::new_spanned(&function.sig, "HTTP handlers must return `spacetimedb::http::Response`"));
    };
    let (vis, name) = (&function.vis, &function.sig.ident);
    let declared = HandlerExport {
        name: name.to_string(),
        function: format_ident!("__spacetimedb_http_handler_{}", name).to_string(),
        context: builder.ty(&context.ty)?,
        request: builder.ty(&request.ty)?,
        response: builder.ty(response)?,
        span: builder.span(attribute.pound_token.span).to(builder.span(name.span())),
    };
    let (handler, text) = (quote!(::spacetimedb::http::Handler), &declared.name);
    let mut items = builder.generated(quote!(#vis const #name: #handler = #handler::new(#text);))?;
    function.sig.ident = format_ident!("{}", declared.function);
    items.extend(builder.item(syn::Item::Fn(function))?);
    items.push(export(builder, Export::Handler(declared)));
    Ok(items)
}

pub(super) fn router(builder: &mut Builder, attribute: &syn::Attribute, item: syn::Item) -> syn::Result<Vec<Item>> {
    arguments::none(attribute, "The `router` attribute does not accept arguments")?;
    let function = function_of(item, "routers")?;
    if !function.sig.inputs.is_empty() {
        return Err(Error::new_spanned(&function.sig, "HTTP router functions must take no arguments"));
    }
    let span = builder.span(attribute.pound_token.span).to(builder.span(function.sig.ident.span()));
    let declared = Export::Router { function: builder.ident(&function.sig.ident), span };
    let mut items = builder.item(syn::Item::Fn(function))?;
    items.push(export(builder, declared));
    Ok(items)
}
