//! `thread_local!`. A module has one thread, so each key is an ordinary static.

use crate::syntax::Builder;
use crate::syntax::ast::Item;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Ident, Token, Type, Visibility};

pub(super) fn expand(builder: &mut Builder<'_>, call: &syn::Macro) -> syn::Result<Vec<Item>> {
    let statics = call.parse_body_with(|input: ParseStream<'_>| input.parse_terminated(key, Token![;]))?;
    builder.generated(statics.into_iter().collect())
}

fn key(input: ParseStream<'_>) -> syn::Result<proc_macro2::TokenStream> {
    let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse::<Visibility>()?);
    let (keyword, name) = (input.parse::<Token![static]>()?, input.parse::<Ident>()?);
    let (_, ty) = (input.parse::<Token![:]>()?, input.parse::<Type>()?);
    let (_, value) = (input.parse::<Token![=]>()?, input.parse::<Expr>()?);
    Ok(quote! {
        #(#attributes)*
        #visibility #keyword #name: ::std::thread::LocalKey<#ty> = ::std::thread::LocalKey::new(|| -> #ty { #value });
    })
}
