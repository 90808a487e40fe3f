//! How many bytes a value takes on its way between a module and the server.

use super::{Type, Value};

/// A string or an array starts with its length.
const LENGTH_BYTES: usize = 4;

impl Type {
    /// Whether its one value takes no bytes, as with `()` and a struct without fields.
    pub fn is_empty(&self) -> bool {
        matches!(self, Type::Product(product) if product.members.iter().all(|field| field.ty.is_empty()))
    }
}

impl Value {
    /// The length of its BSATN encoding.
    pub fn encoded_len(&self, ty: &Type) -> usize {
        let items = self.items().iter();
        match (self, ty) {
            (Value::String(text), _) => LENGTH_BYTES + text.len(),
            (_, Type::Array(element)) => LENGTH_BYTES + items.map(|item| item.encoded_len(element)).sum::<usize>(),
            (_, Type::Product(row)) => items.zip(&row.members).map(|(item, field)| item.encoded_len(&field.ty)).sum(),
            (Value::Sum(variant), _) => {
                let declared = ty.members().get(usize::from(variant.tag()));
                1 + declared.map_or(0, |declared| variant.payload().encoded_len(&declared.ty))
            }
            (_, Type::Int(int)) => int.bits() as usize / 8,
            (_, Type::Bool) => 1,
            (_, Type::F32) => 4,
            (_, Type::F64) => 8,
            _ => ty.wrapped().map_or(0, |(_, int)| int.bits() as usize / 8),
        }
    }
}
