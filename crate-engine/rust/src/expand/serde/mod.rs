//! `#[derive(Serialize)]` and `#[derive(Deserialize)]`, over the library's `serde::Node`.

mod deserialize;
mod model;
mod serialize;

use crate::syntax::Builder;
use crate::syntax::ast::Item;
use crate::syntax::proc_macros::DeriveMacro;
use model::Container;
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn derive(name: &str) -> Option<DeriveMacro> {
    Some(match name {
        "Serialize" => |builder, input| implement(builder, input, quote!(Serialize), serialize::method),
        "Deserialize" => |builder, input| implement(builder, input, quote!(Deserialize), deserialize::method),
        _ => return None,
    })
}

/// The bindings have derives of the same names, so this path must not need `serde` among the dependencies.
fn serde() -> TokenStream {
    quote!(::spacetimedb::rt::serde)
}

/// With an option that Rehearsal lacks the impl stays empty, and the trait's own method is unsupported.
fn implement(
    builder: &mut Builder,
    input: &syn::DeriveInput,
    name: TokenStream,
    method: fn(&Container) -> Option<TokenStream>,
) -> syn::Result<Vec<Item>> {
    let (serde, ident) = (serde(), &input.ident);
    let mut generics = input.generics.clone();
    for param in generics.type_params_mut() {
        param.bounds.push(syn::parse2(quote!(#serde::#name))?);
    }
    let (params, args, predicates) = generics.split_for_impl();
    let method = Container::read(input).as_ref().and_then(method);
    builder.generated(quote!(impl #params #serde::#name for #ident #args #predicates { #method }))
}
