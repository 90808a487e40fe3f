//! `#[reducer]`, `#[view]` and `#[procedure]`.

use super::arguments::{self, last_name, only_lifetimes, set_once, unknown, value_once};
use super::export;
use crate::syntax::Builder;
use crate::syntax::ast::{Export, Item};
use crate::syntax::export::{FunctionExport, Hook, Role, ViewKey};
use convert_case::{Case, Casing};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Ident, LitStr};

pub(super) fn reducer(builder: &mut Builder, attribute: &syn::Attribute, item: syn::Item) -> syn::Result<Vec<Item>> {
    let function = function_of(item, "reducers")?;
    let (mut name, mut lifecycle, mut outbox) = (None, None, None);
    arguments::each(attribute, &mut |key, argument| {
        let hook = match key {
            "init" => Some(Hook::Init),
            "client_connected" => Some(Hook::ClientConnected),
            "client_disconnected" => Some(Hook::ClientDisconnected),
            "update" => None,
            "name" => return value_once(&mut name, argument),
            "on_result" => return argument.input.parse::<proc_macro2::Group>().map(|table| outbox = Some(table)),
            _ => {
                let known = ["init", "client_connected", "client_disconnected", "update", "name", "on_result"];
                return Err(unknown(argument, &known));
            }
        };
        set_once(&mut lifecycle, hook, argument, "already specified a lifecycle reducer kind")
    })?;
    let mut items = Vec::new();
    if let Some(table) = outbox {
        let span = builder.span(table.span());
        items.push(export(builder, Export::Unsupported { what: "a reducer for an outbox's results", span }));
    }
    let mut finish = None;
    if let Some(output) = output_of(&function).filter(|output| !is_plain_result(output)) {
        let name = format_ident!("__finish_{}", function.sig.ident);
        let generics = &function.sig.generics;
        items.extend(builder.generated(quote! {
            fn #name #generics(result: #output) -> ::std::result::Result<(), ::std::string::String> {
                ::spacetimedb::rt::IntoReducerResult::into_result(result)
            }
        })?);
        finish = Some(builder.ident(&name));
    }
    let role = Role::Reducer { lifecycle: lifecycle.flatten(), finish };
    items.extend(declare(builder, attribute, function, None, name, role)?);
    Ok(items)
}

fn is_plain_result(output: &syn::Type) -> bool {
    output.to_token_stream().to_string().replace(' ', "") == "Result<(),String>"
}

pub(super) fn procedure(builder: &mut Builder, attribute: &syn::Attribute, item: syn::Item) -> syn::Result<Vec<Item>> {
    let mut name = None;
    arguments::each(attribute, &mut |key, argument| match key {
        "name" => value_once(&mut name, argument),
        _ => Err(unknown(argument, &["name"])),
    })?;
    declare(builder, attribute, function_of(item, "procedures")?, None, name, Role::Procedure)
}

pub(super) fn view(builder: &mut Builder, attribute: &syn::Attribute, item: syn::Item) -> syn::Result<Vec<Item>> {
    let mut function = function_of(item, "views")?;
    let (mut name, mut accessor, mut public, mut primary_key) = (None, None::<Ident>, None, None);
    arguments::each(attribute, &mut |key, argument| {
        let twice = format!("`{key}` already specified");
        match key {
            "name" => set_once(&mut name, argument.value()?.parse()?, argument, &twice),
            "public" => set_once(&mut public, (), argument, &twice),
            "accessor" => set_once(&mut accessor, argument.value()?.parse()?, argument, &twice),
            "primary_key" => set_once(&mut primary_key, view_key(builder, argument.value()?)?, argument, &twice),
            _ => Err(unknown(argument, &["name", "public", "accessor", "primary_key"])),
        }
    })?;
    let Some(accessor) = accessor else {
        let guess = function.sig.ident.to_string().to_case(Case::Snake);
        let message = format!("must specify view accessor, e.g. `#[spacetimedb::view(accessor = {guess})]");
        return Err(Error::new_spanned(attribute, message));
    };
    if public.is_none() {
        return Err(Error::new_spanned(attribute, "views must be `public`, e.g. `#[view(public)]`"));
    }
    if function.sig.inputs.is_empty() {
        let message = "Views must always have a context parameter: `&ViewContext` or `&AnonymousViewContext`";
        return Err(Error::new_spanned(&function.sig, message));
    }
    return_raw_query(&mut function)?;
    declare(builder, attribute, function, Some(accessor.unraw()), name, Role::View { primary_key })
}

fn view_key(builder: &mut Builder, value: syn::parse::ParseStream) -> syn::Result<ViewKey> {
    let is_quoted = value.peek(LitStr);
    let span = builder.span(value.span());
    let column = if is_quoted { value.parse::<LitStr>()?.value() } else { value.parse::<Ident>()?.unraw().to_string() };
    Ok(ViewKey { column, is_quoted, span })
}

/// Makes a view that is declared to return `impl Query<T>` return that query's SQL, as the real macro does.
fn return_raw_query(function: &mut syn::ItemFn) -> syn::Result<()> {
    let Some(output) = output_of(function) else {
        let message = "views must return `Vec<T>` or `Option<T>` where `T` is a `SpacetimeType`";
        return Err(Error::new_spanned(&function.sig, message));
    };
    let Some(arguments) = query_arguments(output) else { return Ok(()) };
    let (body, span) = (&function.block, output.span());
    let body = quote::quote_spanned!(span=> { ::spacetimedb::RawQuery::new(Query::into_sql(#body)) });
    function.sig.output = syn::parse2(quote::quote_spanned!(span=> -> ::spacetimedb::RawQuery #arguments))?;
    *function.block = syn::parse2(body)?;
    Ok(())
}

/// The `<T>` of `impl Query<T>`.
fn query_arguments(output: &syn::Type) -> Option<TokenStream> {
    let syn::Type::ImplTrait(opaque) = output else { return None };
    opaque.bounds.iter().find_map(|bound| match bound {
        syn::TypeParamBound::Trait(bound) if last_name(&bound.path) == "Query" => {
            Some(bound.path.segments.last()?.arguments.to_token_stream())
        }
        _ => None,
    })
}

pub(super) fn function_of(item: syn::Item, owners: &str) -> syn::Result<syn::ItemFn> {
    match item {
        syn::Item::Fn(function) => only_lifetimes(&function.sig.generics, owners).map(|()| function),
        other => Err(Error::new_spanned(other, "expected `fn`")),
    }
}

pub(super) fn output_of(function: &syn::ItemFn) -> Option<&syn::Type> {
    match &function.sig.output {
        syn::ReturnType::Type(_, output) => Some(output),
        syn::ReturnType::Default => None,
    }
}

/// The function itself, its export, and the struct of the same name by which a scheduled table refers to it.
fn declare(
    builder: &mut Builder,
    attribute: &syn::Attribute,
    function: syn::ItemFn,
    accessor: Option<Ident>,
    explicit_name: Option<LitStr>,
    role: Role,
) -> syn::Result<Vec<Item>> {
    let (vis, name) = (&function.vis, &function.sig.ident);
    let params = function.sig.inputs.iter().map(|param| match param {
        syn::FnArg::Typed(syn::PatType { pat, ty, .. }) => {
            let name = if let syn::Pat::Ident(binding) = &**pat { Some(binding.ident.to_string()) } else { None };
            Ok((name, builder.ty(ty)?))
        }
        syn::FnArg::Receiver(_) => Err(Error::new_spanned(param, "expected typed argument")),
    });
    let declared = FunctionExport {
        params: params.collect::<syn::Result<_>>()?,
        function: builder.ident(name),
        source_name: accessor.as_ref().unwrap_or(name).to_string(),
        explicit_name: explicit_name.map(|name| name.value()),
        role,
        output: output_of(&function).map(|output| builder.ty(output)).transpose()?,
        span: builder.span(attribute.pound_token.span).to(builder.span(function.block.brace_token.span.close())),
    };
    let marker = builder.generated(quote!(#vis struct #name {}))?;
    let mut items = builder.item(syn::Item::Fn(function))?;
    items.extend(marker);
    items.push(export(builder, Export::Function(declared)));
    Ok(items)
}
