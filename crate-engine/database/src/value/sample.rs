//! A value to start from, for forms and suggested defaults.

use super::{Type, Value};

impl Type {
    /// Zero, empty, `None` or the first variant that has a value. An opaque type has none.
    pub fn zero(&self) -> Option<Value> {
        Some(match self {
            Type::Bool => Value::Bool(false),
            Type::Int(int) => int.wrapping(0),
            Type::F32 => Value::F32(0.0),
            Type::F64 => Value::F64(0.0),
            Type::String => Value::string(""),
            Type::Array(_) => Value::array([]),
            Type::Product(product) => {
                Value::product(product.members.iter().map(|field| field.ty.zero()).collect::<Option<Vec<_>>>()?)
            }
            Type::Sum(_) if self.as_option().is_some() => Value::option(None),
            Type::Sum(sum) => {
                (0..=u8::MAX).zip(&sum.members).find_map(|(tag, variant)| Some(Value::sum(tag, variant.ty.zero()?)))?
            }
            _ => self.wrapped()?.1.wrapping(0),
        })
    }
}
