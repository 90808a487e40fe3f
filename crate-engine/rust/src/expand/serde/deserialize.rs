//! The body of a derived `Deserialize`.

use super::model::{Container, Field, Options, Shape, Variant};
use super::serde;
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn method(container: &Container) -> Option<TokenStream> {
    let serde = serde();
    let body = if container.is_enum { any_variant(container)? } else { value(container, container.variants.first()?)? };
    Some(quote!(fn __from_node(__node: &#serde::Node) -> ::std::result::Result<Self, #serde::Error> { #body }))
}

fn any_variant(container: &Container) -> Option<TokenStream> {
    let (serde, tagging, name) = (serde(), container.tagging(), &container.name);
    let names = container.variants.iter().map(|variant| spellings(&variant.name, &variant.options));
    let other = match container.variants.iter().position(|variant| variant.options.has("other")) {
        Some(at) => quote!(Some(#at)),
        None => quote!(None),
    };
    let arms = container.variants.iter().enumerate().map(|(at, variant)| {
        let (path, value) = (&variant.path, value(container, variant)?);
        Some(match variant.shape {
            Shape::Unit => quote!(#at => #serde::tagging::no_payload(__payload).map(|()| #path)),
            _ => quote!(#at => { let __node = #serde::tagging::payload(__payload)?; #value }),
        })
    });
    let arms = arms.collect::<Option<Vec<_>>>()?;
    Some(quote! {
        #tagging.read::<Self>(__node, #name, &[#(#names),*], ::std::option::Option::#other, |__at, __payload| {
            match __at { #(#arms,)* _ => ::std::result::Result::Err(#serde::Error::unworded()) }
        })
    })
}

fn spellings(name: &str, options: &Options) -> TokenStream {
    let aliases = options.texts("alias");
    quote!([#name #(, #aliases)*].as_slice())
}

/// Reads a struct or a variant from `__node`.
fn value(container: &Container, variant: &Variant) -> Option<TokenStream> {
    let (serde, path, count) = (serde(), &variant.path, variant.fields.len());
    let read = quote!(#serde::Deserialize::__from_node);
    let expected = match (container.is_enum, variant.shape) {
        (true, Shape::Named) => format!("struct variant {}::{}", container.name, variant.ident),
        (true, _) => format!("tuple variant {}::{}", container.name, variant.ident),
        (false, Shape::Named) => format!("struct {}", container.name),
        (false, Shape::Unit) => format!("unit struct {}", container.name),
        (false, _) => format!("tuple struct {}", container.name),
    };
    let members = variant.fields.iter().map(|field| &field.member);
    let built = match variant.shape {
        Shape::Unit => quote!({ __node.as_unit(#expected)?; #path }),
        Shape::Newtype if count > 1 => return None,
        Shape::Newtype => quote!(#path { #(#members: #read(__node)?)* }),
        Shape::Tuple => {
            let positions = 0..count;
            quote!({
                let __items = __node.exactly(#count, #expected)?;
                #path { #(#members: #read(&__items[#positions])?),* }
            })
        }
        Shape::Named if variant.fields.iter().any(|field| field.options.has("flatten")) => return None,
        Shape::Named => named(container, variant, &expected),
    };
    Some(quote!(::std::result::Result::Ok(#built)))
}

/// Reads the fields in the order of the text, which decides the first error.
fn named(container: &Container, variant: &Variant, expected: &str) -> TokenStream {
    let (serde, path, option) = (serde(), &variant.path, quote!(::std::option::Option));
    let is_read = |field: &&Field| !(field.options.has("skip") || field.options.has("skip_deserializing"));
    let read = variant.fields.iter().filter(is_read);
    let names = read.clone().map(|field| spellings(&field.name, &field.options));
    let arms = read.enumerate().map(
        |(at, Field { local, .. })| quote!(#at => #local = #option::Some(#serde::Deserialize::__from_node(__value)?)),
    );
    let values = variant.fields.iter().map(|field| {
        let Field { member, local, name, options } = field;
        let fallback = match (options.function("default"), container.options.function("default")) {
            (Some(default), _) => quote!(#default()),
            _ if options.has("default") => quote!(::std::default::Default::default()),
            (_, Some(default)) => quote!(#default().#member),
            _ if container.options.has("default") => quote!(<Self as ::std::default::Default>::default().#member),
            _ if is_read(&field) => quote!(__node.absent(#name)?),
            _ => quote!(::std::default::Default::default()),
        };
        quote!(#member: match #local { #option::Some(__value) => __value, #option::None => #fallback })
    });
    let locals = variant.fields.iter().map(|field| &field.local);
    let is_strict = container.options.has("deny_unknown_fields");
    quote!({
        #(let mut #locals = #option::None;)*
        for __field in __node.fields(&[#(#names),*], #is_strict, #expected) {
            let (__at, __value) = __field?;
            match __at { #(#arms,)* _ => {} }
        }
        #path { #(#values),* }
    })
}
