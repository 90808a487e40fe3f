//! Attributes on items: conditions, attribute macros and derives.

use super::Builder;
use crate::syntax::ast::*;
use crate::syntax::proc_macros::Derive;
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::borrow::Cow;
use syn::punctuated::Punctuated;

/// The compiler's own attributes that change nothing for Rehearsal, and the tools whose attributes it allows.
const IGNORED: &str = "allow automatically_derived clippy cold collapse_debuginfo deny deprecated diagnostic expect \
    debugger_visualizer export_name forbid global_allocator ignore inline link link_name link_section must_use \
    no_implicit_prelude no_link no_mangle rust_analyzer rustfmt should_panic target_feature unsafe used warn";
/// The compiler's own attributes that the tree keeps. The library's are all kept.
const KEPT: &str = "macro_export macro_use non_exhaustive path repr track_caller";

fn is_among(names: &str, attribute: &syn::Attribute) -> bool {
    attribute.path().segments.first().is_some_and(|first| names.split(' ').any(|name| first.ident == name))
}

impl Builder<'_> {
    /// What an item stands for once its conditions, attribute macros and derives are applied.
    pub fn item(&mut self, mut item: syn::Item) -> syn::Result<Vec<Item>> {
        let is_module = matches!(item, syn::Item::Mod(_));
        let Some(attributes) = attributes_of(&mut item) else { return self.plain_item(item, &[]) };
        if !self.configure(attributes, is_module)? {
            return Ok(Vec::new());
        }
        let hook = attributes
            .iter()
            .enumerate()
            .find_map(|(at, it)| Some((at, self.macros.attribute(&self.own_path(it.path()))?)));
        if let Some((at, expand)) = hook {
            let attribute = attributes.remove(at);
            self.config.strip(&mut item)?;
            let applied = self.applied(attribute.path(), name_of(&item), false, true)?;
            let site = self.between(attribute.pound_token.span, attribute.bracket_token.span.close());
            let mut items = self.at_site(site, |builder| expand(builder, &attribute, item))?;
            items.push(applied);
            return Ok(items);
        }
        let attributes = std::mem::take(attributes);
        self.config.strip(&mut item)?;
        let derives = derived_paths(&attributes)?;
        let name = name_of(&item).cloned();
        let input =
            derives.iter().any(|path| matches!(self.macros.derive(&self.own_path(path)), Some(Derive::FromSyntax(_))));
        let input = input.then(|| derive_input(&item, &attributes)).flatten();
        let mut items = self.plain_item(item, &attributes)?;
        for path in &derives {
            self.derive(path, name.as_ref(), input.as_ref(), &mut items)?;
        }
        for attribute in &attributes {
            // Beside a derive, an attribute with a plain name is taken for one of its helpers.
            let is_helper = !derives.is_empty() && attribute.path().segments.len() == 1;
            if !(is_helper || self.is_built_in(attribute)) {
                items.push(self.applied(attribute.path(), name.as_ref(), false, false)?);
            }
        }
        Ok(items)
    }

    /// A macro's path, without any new name that an import has given to it or to its crate.
    pub fn own_path<'p>(&self, written: &'p syn::Path) -> Cow<'p, syn::Path> {
        let renamed = &self.config.renamed_macros;
        let text = || written.segments.iter().map(|it| it.ident.to_string()).collect::<Vec<_>>().join("::");
        let own = if renamed.is_empty() { None } else { renamed.get(&text()) };
        own.and_then(|own| syn::parse_str(own).ok()).map_or(Cow::Borrowed(written), Cow::Owned)
    }

    /// The items that a macro wrote.
    pub fn generated(&mut self, tokens: TokenStream) -> syn::Result<Vec<Item>> {
        let mut items = self.file(syn::parse2(tokens)?)?.unwrap_or_default();
        items.iter_mut().for_each(|item| item.attributes.push(Attribute::flag("generated")));
        Ok(items)
    }

    /// A private item at the macro that is being expanded.
    pub fn declare(&self, kind: ItemKind) -> Item {
        Item::generated(kind, self.site.unwrap_or_default())
    }

    /// The items of a macro, such as `thread_local!`, that is expanded while parsing.
    pub(super) fn declaring_macro(&mut self, call: &syn::Macro) -> syn::Result<Option<Vec<Item>>> {
        let Some(expand) = self.macros.declaring(&call.path) else { return Ok(None) };
        let site = self.path(&call.path)?.span;
        self.at_site(site, |builder| expand(builder, call)).map(Some)
    }

    /// After an error the site stays, to be where the error is reported.
    fn at_site<T>(&mut self, site: Span, expand: impl FnOnce(&mut Self) -> syn::Result<T>) -> syn::Result<T> {
        let outer = self.site.replace(site);
        let expanded = expand(self)?;
        self.site = outer;
        Ok(expanded)
    }

    /// Applies the conditions among these attributes, and notes one on a feature that hides part of the schema.
    pub(super) fn configure(&mut self, attributes: &mut Vec<syn::Attribute>, is_module: bool) -> syn::Result<bool> {
        let on_feature = attributes.iter().find(|attribute| match &attribute.meta {
            syn::Meta::List(list) => is_among("cfg cfg_attr", attribute) && list.tokens.to_string().contains("feature"),
            _ => false,
        });
        let on_feature = on_feature.map(|attribute| self.span(attribute.bracket_token.span.join()));
        let mut withheld = Vec::new();
        let is_kept = self.config.apply(attributes, &mut withheld)?;
        let declares = |meta: &syn::Meta| self.macros.attribute(&self.own_path(meta.path())).is_some();
        let is_hiding = match is_kept {
            true => withheld.iter().any(declares),
            false => is_module || attributes.iter().any(|attribute| declares(&attribute.meta)),
        };
        self.hidden_by_features.extend(on_feature.filter(|_| is_hiding));
        Ok(is_kept)
    }

    fn derive(
        &mut self,
        path: &syn::Path,
        name: Option<&syn::Ident>,
        input: Option<&syn::DeriveInput>,
        items: &mut Vec<Item>,
    ) -> syn::Result<()> {
        let hook = self.macros.derive(&self.own_path(path));
        let applied = self.applied(path, name, true, hook.is_some())?;
        match (hook, items.first().map(|item| &item.kind), input) {
            (Some(Derive::FromTree(expand)), Some(ItemKind::Adt(adt)), _) => {
                let derived = expand(adt, applied.span).map_err(|message| syn::Error::new_spanned(path, message))?;
                items.push(derived);
            }
            (Some(Derive::FromSyntax(expand)), _, Some(input)) => {
                items.extend(self.at_site(applied.span, |builder| expand(builder, input))?);
            }
            (_, Some(ItemKind::Adt(_) | ItemKind::Unsupported { .. }), _) => {}
            _ => {
                return Err(syn::Error::new_spanned(path, "`derive` may only be applied to structs, enums and unions"));
            }
        }
        items.push(applied);
        Ok(())
    }

    fn applied(
        &mut self,
        path: &syn::Path,
        target: Option<&syn::Ident>,
        is_derive: bool,
        expanded: bool,
    ) -> syn::Result<Item> {
        let path = self.path(path)?;
        let span = path.span;
        let kind = ItemKind::AppliedMacro { path, target: target.map(|name| self.ident(name)), is_derive, expanded };
        Ok(Item { kind, visibility: Visibility::Private, attributes: Vec::new(), span })
    }

    fn is_built_in(&self, attribute: &syn::Attribute) -> bool {
        self.is_in_library(attribute)
            || matches!(attribute.style, syn::AttrStyle::Inner(_))
            || is_among(IGNORED, attribute)
            || is_among(KEPT, attribute)
    }

    /// Whether the library wrote an attribute, or a macro of Rehearsal's did.
    fn is_in_library(&self, attribute: &syn::Attribute) -> bool {
        let pound = attribute.pound_token.span;
        self.config.is_library || (self.site.is_some() && !self.origins.has(pound))
    }

    pub(super) fn attributes(&self, attributes: &[syn::Attribute]) -> Vec<Attribute> {
        let kept = attributes.iter().filter(|it| self.is_in_library(it) || is_among(KEPT, it));
        kept.filter_map(|attribute| {
            let value = match &attribute.meta {
                syn::Meta::Path(_) => None,
                syn::Meta::List(list) => Some(list.tokens.to_string()),
                syn::Meta::NameValue(it) => Some(match &it.value {
                    syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => text.value(),
                    value => value.to_token_stream().to_string(),
                }),
            };
            Some(Attribute { name: attribute.path().get_ident()?.to_string().into(), value: value.map(Name::from) })
        })
        .collect()
    }
}

fn derived_paths(attributes: &[syn::Attribute]) -> syn::Result<Vec<syn::Path>> {
    let mut paths = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        paths.extend(attribute.parse_args_with(Punctuated::<syn::Path, syn::Token![,]>::parse_terminated)?);
    }
    Ok(paths)
}

fn derive_input(item: &syn::Item, attributes: &[syn::Attribute]) -> Option<syn::DeriveInput> {
    let input: syn::DeriveInput = match item {
        syn::Item::Struct(item) => item.clone().into(),
        syn::Item::Enum(item) => item.clone().into(),
        _ => return None,
    };
    Some(syn::DeriveInput { attrs: attributes.to_vec(), ..input })
}

fn attributes_of(item: &mut syn::Item) -> Option<&mut Vec<syn::Attribute>> {
    macro_rules! own_attributes {
        ($($kind:ident)*) => {
            match item {
                $(syn::Item::$kind(it) => Some(&mut it.attrs),)*
                _ => None,
            }
        };
    }
    own_attributes!(Const Enum ExternCrate Fn ForeignMod Impl Macro Mod Static Struct Trait TraitAlias Type Union Use)
}

fn name_of(item: &syn::Item) -> Option<&syn::Ident> {
    match item {
        syn::Item::Const(syn::ItemConst { ident, .. })
        | syn::Item::Enum(syn::ItemEnum { ident, .. })
        | syn::Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
        | syn::Item::Mod(syn::ItemMod { ident, .. })
        | syn::Item::Static(syn::ItemStatic { ident, .. })
        | syn::Item::Struct(syn::ItemStruct { ident, .. })
        | syn::Item::Trait(syn::ItemTrait { ident, .. })
        | syn::Item::Type(syn::ItemType { ident, .. })
        | syn::Item::Union(syn::ItemUnion { ident, .. }) => Some(ident),
        _ => None,
    }
}
