//! Values as the server's `{:?}` prints them, which leaks into a plan's defaults and one error.

use crate::value::{Type, Value};
use std::fmt::{self, Debug, Formatter, from_fn};

pub(super) struct ServerDebug<'a>(pub &'a Value, pub &'a Type);

fn wrap(name: &str, inner: impl Debug) -> impl Debug {
    from_fn(move |f| f.debug_tuple(name).field(&inner).finish())
}

impl Debug for ServerDebug<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ServerDebug(value, ty) = *self;
        let product = |f: &mut Formatter<'_>, fields: &[ServerDebug<'_>]| {
            wrap("Product", from_fn(|f| f.debug_struct("ProductValue").field("elements", &fields).finish())).fmt(f)
        };
        if let Some((_, int)) = ty.wrapped() {
            return product(f, &[ServerDebug(value, &Type::Int(int))]);
        }
        let bare = from_fn(|f| f.write_str(&value.satn(ty)));
        match (value, ty) {
            (Value::F32(number), _) => wrap("F32", wrap("Total", number)).fmt(f),
            (Value::F64(number), _) => wrap("F64", wrap("Total", number)).fmt(f),
            (Value::I128(_) | Value::U128(_), _) => wrap(&ty.to_string(), wrap("Packed", bare)).fmt(f),
            (Value::String(text), _) => wrap("String", text).fmt(f),
            (Value::Array(items), Type::Array(element)) => {
                let items = items.iter().map(|item| from_fn(move |f| f.write_str(&item.satn(element))));
                wrap("Array", items.collect::<Vec<_>>()).fmt(f)
            }
            (Value::Unit | Value::Product(_), _) => {
                let fields = value.items().iter().zip(ty.members());
                product(f, &fields.map(|(value, field)| ServerDebug(value, &field.ty)).collect::<Vec<_>>())
            }
            (Value::Sum(variant), _) => {
                let payload = ty.members().get(usize::from(variant.tag())).map_or(ty, |variant| &variant.ty);
                let payload = ServerDebug(variant.payload(), payload);
                let sum = from_fn(|f| {
                    f.debug_struct("SumValue").field("tag", &variant.tag()).field("value", &payload).finish()
                });
                wrap("Sum", sum).fmt(f)
            }
            _ => wrap(&ty.to_string(), bare).fmt(f),
        }
    }
}
