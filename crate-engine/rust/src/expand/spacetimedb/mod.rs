//! SpacetimeDB's attribute macros and derives.
//!
//! Each expands into an [`Export`], which becomes part of the schema, and into the few declarations that give user code
//! the names and types that the real macro does. Their bodies only call into the library.

mod arguments;
mod environment;
mod function;
mod http;
mod storable;
mod table;
mod table_syntax;

use crate::syntax::Builder;
use crate::syntax::ast::{Export, Item, ItemKind};
use crate::syntax::proc_macros::{AttributeMacro, DeriveMacro};
use std::rc::Rc;

pub(crate) fn attribute(name: &str) -> Option<AttributeMacro> {
    Some(match name {
        "table" => table::expand,
        "reducer" => function::reducer,
        "view" => function::view,
        "procedure" => function::procedure,
        "handler" => http::handler,
        "router" => http::router,
        "env" => environment::declaration,
        "client_visibility_filter" => filter,
        "settings" => setting,
        _ => return None,
    })
}

pub(crate) fn derive(name: &str) -> Option<DeriveMacro> {
    Some(match name {
        "SpacetimeType" => storable::derive,
        "EnvironmentValue" => environment::derive_value,
        _ => return None,
    })
}

fn export(builder: &mut Builder, export: Export) -> Item {
    builder.declare(ItemKind::Export(Rc::new(export)))
}

fn filter(builder: &mut Builder, attribute: &syn::Attribute, item: syn::Item) -> syn::Result<Vec<Item>> {
    arguments::none(attribute, "The `client_visibility_filter` attribute does not accept arguments")?;
    let name = builder.ident(constant_name(&item)?);
    let mut items = builder.item(item)?;
    items.push(export(builder, Export::Filter(name)));
    Ok(items)
}

fn setting(builder: &mut Builder, attribute: &syn::Attribute, item: syn::Item) -> syn::Result<Vec<Item>> {
    arguments::none(attribute, "The `settings` attribute does not accept arguments")?;
    let name = constant_name(&item)?;
    if name != "CASE_CONVERSION_POLICY" {
        let message = format!("unknown setting `{name}`. Known settings: CASE_CONVERSION_POLICY");
        return Err(syn::Error::new(name.span(), message));
    }
    let name = builder.ident(name);
    let mut items = builder.item(item)?;
    items.push(export(builder, Export::CasePolicy(name)));
    Ok(items)
}

fn constant_name(item: &syn::Item) -> syn::Result<&syn::Ident> {
    match item {
        syn::Item::Const(constant) => Ok(&constant.ident),
        _ => Err(syn::Error::new_spanned(item, "expected `const`")),
    }
}
