//! The items of traits and impls.

use super::Builder;
use crate::syntax::ast::{Item, ItemKind};
use quote::ToTokens;
use std::rc::Rc;

impl Builder<'_> {
    pub(super) fn trait_items(&mut self, items: Vec<syn::TraitItem>) -> syn::Result<Vec<Item>> {
        let mut built = Vec::with_capacity(items.len());
        for item in items {
            built.extend(self.trait_item(item)?);
        }
        Ok(built)
    }

    pub fn impl_items(&mut self, items: Vec<syn::ImplItem>) -> syn::Result<Vec<Item>> {
        let mut built = Vec::with_capacity(items.len());
        for item in items {
            built.extend(self.impl_item(item)?);
        }
        Ok(built)
    }

    /// A macro call does not know whether it is in a trait or an impl, so its expansion may hold the items of either.
    pub fn associated_items(&mut self, input: syn::parse::ParseStream<'_>) -> syn::Result<Vec<Item>> {
        let mut built = Vec::new();
        while !input.is_empty() {
            built.extend(match input.parse()? {
                syn::ImplItem::Verbatim(tokens) => self.trait_item(syn::parse2(tokens)?)?,
                item => self.impl_item(item)?,
            });
        }
        Ok(built)
    }

    fn trait_item(&mut self, mut item: syn::TraitItem) -> syn::Result<Option<Item>> {
        let mut attributes = std::mem::take(match &mut item {
            syn::TraitItem::Fn(it) => &mut it.attrs,
            syn::TraitItem::Const(it) => &mut it.attrs,
            syn::TraitItem::Type(it) => &mut it.attrs,
            syn::TraitItem::Macro(it) => &mut it.attrs,
            other => return self.declaration(other.to_token_stream()),
        });
        if !self.configure(&mut attributes, false)? {
            return Ok(None);
        }
        let (kind, name) = match &item {
            syn::TraitItem::Fn(it) => (self.function(&it.sig, it.default.as_ref())?, it.sig.ident.span()),
            syn::TraitItem::Const(it) => {
                let value = it.default.as_ref().map(|(_, value)| value);
                (ItemKind::Const(Rc::new(self.constant(&it.ident, &it.ty, value)?)), it.ident.span())
            }
            syn::TraitItem::Type(it) => {
                let bounds = self.bounds(&it.bounds)?;
                (self.alias(&it.ident, &it.generics, bounds, it.default.as_ref().map(|(_, ty)| ty))?, it.ident.span())
            }
            syn::TraitItem::Macro(it) => (ItemKind::Macro(self.macro_call(&it.mac)?), it.mac.bang_token.span),
            _ => return Ok(None),
        };
        self.finish(kind, &syn::Visibility::Inherited, &attributes, name, name).map(Some)
    }

    fn impl_item(&mut self, mut item: syn::ImplItem) -> syn::Result<Option<Item>> {
        let mut attributes = std::mem::take(match &mut item {
            syn::ImplItem::Fn(it) => &mut it.attrs,
            syn::ImplItem::Const(it) => &mut it.attrs,
            syn::ImplItem::Type(it) => &mut it.attrs,
            syn::ImplItem::Macro(it) => &mut it.attrs,
            other => return self.declaration(other.to_token_stream()),
        });
        if !self.configure(&mut attributes, false)? {
            return Ok(None);
        }
        let (kind, visibility, name) = match &item {
            syn::ImplItem::Fn(it) => (self.function(&it.sig, Some(&it.block))?, &it.vis, it.sig.ident.span()),
            syn::ImplItem::Const(it) => {
                (ItemKind::Const(Rc::new(self.constant(&it.ident, &it.ty, Some(&it.expr))?)), &it.vis, it.ident.span())
            }
            syn::ImplItem::Type(it) => {
                (self.alias(&it.ident, &it.generics, Vec::new(), Some(&it.ty))?, &it.vis, it.ident.span())
            }
            syn::ImplItem::Macro(it) => {
                (ItemKind::Macro(self.macro_call(&it.mac)?), &syn::Visibility::Inherited, it.mac.bang_token.span)
            }
            _ => return Ok(None),
        };
        self.finish(kind, visibility, &attributes, name, name).map(Some)
    }
}
