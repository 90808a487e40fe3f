//! The derives of std: the impls and their signatures.

mod bodies;

use crate::syntax::ast::*;
use crate::syntax::proc_macros::TreeDerive;
use bodies::Deriving;
use std::rc::Rc;

pub(super) fn find(name: &str) -> Option<TreeDerive> {
    Some(match name {
        "Clone" => |adt, span| Ok(implement(adt, "::std::clone::Clone", Some(CLONE), span)),
        "Copy" => |adt, span| Ok(implement(adt, "::std::marker::Copy", None, span)),
        "Debug" => |adt, span| Ok(implement(adt, "::std::fmt::Debug", Some(FMT), span)),
        "Default" => default,
        "Eq" => |adt, span| Ok(implement(adt, "::std::cmp::Eq", None, span)),
        "Hash" => |adt, span| Ok(implement(adt, "::std::hash::Hash", Some(HASH), span)),
        "Ord" => |adt, span| Ok(implement(adt, "::std::cmp::Ord", Some(CMP), span)),
        "PartialEq" => |adt, span| Ok(implement(adt, "::std::cmp::PartialEq", Some(EQ), span)),
        "PartialOrd" => |adt, span| Ok(implement(adt, "::std::cmp::PartialOrd", Some(PARTIAL_CMP), span)),
        _ => return None,
    })
}

/// A trait's method. A type here has at most one argument.
#[derive(Clone, Copy)]
struct Method {
    name: &'static str,
    params: &'static [(&'static str, &'static str)],
    output: Option<&'static str>,
    body: fn(&Deriving) -> Expr,
}

const SELF: (&str, &str) = ("self", "&Self");
const PAIR: &[(&str, &str)] = &[SELF, (bodies::OTHER, "&Self")];
const HASHER: &str = "__H";

const CLONE: Method = Method { name: "clone", params: &[SELF], output: Some("Self"), body: Deriving::clone_body };
const DEFAULT: Method = Method { name: "default", params: &[], output: Some("Self"), body: Deriving::default_body };
const EQ: Method = Method { name: "eq", params: PAIR, output: Some("bool"), body: Deriving::eq_body };
const CMP: Method =
    Method { name: "cmp", params: PAIR, output: Some("::std::cmp::Ordering"), body: Deriving::cmp_body };
const PARTIAL_CMP: Method = Method {
    name: "partial_cmp",
    params: PAIR,
    output: Some("::std::option::Option<::std::cmp::Ordering>"),
    body: Deriving::partial_cmp_body,
};
const FMT: Method = Method {
    name: "fmt",
    params: &[SELF, (bodies::SINK, "&mut ::std::fmt::Formatter")],
    output: Some("::std::fmt::Result"),
    body: Deriving::debug_body,
};
const HASH: Method =
    Method { name: "hash", params: &[SELF, (bodies::SINK, "&mut __H")], output: None, body: Deriving::hash_body };

fn default(adt: &Rc<Adt>, span: Span) -> Result<Item, &'static str> {
    let mut marked = adt.variants.iter().filter(|variant| variant.is_default);
    match (marked.next(), marked.next()) {
        (None, _) if adt.is_enum => Err("`#[derive(Default)]` on an enum needs `#[default]` on one variant"),
        (_, Some(_)) => Err("multiple declared defaults"),
        (Some(variant), _) if variant.shape != Shape::Unit => Err("`#[default]` may only be used on a unit variant"),
        _ => Ok(implement(adt, "::std::default::Default", Some(DEFAULT), span)),
    }
}

fn implement(adt: &Rc<Adt>, trait_path: &str, method: Option<Method>, span: Span) -> Item {
    let of_trait = Path::new(trait_path, span);
    let name = method.map(|method| method.name);
    let mut generics = adt.generics.clone();
    generics.params.iter_mut().for_each(|param| param.default = None);
    if !(adt.is_enum && name == Some(DEFAULT.name)) {
        let bound = |subject| Predicate { subject, bounds: vec![of_trait.clone()] };
        generics.predicates.extend(bounded_types(adt).into_iter().map(bound));
    }
    let mut self_ty = Path::from(Ident { span, ..adt.name.clone() });
    self_ty.segments[0].args = generics.params.iter().map(|param| Path::from(param.name.clone()).into()).collect();
    let items = method.map(|method| function(adt, method, span)).into_iter().collect();
    let block = Impl { generics, of_trait: Some(of_trait), self_ty: self_ty.into(), items };
    let mut item = Item::generated(ItemKind::Impl(Rc::new(block)), span);
    // A value holds its variant's index, but variants are ordered by discriminant. In `enum E { A = 2, B = 1 }` the two
    // orders differ.
    let orders_by_discriminant = [CMP.name, PARTIAL_CMP.name].map(Some).contains(&name)
        && adt.variants.iter().any(|variant| variant.discriminant.is_some());
    if !orders_by_discriminant {
        item.attributes.push(Attribute::flag("structural"));
    }
    item
}

/// The type parameters, and the associated types of theirs that a field names.
fn bounded_types(adt: &Adt) -> Vec<Type> {
    let params = adt.generics.params.iter().filter(|param| param.const_ty.is_none());
    let mut bounded: Vec<Type> = params.clone().map(|param| Path::from(param.name.clone()).into()).collect();
    let fields = adt.variants.iter().flat_map(|variant| &variant.fields).filter(|_| !bounded.is_empty());
    let mut pending: Vec<&Type> = fields.map(|field| &field.ty).collect();
    while let Some(ty) = pending.pop() {
        match &ty.kind {
            TypeKind::Path(QualifiedPath { qualifier: None, path }) => match &path.segments[..] {
                [first, _, ..] if params.clone().any(|param| param.name.name == first.ident.name) => {
                    bounded.push(ty.clone())
                }
                segments => pending.extend(segments.iter().flat_map(|segment| &segment.args)),
            },
            TypeKind::Ref { inner, .. } | TypeKind::Array(inner, _) | TypeKind::Slice(inner) => pending.push(inner),
            TypeKind::Tuple(elements) => pending.extend(elements),
            _ => {}
        }
    }
    bounded
}

fn function(adt: &Rc<Adt>, method: Method, span: Span) -> Item {
    let mut generics = Generics::default();
    if method.name == HASH.name {
        generics.params.push(GenericParam { name: Ident::new(HASHER, span), const_ty: None, default: None });
        let bounds = vec![Path::new("::std::hash::Hasher", span)];
        generics.predicates.push(Predicate { subject: ty(HASHER, span), bounds });
    }
    let deriving = Deriving { adt: adt.clone(), span };
    let function = Function {
        name: Ident::new(method.name, span),
        generics,
        params: method.params.iter().map(|(name, text)| (Ident::new(*name, span).into(), ty(text, span))).collect(),
        has_receiver: method.params.first() == Some(&SELF),
        output: method.output.map(|text| ty(text, span)),
        is_const: false,
        body: Some(Body::deferred(move || (method.body)(&deriving))),
        item_scopes: Vec::new(),
    };
    Item::generated(ItemKind::Fn(Rc::new(function)), span)
}

fn ty(text: &str, span: Span) -> Type {
    if let Some(inner) = text.strip_prefix('&') {
        return ty(inner.trim_start_matches("mut "), span).borrowed(inner.starts_with("mut "));
    }
    let mut parts = text.trim_end_matches('>').splitn(2, '<');
    let mut path = Path::new(parts.next().unwrap_or(text), span);
    if let Some(last) = path.segments.last_mut() {
        last.args.extend(parts.next().map(|argument| ty(argument, span)));
    }
    path.into()
}
