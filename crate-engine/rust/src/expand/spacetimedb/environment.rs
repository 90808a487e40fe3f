//! `#[env]` and `#[derive(EnvironmentValue)]`.

use super::arguments;
use super::export;
use crate::syntax::Builder;
use crate::syntax::ast::{Export, Item};
use crate::syntax::export::KeyExport;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, LitStr};

const LONGEST_KEY: usize = 256;
const LONGEST_VALUE: usize = 8192;
const MOST_VARIANTS: usize = 256;

pub(super) fn declaration(
    builder: &mut Builder,
    attribute: &syn::Attribute,
    item: syn::Item,
) -> syn::Result<Vec<Item>> {
    arguments::none(attribute, "env does not accept arguments")?;
    let syn::Item::Struct(definition) = &item else { return Err(Error::new_spanned(item, "expected `struct`")) };
    refuse_generics(&definition.generics, "environment declarations cannot be generic")?;
    let mut keys = Vec::new();
    let mut methods = Vec::new();
    for field in &definition.fields {
        let Some(ident) = &field.ident else {
            return Err(Error::new_spanned(&definition.fields, "environment declarations require named fields"));
        };
        let (key, ty) = (ident.unraw().to_string(), &field.ty);
        if key.len() > LONGEST_KEY || !key.is_ascii() {
            return Err(Error::new(ident.span(), "environment keys must be POSIX names of at most 256 bytes"));
        }
        keys.push(KeyExport { name: builder.ident(ident), ty: builder.ty(ty)?, values: allowed_values(field)? });
        // A key named `get` has no method, because `Environment` has one of that name.
        if key != "get" {
            methods.push(quote::quote_spanned! {ty.span()=>
                fn #ident(&self) -> #ty { ::spacetimedb::rt::environment_value(#key) }
            });
        }
    }
    let (vis, access) = (&definition.vis, format_ident!("{}Access", definition.ident));
    let generated = builder.generated(quote! {
        #vis trait #access { #(#methods)* }
        impl #access for ::spacetimedb::Environment {}
    })?;
    let span = builder.span(attribute.span());
    let mut items = builder.item(item)?;
    items.extend(generated);
    items.push(export(builder, Export::Environment { keys, span }));
    Ok(items)
}

fn allowed_values(field: &syn::Field) -> syn::Result<Option<Vec<String>>> {
    let mut values = None;
    for attribute in env_attributes(&field.attrs) {
        arguments::each(attribute, &mut |key, argument| {
            if key != "values" || values.is_some() {
                return Err(argument.error("expected one values(\"literal\", ...) constraint"));
            }
            let list;
            syn::parenthesized!(list in argument.input);
            let literals = Punctuated::<LitStr, syn::Token![,]>::parse_terminated(&list)?;
            if literals.is_empty() {
                return Err(argument.error("environment string unions must not be empty"));
            }
            values = Some(literals.iter().map(text_of).collect::<syn::Result<_>>()?);
            Ok(())
        })?;
    }
    Ok(values)
}

pub(super) fn derive_value(builder: &mut Builder, input: &syn::DeriveInput) -> syn::Result<Vec<Item>> {
    let ident = &input.ident;
    refuse_generics(&input.generics, "environment value enums cannot be generic")?;
    if let Some(misplaced) = env_attributes(&input.attrs).next() {
        return Err(Error::new_spanned(misplaced, "place `#[env(value = \"...\")]` on enum variants"));
    }
    let syn::Data::Enum(data) = &input.data else {
        return Err(Error::new(ident.span(), "EnvironmentValue requires an enum with unit variants"));
    };
    if !(1..=MOST_VARIANTS).contains(&data.variants.len()) {
        return Err(Error::new(ident.span(), "environment value enums require 1 to 256 variants"));
    }
    let mut values = Vec::new();
    for variant in &data.variants {
        let literal = variant_literal(variant)?;
        let text = text_of(&literal)?;
        if values.contains(&text) {
            return Err(Error::new(literal.span(), "environment variants must map to distinct strings"));
        }
        values.push(text);
    }
    let mut items = builder.generated(quote! {
        impl ::spacetimedb::rt::EnvironmentValue for #ident {
            fn from_environment(value: ::std::option::Option<::std::string::String>, key: &str) -> Self {
                ::spacetimedb::rt::environment_variant(value, key, &[#(#values),*])
            }
        }
    })?;
    let declared = Export::EnvironmentValue { ident: builder.ident(ident), values };
    items.push(export(builder, declared));
    Ok(items)
}

fn variant_literal(variant: &syn::Variant) -> syn::Result<LitStr> {
    if !matches!(variant.fields, syn::Fields::Unit) {
        return Err(Error::new_spanned(&variant.fields, "environment value variants cannot have payloads"));
    }
    let mut literal = None;
    for attribute in env_attributes(&variant.attrs) {
        arguments::each(attribute, &mut |key, argument| match key {
            "value" if literal.is_none() => arguments::value_once(&mut literal, argument),
            _ => Err(argument.error("expected one value = \"literal\" mapping")),
        })?;
        if literal.is_none() {
            return Err(Error::new_spanned(attribute, "expected value = \"literal\" mapping"));
        }
    }
    Ok(literal.unwrap_or_else(|| LitStr::new(&variant.ident.unraw().to_string(), variant.ident.span())))
}

fn env_attributes(attributes: &[syn::Attribute]) -> impl Iterator<Item = &syn::Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("env"))
}

fn text_of(literal: &LitStr) -> syn::Result<String> {
    let text = Some(literal.value()).filter(|text| text.len() <= LONGEST_VALUE);
    text.ok_or_else(|| Error::new(literal.span(), "environment literal exceeds 8192 UTF-8 bytes"))
}

fn refuse_generics(generics: &syn::Generics, complaint: &str) -> syn::Result<()> {
    if generics.params.is_empty() && generics.where_clause.is_none() {
        Ok(())
    } else {
        Err(Error::new_spanned(generics, complaint))
    }
}
