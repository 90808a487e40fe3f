//! `#[derive(SpacetimeType)]`.

use super::arguments::{self, unknown, value_once};
use super::export;
use crate::syntax::Builder;
use crate::syntax::ast::{Export, Item};
use crate::syntax::export::TypeExport;
use quote::quote;

/// The real derive is not hygienic. Its impls have parameters of these names, so a field whose own type has such a name
/// does not compile.
const MACROS_OWN_PARAMETERS: [&str; 3] = ["A", "D", "S"];

pub(super) fn derive(builder: &mut Builder, input: &syn::DeriveInput) -> syn::Result<Vec<Item>> {
    let ident = &input.ident;
    if MACROS_OWN_PARAMETERS.iter().any(|name| ident == name) {
        let message = format!("a stored type cannot be named `{ident}`: the derive has a type parameter of that name");
        return Err(syn::Error::new(if ident == "A" { ident.span() } else { proc_macro2::Span::call_site() }, message));
    }
    let mut generics = input.generics.clone();
    for param in generics.type_params_mut() {
        param.bounds.push(syn::parse2(quote!(::spacetimedb::SpacetimeType))?);
    }
    let (params, args, predicates) = generics.split_for_impl();
    let mut code = quote!(impl #params ::spacetimedb::SpacetimeType for #ident #args #predicates {});
    if let syn::Data::Enum(data) = &input.data
        && data.variants.iter().all(|variant| matches!(variant.fields, syn::Fields::Unit))
    {
        code.extend(quote! {
            impl ::spacetimedb::FilterableValue for #ident { type Column = #ident; }
            impl ::spacetimedb::FilterableValue for &#ident { type Column = #ident; }
        });
    }
    let declared = TypeExport { ident: builder.ident(ident), name: stored_name(input)?, members: members(input)? };
    let mut items = builder.generated(code)?;
    items.push(export(builder, Export::Type(declared)));
    Ok(items)
}

fn stored_name(input: &syn::DeriveInput) -> syn::Result<String> {
    let (mut name, mut krate) = (None::<syn::LitStr>, None::<syn::Path>);
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("sats")) {
        arguments::each(attribute, &mut |key, argument| match key {
            "crate" => value_once(&mut krate, argument),
            "name" => value_once(&mut name, argument),
            _ => Err(unknown(argument, &["crate", "name"])),
        })?;
    }
    Ok(name.map_or_else(|| input.ident.to_string(), |name| name.value()))
}

fn members(input: &syn::DeriveInput) -> syn::Result<Vec<String>> {
    match &input.data {
        syn::Data::Struct(data) => data.fields.iter().map(|field| Ok(field_name(field)?.to_string())).collect(),
        syn::Data::Enum(data) => data.variants.iter().map(variant_name).collect(),
        syn::Data::Union(data) => Err(syn::Error::new(data.union_token.span, "unions not supported")),
    }
}

/// The real macros panic on a tuple struct, so rustc names the attribute.
pub(super) fn field_name(field: &syn::Field) -> syn::Result<&syn::Ident> {
    let message = "a `SpacetimeType` struct must have named fields: the macro panics on a tuple struct";
    field.ident.as_ref().ok_or_else(|| syn::Error::new(proc_macro2::Span::call_site(), message))
}

fn variant_name(variant: &syn::Variant) -> syn::Result<String> {
    if matches!(variant.fields, syn::Fields::Unit) || variant.fields.len() == 1 {
        Ok(variant.ident.to_string())
    } else {
        Err(syn::Error::new_spanned(&variant.fields, "must be a unit variant or a newtype variant"))
    }
}
