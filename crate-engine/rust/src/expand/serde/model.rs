//! A type as its `#[serde]` options describe it.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

const OF_CONTAINER: &str = "content crate default deny_unknown_fields rename rename_all tag transparent untagged";
const OF_VARIANT: &str = "alias other rename rename_all";
const OF_FIELD: &str = "alias default flatten rename skip skip_deserializing skip_serializing skip_serializing_if";

pub(super) struct Container {
    pub name: String,
    pub options: Options,
    pub is_enum: bool,
    /// A struct is one variant.
    pub variants: Vec<Variant>,
}

pub(super) struct Variant {
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    pub ident: String,
    pub name: String,
    pub options: Options,
    pub shape: Shape,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Unit,
    Newtype,
    Tuple,
    Named,
}

pub(super) struct Field {
    pub member: syn::Member,
    /// The local that holds it in generated code.
    pub local: syn::Ident,
    pub name: String,
    pub options: Options,
}

/// Each option's key, and its text if it has one.
pub(super) struct Options(Vec<(String, Option<String>)>);

impl Container {
    /// `None` if it has an option that Rehearsal lacks.
    pub fn read(input: &syn::DeriveInput) -> Option<Container> {
        let options = Options::read(&input.attrs, OF_CONTAINER)?;
        let (name, casing) = (input.ident.unraw().to_string(), options.text("rename_all"));
        let variants = match &input.data {
            syn::Data::Struct(data) => vec![Variant {
                path: quote!(Self),
                ident: name.clone(),
                name: name.clone(),
                options: Options(Vec::new()),
                shape: if options.has("transparent") { Shape::Newtype } else { shape(&data.fields) },
                fields: fields(&data.fields, casing)?,
            }],
            syn::Data::Enum(data) => data.variants.iter().map(|it| variant(it, casing)).collect::<Option<_>>()?,
            syn::Data::Union(_) => return None,
        };
        let is_enum = matches!(input.data, syn::Data::Enum(_));
        (is_enum || !options.has("tag")).then_some(Container { name, options, is_enum, variants })
    }

    pub fn tagging(&self) -> TokenStream {
        let serde = super::serde();
        let variant = match (self.options.text("tag"), self.options.text("content")) {
            (Some(tag), Some(content)) => quote!(Adjacent(#tag, #content)),
            (Some(tag), None) => quote!(Internal(#tag)),
            _ if self.options.has("untagged") => quote!(Untagged),
            _ => quote!(External),
        };
        quote!(#serde::tagging::Tagging::#variant)
    }
}

fn variant(variant: &syn::Variant, casing: Option<&str>) -> Option<Variant> {
    let (options, ident) = (Options::read(&variant.attrs, OF_VARIANT)?, &variant.ident);
    let written = ident.unraw().to_string();
    let words = written
        .chars()
        .enumerate()
        .flat_map(|(at, c)| (at > 0 && c.is_uppercase()).then_some('_').into_iter().chain([c.to_ascii_lowercase()]));
    let name = match (options.text("rename"), casing) {
        (Some(name), _) => name.to_owned(),
        (_, None | Some("PascalCase")) => written.clone(),
        (_, Some("lowercase")) => written.to_ascii_lowercase(),
        (_, Some("UPPERCASE")) => written.to_ascii_uppercase(),
        (_, Some(casing)) => recase(&words.collect::<String>(), casing)?,
    };
    let fields = fields(&variant.fields, options.text("rename_all"))?;
    Some(Variant { path: quote!(Self::#ident), ident: written, name, options, shape: shape(&variant.fields), fields })
}

fn shape(fields: &syn::Fields) -> Shape {
    match fields {
        syn::Fields::Unit => Shape::Unit,
        syn::Fields::Unnamed(_) if fields.len() == 1 => Shape::Newtype,
        syn::Fields::Unnamed(_) => Shape::Tuple,
        syn::Fields::Named(_) => Shape::Named,
    }
}

fn fields(fields: &syn::Fields, casing: Option<&str>) -> Option<Vec<Field>> {
    let fields = fields.iter().zip(fields.members()).enumerate().map(|(at, (field, member))| {
        let options = Options::read(&field.attrs, if field.ident.is_some() { OF_FIELD } else { "" })?;
        let written = field.ident.as_ref().map(|ident| ident.unraw().to_string()).unwrap_or_default();
        let name = match options.text("rename") {
            Some(name) => name.to_owned(),
            None => recase(&written, casing.unwrap_or("snake_case"))?,
        };
        Some(Field { member, local: format_ident!("__field{at}"), name, options })
    });
    fields.collect()
}

fn recase(snake: &str, casing: &str) -> Option<String> {
    let with_first = |word: &str, change: fn(&char) -> char| -> String {
        word.chars().take(1).map(|first| change(&first)).chain(word.chars().skip(1)).collect()
    };
    let pascal = || snake.split('_').map(|word| with_first(word, char::to_ascii_uppercase)).collect::<String>();
    Some(match casing {
        "snake_case" | "lowercase" => snake.to_owned(),
        "SCREAMING_SNAKE_CASE" | "UPPERCASE" => snake.to_ascii_uppercase(),
        "kebab-case" => snake.replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => snake.replace('_', "-").to_ascii_uppercase(),
        "PascalCase" => pascal(),
        "camelCase" => with_first(&pascal(), char::to_ascii_lowercase),
        _ => return None,
    })
}

impl Options {
    fn read(attributes: &[syn::Attribute], known: &str) -> Option<Options> {
        let mut options = Vec::new();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("serde")) {
            let parsed = attribute.parse_nested_meta(|option| {
                let text = option.value().ok().map(|value| value.parse::<syn::LitStr>()).transpose()?;
                options.push((option.path.to_token_stream().to_string(), text.map(|text| text.value())));
                Ok(())
            });
            parsed.ok()?;
        }
        options.iter().all(|(key, _)| known.split(' ').any(|name| name == key)).then_some(Options(options))
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(own, _)| own == key)
    }

    pub fn texts(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(own, _)| own == key).filter_map(|(_, text)| text.as_deref())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.texts(key).next()
    }

    /// An option whose text names a function, such as `Option::is_none`.
    pub fn function(&self, key: &str) -> Option<TokenStream> {
        let tokens: TokenStream = self.text(key)?.parse().ok()?;
        let at_call_site = tokens.into_iter().map(|mut token| {
            token.set_span(proc_macro2::Span::call_site());
            token
        });
        Some(at_call_site.collect())
    }
}
