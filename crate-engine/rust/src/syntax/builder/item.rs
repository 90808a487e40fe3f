//! Items.

use super::Builder;
use crate::syntax::ast::*;
use std::rc::Rc;
use syn::spanned::Spanned;

/// A function without a body, which only the library may have outside a trait.
type Declaration = syn::ForeignItemFn;

impl Builder<'_> {
    /// `None` where a `#![cfg(..)]` leaves the file out.
    pub fn file(&mut self, mut file: syn::File) -> syn::Result<Option<Vec<Item>>> {
        self.configure(&mut file.attrs, true)?.then(|| self.items(file.items)).transpose()
    }

    fn items(&mut self, items: Vec<syn::Item>) -> syn::Result<Vec<Item>> {
        let mut built = Vec::with_capacity(items.len());
        for item in items {
            built.extend(self.item(item)?);
        }
        Ok(built)
    }

    /// An item whose attributes have been applied.
    pub(super) fn plain_item(&mut self, item: syn::Item, attributes: &[syn::Attribute]) -> syn::Result<Vec<Item>> {
        const PRIVATE: syn::Visibility = syn::Visibility::Inherited;
        let (kind, visibility, first, last) = match item {
            syn::Item::Fn(it) => (
                self.function(&it.sig, Some(&it.block))?,
                it.vis,
                it.sig.fn_token.span,
                it.block.brace_token.span.close(),
            ),
            syn::Item::Const(it) => {
                let kind = ItemKind::Const(Rc::new(self.constant(&it.ident, &it.ty, Some(&it.expr))?));
                (kind, it.vis, it.const_token.span, it.semi_token.span)
            }
            syn::Item::Static(it) => (self.static_item(&it)?, it.vis, it.static_token.span, it.semi_token.span),
            syn::Item::Struct(it) => {
                (self.struct_item(&it)?, it.vis, it.struct_token.span, end_of(&it.fields, &it.ident))
            }
            syn::Item::Enum(it) => (self.enum_item(&it)?, it.vis, it.enum_token.span, it.brace_token.span.close()),
            syn::Item::Type(it) => (
                self.alias(&it.ident, &it.generics, Vec::new(), Some(&it.ty))?,
                it.vis,
                it.type_token.span,
                it.semi_token.span,
            ),
            syn::Item::Trait(it) => {
                let (name, generics) = (self.ident(&it.ident), self.generics(&it.generics)?);
                let (supertraits, items) = (self.bounds(&it.supertraits)?, self.trait_items(it.items)?);
                let kind = ItemKind::Trait(Rc::new(Trait { name, generics, supertraits, items }));
                (kind, it.vis, it.trait_token.span, it.brace_token.span.close())
            }
            syn::Item::Impl(it) => {
                let of_trait = it.trait_.as_ref().map(|(path, _)| self.path(path)).transpose()?;
                let (generics, self_ty) = (self.generics(&it.generics)?, self.ty(&it.self_ty)?);
                let kind =
                    ItemKind::Impl(Rc::new(Impl { generics, of_trait, self_ty, items: self.impl_items(it.items)? }));
                (kind, PRIVATE, it.impl_token.span, it.brace_token.span.close())
            }
            syn::Item::Use(it) => {
                let mut imports = Vec::new();
                self.imports(&it.tree, it.leading_colon.is_some(), &mut Vec::new(), &mut imports);
                (ItemKind::Use(imports), it.vis, it.use_token.span, it.semi_token.span)
            }
            syn::Item::ExternCrate(it) => (self.extern_crate(&it), it.vis, it.extern_token.span, it.semi_token.span),
            syn::Item::Mod(it) => {
                let last = it.content.as_ref().map_or(it.ident.span(), |(braces, _)| braces.span.close());
                let items = it.content.map(|(_, items)| self.items(items)).transpose()?;
                (ItemKind::Mod { name: self.ident(&it.ident), items }, it.vis, it.mod_token.span, last)
            }
            syn::Item::Macro(it) => {
                let kind = match (&it.ident, self.declaring_macro(&it.mac)?) {
                    (_, Some(items)) => return Ok(items),
                    (Some(name), _) => {
                        ItemKind::MacroRules { name: self.ident(name), rules: self.macro_input(&it.mac) }
                    }
                    (None, _) => ItemKind::Macro(self.macro_call(&it.mac)?),
                };
                (kind, PRIVATE, it.mac.path.span(), it.mac.delimiter.span().close())
            }
            syn::Item::Union(it) => {
                let kind = ItemKind::Unsupported { name: Some(self.ident(&it.ident)), what: "a union" };
                (kind, it.vis, it.union_token.span, it.ident.span())
            }
            syn::Item::ForeignMod(it) => return self.foreign_items(&it, attributes),
            other => return Ok(self.declaration(quote::ToTokens::into_token_stream(other))?.into_iter().collect()),
        };
        Ok(vec![self.finish(kind, &visibility, attributes, first, last)?])
    }

    pub(super) fn finish(
        &mut self,
        kind: ItemKind,
        visibility: &syn::Visibility,
        attributes: &[syn::Attribute],
        first: proc_macro2::Span,
        last: proc_macro2::Span,
    ) -> syn::Result<Item> {
        let (visibility, attributes) = (self.visibility(visibility)?, self.attributes(attributes));
        Ok(Item { kind, visibility, attributes, span: self.between(first, last) })
    }

    pub fn visibility(&mut self, visibility: &syn::Visibility) -> syn::Result<Visibility> {
        Ok(match visibility {
            syn::Visibility::Inherited => Visibility::Private,
            syn::Visibility::Public(_) => Visibility::Public,
            syn::Visibility::Restricted(within) => Visibility::Within(self.path(&within.path)?),
        })
    }

    /// What syn leaves as tokens is what rustc parses and then refuses, unless a condition leaves it out.
    pub(super) fn declaration(&mut self, tokens: proc_macro2::TokenStream) -> syn::Result<Option<Item>> {
        let (mut attributes, rest) = syn::parse::Parser::parse2(
            |input: syn::parse::ParseStream<'_>| {
                Ok((input.call(syn::Attribute::parse_outer)?, input.parse::<proc_macro2::TokenStream>()?))
            },
            tokens,
        )?;
        if !self.configure(&mut attributes, false)? {
            return Ok(None);
        }
        let span = rest.span();
        match syn::parse2::<Declaration>(rest) {
            Ok(it) if self.config.is_library || self.site.is_some() => {
                let kind = self.function(&it.sig, None)?;
                self.finish(kind, &it.vis, &attributes, it.sig.fn_token.span, it.semi_token.span).map(Some)
            }
            Ok(_) => Err(syn::Error::new(span, "function without a body")),
            Err(_) => Err(syn::Error::new(span, "this item is incomplete, or is not stable Rust")),
        }
    }

    fn foreign_items(&mut self, block: &syn::ItemForeignMod, attributes: &[syn::Attribute]) -> syn::Result<Vec<Item>> {
        let module = attributes.iter().filter(|it| it.path().is_ident("link")).find_map(|link| {
            let setting = link.parse_args::<syn::MetaNameValue>().ok()?;
            let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(name), .. }) = setting.value else { return None };
            setting.path.is_ident("wasm_import_module").then(|| Name::from(name.value()))
        });
        let mut items = Vec::new();
        for item in &block.items {
            // An attribute may leave a function out, or give it another name.
            let (name, visibility, is_plain_function) = match item {
                syn::ForeignItem::Fn(it) => {
                    (&it.sig.ident, &it.vis, it.attrs.iter().all(|it| it.path().is_ident("doc")))
                }
                syn::ForeignItem::Static(it) => (&it.ident, &it.vis, false),
                _ => continue,
            };
            let import = module.clone().filter(|_| is_plain_function).map(|module| (module, self.ident(name).name));
            let kind = ItemKind::Foreign { name: self.ident(name), import };
            items.push(self.finish(kind, visibility, &[], name.span(), name.span())?);
        }
        Ok(items)
    }

    fn static_item(&mut self, item: &syn::ItemStatic) -> syn::Result<ItemKind> {
        let mut constant = self.constant(&item.ident, &item.ty, Some(&item.expr))?;
        if let syn::StaticMutability::Mut(_) = item.mutability {
            constant.value = Some(Expr { kind: ExprKind::Unsupported("a `static mut`"), span: constant.name.span });
        }
        Ok(ItemKind::Static(Rc::new(constant)))
    }

    fn struct_item(&mut self, item: &syn::ItemStruct) -> syn::Result<ItemKind> {
        let variants = vec![self.variant(&item.ident, &item.fields)?];
        let (name, generics) = (self.ident(&item.ident), self.generics(&item.generics)?);
        Ok(ItemKind::Adt(Rc::new(Adt { name, generics, is_enum: false, variants })))
    }

    fn enum_item(&mut self, item: &syn::ItemEnum) -> syn::Result<ItemKind> {
        let variants = self.each(&item.variants, |builder, it| {
            let mut variant = builder.variant(&it.ident, &it.fields)?;
            variant.fields.iter_mut().for_each(|field| field.visibility = Visibility::Public);
            variant.discriminant = it.discriminant.as_ref().map(|(_, value)| builder.expr(value)).transpose()?;
            variant.is_default = it.attrs.iter().any(|attribute| attribute.path().is_ident("default"));
            Ok(variant)
        })?;
        let (name, generics) = (self.ident(&item.ident), self.generics(&item.generics)?);
        Ok(ItemKind::Adt(Rc::new(Adt { name, generics, is_enum: true, variants })))
    }

    fn variant(&mut self, name: &syn::Ident, fields: &syn::Fields) -> syn::Result<Variant> {
        let shape = match fields {
            syn::Fields::Named(_) => Shape::Named,
            syn::Fields::Unnamed(_) => Shape::Tuple,
            syn::Fields::Unit => Shape::Unit,
        };
        let mut built = Vec::with_capacity(fields.len());
        for (index, field) in fields.iter().enumerate() {
            if !self.config.is_library && self.site.is_none() {
                refuse_elided_lifetime(&field.ty)?;
            }
            let ty = self.ty(&field.ty)?;
            let name = field.ident.as_ref().map_or_else(|| Ident::new(index.to_string(), ty.span), |it| self.ident(it));
            built.push(Field { name, visibility: self.visibility(&field.vis)?, ty });
        }
        Ok(Variant { name: self.ident(name), shape, fields: built, discriminant: None, is_default: false })
    }

    pub(super) fn alias(
        &mut self,
        name: &syn::Ident,
        generics: &syn::Generics,
        bounds: Vec<Path>,
        ty: Option<&syn::Type>,
    ) -> syn::Result<ItemKind> {
        let (generics, ty) = (self.generics(generics)?, ty.map(|ty| self.ty(ty)).transpose()?);
        Ok(ItemKind::Alias(Rc::new(Alias { name: self.ident(name), generics, bounds, ty })))
    }

    fn extern_crate(&self, item: &syn::ItemExternCrate) -> ItemKind {
        let name = self.ident(item.rename.as_ref().map_or(&item.ident, |(_, rename)| rename));
        let path = match item.ident == "self" {
            true => Path::from(self.word("crate", item.ident.span())),
            false => Path { global: true, ..self.ident(&item.ident).into() },
        };
        ItemKind::Use(vec![Import { path, name: Some(name) }])
    }

    fn imports(&self, tree: &syn::UseTree, global: bool, prefix: &mut Vec<Segment>, imports: &mut Vec<Import>) {
        let (last, rename) = match tree {
            syn::UseTree::Path(it) => {
                prefix.push(self.ident(&it.ident).into());
                self.imports(&it.tree, global, prefix, imports);
                prefix.pop();
                return;
            }
            syn::UseTree::Group(it) => {
                return it.items.iter().for_each(|tree| self.imports(tree, global, prefix, imports));
            }
            syn::UseTree::Glob(_) => {
                return imports.push(Import { path: self.path_of(global, prefix.clone()), name: None });
            }
            syn::UseTree::Name(it) => (&it.ident, None),
            syn::UseTree::Rename(it) => (&it.ident, Some(self.ident(&it.rename))),
        };
        let mut segments = prefix.clone();
        if last != "self" || segments.is_empty() {
            segments.push(self.ident(last).into());
        }
        let name = rename.or_else(|| segments.last().map(|segment| segment.ident.clone()));
        imports.push(Import { path: self.path_of(global, segments), name });
    }
}

/// A field has no parameter to take a lifetime from.
fn refuse_elided_lifetime(ty: &syn::Type) -> syn::Result<()> {
    match ty {
        syn::Type::Reference(it) if it.lifetime.is_none() => {
            Err(syn::Error::new(it.and_token.span, "missing lifetime specifier"))
        }
        syn::Type::Array(syn::TypeArray { elem, .. }) => refuse_elided_lifetime(elem),
        syn::Type::Tuple(it) => it.elems.iter().try_for_each(refuse_elided_lifetime),
        syn::Type::Path(it) => it.path.segments.iter().try_for_each(|segment| match &segment.arguments {
            syn::PathArguments::AngleBracketed(it) => it.args.iter().try_for_each(|argument| match argument {
                syn::GenericArgument::Type(ty) => refuse_elided_lifetime(ty),
                _ => Ok(()),
            }),
            _ => Ok(()),
        }),
        _ => Ok(()),
    }
}

fn end_of(fields: &syn::Fields, name: &syn::Ident) -> proc_macro2::Span {
    match fields {
        syn::Fields::Named(fields) => fields.brace_token.span.close(),
        syn::Fields::Unnamed(fields) => fields.paren_token.span.close(),
        syn::Fields::Unit => name.span(),
    }
}
