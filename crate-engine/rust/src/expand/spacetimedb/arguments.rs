//! Reading an attribute's arguments, with the real macros' messages.

use syn::meta::ParseNestedMeta;

pub(super) const DUPLICATE: &str = "duplicate attribute";

/// Visits each argument by its name. An attribute without parentheses has none.
pub(super) fn each(
    attribute: &syn::Attribute,
    visit: &mut dyn FnMut(&str, &ParseNestedMeta) -> syn::Result<()>,
) -> syn::Result<()> {
    if matches!(attribute.meta, syn::Meta::Path(_)) {
        return Ok(());
    }
    attribute.parse_nested_meta(|argument| visit(&name_of(&argument.path), &argument))
}

/// Visits the arguments in the parentheses that follow another.
pub(super) fn each_within(
    outer: &ParseNestedMeta,
    visit: &mut dyn FnMut(&str, &ParseNestedMeta) -> syn::Result<()>,
) -> syn::Result<()> {
    outer.parse_nested_meta(|argument| visit(&name_of(&argument.path), &argument))
}

/// The path's name, or nothing if it has several segments.
pub(super) fn name_of(path: &syn::Path) -> String {
    path.get_ident().map(ToString::to_string).unwrap_or_default()
}

pub(super) fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

pub(super) fn none(attribute: &syn::Attribute, complaint: &str) -> syn::Result<()> {
    match &attribute.meta {
        syn::Meta::List(list) if !list.tokens.is_empty() => Err(syn::Error::new_spanned(&list.tokens, complaint)),
        _ => Ok(()),
    }
}

pub(super) fn set_once<T>(slot: &mut Option<T>, value: T, argument: &ParseNestedMeta, twice: &str) -> syn::Result<()> {
    match slot.replace(value) {
        Some(_) => Err(argument.error(twice)),
        None => Ok(()),
    }
}

/// Reads the `= value` after an argument's name.
pub(super) fn value_once<T: syn::parse::Parse>(slot: &mut Option<T>, argument: &ParseNestedMeta) -> syn::Result<()> {
    set_once(slot, argument.value()?.parse()?, argument, DUPLICATE)
}

pub(super) fn unknown(argument: &ParseNestedMeta, known: &[&str]) -> syn::Error {
    argument.error(match known {
        [only] => format!("expected `{only}`"),
        [first, second] => format!("expected `{first}` or `{second}`"),
        _ => format!("expected one of: `{}`", known.join("`, `")),
    })
}

/// Refuses any generic parameter but a lifetime. `owners` is a plural, such as "tables".
pub(super) fn only_lifetimes(generics: &syn::Generics, owners: &str) -> syn::Result<()> {
    generics.params.iter().try_for_each(|param| {
        let kind = match param {
            syn::GenericParam::Lifetime(_) => return Ok(()),
            syn::GenericParam::Type(_) => "type",
            syn::GenericParam::Const(_) => "const",
        };
        Err(syn::Error::new_spanned(param, format!("{kind} parameters are not allowed on {owners}")))
    })
}
