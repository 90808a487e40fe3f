//! The twelve integer types.

use super::{I256, U256, Value};
use std::rc::Rc;

/// `Debug` gives the server's spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    I128,
    U128,
    I256,
    U256,
}

impl IntType {
    pub fn bits(self) -> u32 {
        8 << (self as u32 / 2)
    }

    pub fn is_signed(self) -> bool {
        (self as u32).is_multiple_of(2)
    }

    /// The value that `number as T` gives.
    pub fn wrapping(self, number: i128) -> Value {
        match self {
            IntType::I8 => Value::Int((number as i8).into()),
            IntType::U8 => Value::Int((number as u8).into()),
            IntType::I16 => Value::Int((number as i16).into()),
            IntType::U16 => Value::Int((number as u16).into()),
            IntType::I32 => Value::Int((number as i32).into()),
            IntType::U32 => Value::Int((number as u32).into()),
            IntType::I64 => Value::Int(number as i64),
            IntType::U64 => Value::U64(number as u64),
            IntType::I128 => Value::I128(Rc::new(number)),
            IntType::U128 => Value::U128(Rc::new(number as u128)),
            IntType::I256 => Value::I256(Rc::new(number.into())),
            IntType::U256 => Value::U256(Rc::new((number as u128).into())),
        }
    }

    /// The number as this type, if it is in range.
    pub fn checked(self, number: i128) -> Option<Value> {
        let value = self.wrapping(number);
        (value.as_i128() == Some(number)).then_some(value)
    }

    /// Reads a decimal number, if it is in range.
    pub fn parse(self, digits: &str) -> Option<Value> {
        match self {
            IntType::U128 => Some(Value::U128(Rc::new(digits.parse().ok()?))),
            IntType::I256 => Some(Value::I256(Rc::new(digits.parse::<I256>().ok()?))),
            IntType::U256 => Some(Value::U256(Rc::new(digits.parse::<U256>().ok()?))),
            _ => self.checked(digits.parse().ok()?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_keeps_to_the_range() {
        assert_eq!(IntType::U8.parse("255"), Some(Value::Int(255)));
        assert_eq!(IntType::U8.parse("256"), None);
        assert_eq!(IntType::I8.parse("-128"), Some(Value::Int(-128)));
        assert_eq!(IntType::U64.parse("-1"), None);
        assert_eq!(IntType::U256.checked(-1), None);
        assert_eq!(IntType::U128.parse(&u128::MAX.to_string()), Some(Value::U128(Rc::new(u128::MAX))));
    }
}
