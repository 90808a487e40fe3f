//! The body of a derived `Serialize`.

use super::model::{Container, Field, Shape, Variant};
use super::serde;
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn method(container: &Container) -> Option<TokenStream> {
    let (serde, tagging) = (serde(), container.tagging());
    let arms = container.variants.iter().map(|variant| {
        let Variant { path, name, .. } = variant;
        let bindings = variant.fields.iter().map(|Field { member, local, .. }| quote!(#member: #local));
        let payload = payload(variant)?;
        let node = match variant.shape {
            _ if !container.is_enum => payload,
            Shape::Unit => quote!(#tagging.write(#name, ::std::option::Option::None)),
            _ => quote!(#tagging.write(#name, ::std::option::Option::Some(#payload))),
        };
        Some(quote!(#path { #(#bindings),* } => #node))
    });
    let arms = arms.collect::<Option<Vec<_>>>().filter(|arms| !arms.is_empty())?;
    Some(quote!(fn __to_node(&self) -> #serde::Node { match self { #(#arms),* } }))
}

fn payload(variant: &Variant) -> Option<TokenStream> {
    let serde = serde();
    let nodes = variant.fields.iter().map(|Field { local, .. }| quote!(#serde::Serialize::__to_node(#local)));
    Some(match variant.shape {
        Shape::Unit => quote!(#serde::Node::null()),
        Shape::Newtype if variant.fields.len() > 1 => return None,
        Shape::Newtype => quote!(#(#nodes)*),
        Shape::Tuple => quote!(#serde::Node::list([#(#nodes),*])),
        Shape::Named => {
            let entries = variant.fields.iter().filter_map(entry);
            quote!({ let __node = #serde::Node::object(); #(let __node = __node.#entries;)* __node })
        }
    })
}

fn entry(Field { local, name, options, .. }: &Field) -> Option<TokenStream> {
    Some(match options.function("skip_serializing_if") {
        _ if options.has("skip") || options.has("skip_serializing") => return None,
        _ if options.has("flatten") => quote!(with_flattened(#local)),
        Some(is_skipped) => quote!(with_unless(#is_skipped(#local), #name, #local)),
        None => quote!(with(#name, #local)),
    })
}
