//! Conditional compilation, for a build for `wasm32-unknown-unknown`.

use super::Config;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Ident, LitStr, Meta, Token};

impl Config {
    /// Reads one predicate, such as `all(feature = "a", not(test))`.
    pub fn holds(&self, input: ParseStream<'_>) -> syn::Result<bool> {
        let name = input.call(Ident::parse_any)?;
        let key = name.to_string();
        if input.parse::<Option<Token![=]>>()?.is_some() {
            return Ok(self.has_value(&key, &input.parse::<LitStr>()?.value()));
        }
        if !input.peek(syn::token::Paren) {
            return Ok(key == "true" || (key == "debug_assertions" && self.debug_assertions));
        }
        let operands;
        syn::parenthesized!(operands in input);
        let mut values = Vec::new();
        while !operands.is_empty() {
            values.push(self.holds(&operands)?);
            skip_comma(&operands)?;
        }
        match (key.as_str(), values.as_slice()) {
            ("all", _) => Ok(!values.contains(&false)),
            ("any", _) => Ok(values.contains(&true)),
            ("not", [value]) => Ok(!value),
            _ => Err(syn::Error::new(name.span(), format!("invalid predicate `{key}`"))),
        }
    }

    /// Reads all of `cfg(..)`'s input.
    pub fn holds_alone(&self, input: ParseStream<'_>) -> syn::Result<bool> {
        let holds = self.holds(input)?;
        skip_comma(input)?;
        Ok(holds)
    }

    /// `None` if the text is no predicate.
    pub fn holds_text(&self, predicate: &str) -> Option<bool> {
        super::malformed::check_shape(predicate, Default::default()).ok()?;
        syn::parse::Parser::parse_str(|input: ParseStream<'_>| self.holds_alone(input), predicate).ok()
    }

    fn has_value(&self, key: &str, value: &str) -> bool {
        match key {
            "feature" => self.features.contains(value),
            "target_arch" => value == "wasm32",
            "target_family" => value == "wasm",
            "target_os" | "target_vendor" => value == "unknown",
            "target_env" | "target_abi" => value.is_empty(),
            "target_endian" => value == "little",
            "target_pointer_width" => value == "32",
            "target_has_atomic" => matches!(value, "8" | "16" | "32" | "64" | "ptr"),
            "panic" => value == "abort",
            _ => false,
        }
    }

    /// Whether what carries these attributes is compiled.
    pub(super) fn keeps(&self, attributes: &[Attribute]) -> syn::Result<bool> {
        Ok(attributes.is_empty() || self.apply(&mut attributes.to_vec(), &mut Vec::new())?)
    }

    /// Unfolds each `cfg_attr`, drops each `cfg` and doc comment, and tells whether their owner is compiled.
    /// What a `cfg_attr` leaves out goes to `withheld`.
    pub(super) fn apply(&self, attributes: &mut Vec<Attribute>, withheld: &mut Vec<Meta>) -> syn::Result<bool> {
        let mut pending = std::mem::take(attributes);
        pending.reverse();
        let mut is_kept = true;
        while let Some(attribute) = pending.pop() {
            let path = attribute.path();
            if path.is_ident("cfg") {
                is_kept &= attribute.parse_args_with(|input: ParseStream<'_>| self.holds_alone(input))?;
            } else if path.is_ident("cfg_attr") {
                let (holds, metas) = attribute.parse_args_with(|input: ParseStream<'_>| {
                    let holds = self.holds(input)?;
                    input.parse::<Token![,]>()?;
                    Ok((holds, input.parse_terminated(<Meta as syn::parse::Parse>::parse, Token![,])?))
                })?;
                let Attribute { pound_token, style, bracket_token, .. } = attribute;
                if holds {
                    pending.extend(metas.into_iter().rev().map(|meta| Attribute {
                        pound_token,
                        style,
                        bracket_token,
                        meta,
                    }));
                } else {
                    withheld.extend(metas);
                }
            } else if path.is_ident("test") || path.is_ident("bench") {
                is_kept = false;
            } else if !path.is_ident("doc") {
                attributes.push(attribute);
            }
        }
        Ok(is_kept)
    }

    /// Removes the fields, variants and parameters of an item that are not compiled, before any macro sees them.
    pub(super) fn strip(&self, item: &mut syn::Item) -> syn::Result<()> {
        match item {
            syn::Item::Struct(item) => self.strip_fields(&mut item.fields),
            syn::Item::Enum(item) => {
                self.retain(&mut item.variants, |variant| &mut variant.attrs)?;
                item.variants.iter_mut().try_for_each(|variant| self.strip_fields(&mut variant.fields))
            }
            syn::Item::Fn(item) => self.retain(&mut item.sig.inputs, |input| match input {
                syn::FnArg::Receiver(receiver) => &mut receiver.attrs,
                syn::FnArg::Typed(typed) => &mut typed.attrs,
            }),
            _ => Ok(()),
        }
    }

    fn strip_fields(&self, fields: &mut syn::Fields) -> syn::Result<()> {
        match fields {
            syn::Fields::Named(fields) => self.retain(&mut fields.named, |field| &mut field.attrs),
            syn::Fields::Unnamed(fields) => self.retain(&mut fields.unnamed, |field| &mut field.attrs),
            syn::Fields::Unit => Ok(()),
        }
    }

    fn retain<T>(
        &self,
        list: &mut syn::punctuated::Punctuated<T, Token![,]>,
        attributes: fn(&mut T) -> &mut Vec<Attribute>,
    ) -> syn::Result<()> {
        if list.iter_mut().all(|element| attributes(element).is_empty()) {
            return Ok(());
        }
        for mut element in std::mem::take(list) {
            if self.apply(attributes(&mut element), &mut Vec::new())? {
                list.push(element);
            }
        }
        Ok(())
    }
}

fn skip_comma(input: ParseStream<'_>) -> syn::Result<()> {
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    Ok(())
}
