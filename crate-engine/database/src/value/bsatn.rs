//! BSATN, the bytes in which values pass between a module and the server.
//!
//! Numbers are little-endian, a struct is its fields in order, an enum is a tag of one byte and then its payload, and a
//! string or an array starts with its length in four bytes. Nothing names a type, so the reader has to know it.

use super::types::Scoped;
use super::{I256, IntType, Member, Row, Type, U256, Value};
use std::rc::Rc;

const LENGTH_BYTES: usize = 4;
/// The deepest that one thing may lie within others, so that no input can overflow the reader's stack.
const MAX_DEPTH: usize = 128;
/// An item such as `()` takes no bytes, so four bytes could otherwise ask for four billion of them.
const MAX_EMPTY_ITEMS: usize = 1 << 20;

/// Why bytes are not what they should be. `Display` gives the server's message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("data too short for {what}: Expected {expected}, given {given}")]
    TooShort { what: &'static str, expected: usize, given: usize },
    #[error("unknown tag {tag:#x} for sum type {sum}")]
    UnknownTag { tag: u8, sum: &'static str },
    #[error("invalid utf8")]
    NotUtf8,
    #[error("byte {0} not valid as `bool` (must be 0 or 1)")]
    NotBool(u8),
    /// The server might read it. This is one of Rehearsal's own limits.
    #[error("a value is nested too deeply, or has too many empty items, to be read here")]
    PastLimit,
}

/// Takes things from the front of bytes that nobody has vouched for. It allocates only for what it has really read.
pub struct Reader<'a> {
    rest: &'a [u8],
    depth: usize,
    empty_items: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, depth: 0, empty_items: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next `N` bytes, which hold what the server's message calls `what`.
    ///
    /// # Errors
    ///
    /// As for every method here: the bytes end too soon, or are not of that kind.
    #[inline]
    pub fn fixed<const N: usize>(&mut self, what: &'static str) -> Result<[u8; N], DecodeError> {
        let too_short = DecodeError::TooShort { what, expected: N, given: self.rest.len() };
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(too_short)?;
        self.rest = rest;
        Ok(*bytes)
    }

    pub fn byte(&mut self) -> Result<u8, DecodeError> {
        self.fixed("u8").map(u8::from_le_bytes)
    }

    pub fn bool(&mut self) -> Result<bool, DecodeError> {
        match self.byte()? {
            flag @ (0 | 1) => Ok(flag == 1),
            other => Err(DecodeError::NotBool(other)),
        }
    }

    pub fn u32(&mut self) -> Result<u32, DecodeError> {
        self.fixed("u32").map(u32::from_le_bytes)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], DecodeError> {
        let (expected, given) = (self.u32()? as usize, self.rest.len());
        self.rest.split_off(..expected).ok_or(DecodeError::TooShort { what: "[u8]", expected, given })
    }

    pub fn text(&mut self) -> Result<&'a str, DecodeError> {
        str::from_utf8(self.bytes()?).map_err(|_| DecodeError::NotUtf8)
    }

    /// An array, each of whose items `item` reads.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, DecodeError>,
    ) -> Result<Vec<T>, DecodeError> {
        let mut items = Vec::new();
        for _ in 0..self.u32()? {
            let before = self.rest.len();
            items.push(item(self)?);
            self.empty_items += usize::from(self.rest.len() == before);
            if self.empty_items > MAX_EMPTY_ITEMS {
                return Err(DecodeError::PastLimit);
            }
        }
        Ok(items)
    }

    /// Runs a `read` that may come back here, as the reading of a type that contains itself does.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, DecodeError>) -> Result<T, DecodeError> {
        if self.depth == MAX_DEPTH {
            return Err(DecodeError::PastLimit);
        }
        self.depth += 1;
        let read = read(self);
        self.depth -= 1;
        read
    }

    pub fn value(&mut self, ty: &Type) -> Result<Value, DecodeError> {
        self.scoped(&Scoped::new(ty))
    }

    /// One value of each type.
    pub fn row<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) -> Result<Row, DecodeError> {
        // Collecting results would hide the row's length, and so cost a second allocation.
        let mut failure = None;
        let cell = |ty| self.value(ty).map_err(|error| _ = failure.get_or_insert(error)).unwrap_or_default();
        let row = types.into_iter().map(cell).collect();
        failure.map_or(Ok(row), Err)
    }

    /// Passes over a value, and fails just where reading it would.
    #[inline]
    pub fn skip(&mut self, ty: &Type) -> Result<(), DecodeError> {
        match ty {
            Type::String => self.text().map(drop),
            _ if ty.is_bytes() => self.bytes().map(drop),
            _ => self.value(ty).map(drop),
        }
    }

    fn scoped(&mut self, scope: &Scoped<'_>) -> Result<Value, DecodeError> {
        let inner = |reader: &mut Self, ty| reader.nested(|reader| reader.scoped(&scope.enter(ty)));
        Ok(match scope.ty {
            Type::Bool => Value::Bool(self.bool()?),
            Type::Int(int) => self.integer(*int)?,
            Type::F32 => Value::F32(self.fixed("u32").map(f32::from_le_bytes)?),
            Type::F64 => Value::F64(self.fixed("u64").map(f64::from_le_bytes)?),
            Type::String => Value::string(self.text()?),
            Type::Identity => self.integer(IntType::U256)?,
            Type::ConnectionId | Type::Uuid => self.integer(IntType::U128)?,
            Type::Timestamp | Type::TimeDuration => self.integer(IntType::I64)?,
            Type::Array(_) if scope.ty.is_bytes() => Value::bytes(self.bytes()?),
            Type::Array(element) => Value::Array(Rc::new(self.list(|reader| inner(reader, element))?)),
            Type::Product(product) => {
                Value::product(product.members.iter().map(|it| inner(self, &it.ty)).collect::<Result<Row, _>>()?)
            }
            Type::Sum(sum) => {
                let tag = self.byte()?;
                let unknown = DecodeError::UnknownTag { tag, sum: "<unknown>" };
                Value::sum(tag, inner(self, &sum.members.get(usize::from(tag)).ok_or(unknown)?.ty)?)
            }
            Type::Recursive(_) | Type::Opaque(_) => return Err(DecodeError::PastLimit),
        })
    }

    fn integer(&mut self, int: IntType) -> Result<Value, DecodeError> {
        Ok(match int {
            IntType::I8 => Value::Int(i8::from_le_bytes(self.fixed("i8")?).into()),
            IntType::U8 => Value::Int(self.byte()?.into()),
            IntType::I16 => Value::Int(i16::from_le_bytes(self.fixed("i16")?).into()),
            IntType::U16 => Value::Int(u16::from_le_bytes(self.fixed("u16")?).into()),
            IntType::I32 => Value::Int(i32::from_le_bytes(self.fixed("i32")?).into()),
            IntType::U32 => Value::Int(self.u32()?.into()),
            IntType::I64 => Value::Int(i64::from_le_bytes(self.fixed("i64")?)),
            IntType::U64 => Value::U64(u64::from_le_bytes(self.fixed("u64")?)),
            IntType::I128 => Value::I128(i128::from_le_bytes(self.fixed("i128")?).into()),
            IntType::U128 => Value::U128(u128::from_le_bytes(self.fixed("u128")?).into()),
            IntType::I256 => Value::I256(I256::from_le_bytes(self.fixed("i256")?).into()),
            IntType::U256 => Value::U256(U256::from_le_bytes(self.fixed("u256")?).into()),
        })
    }
}

/// Appends a string or an array of bytes.
pub fn encode_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

/// Appends each value, as the type in the same position.
#[inline]
pub fn encode_row<'t>(values: &[Value], types: impl IntoIterator<Item = &'t Type>, out: &mut Vec<u8>) {
    values.iter().zip(types).for_each(|(value, ty)| value.encode(ty, out));
}

impl Type {
    /// Appends the type itself, as the server's catalog stores that of a column.
    pub fn encode(&self, out: &mut Vec<u8>) {
        const FIRST_INTEGER: u8 = 6;
        match self {
            Type::Sum(composite) | Type::Product(composite) => {
                out.push(if matches!(self, Type::Sum(_)) { 1 } else { 2 });
                out.extend((composite.members.len() as u32).to_le_bytes());
                for Member { name, ty, .. } in &composite.members {
                    // A name is optional, and this is the tag of one that is there.
                    out.push(0);
                    encode_bytes(name.as_bytes(), out);
                    ty.encode(out);
                }
            }
            Type::Array(element) => {
                out.push(3);
                element.encode(out);
            }
            Type::String => out.push(4),
            Type::Bool => out.push(5),
            Type::Int(int) => out.push(FIRST_INTEGER + *int as u8),
            Type::F32 => out.push(18),
            Type::F64 => out.push(19),
            Type::Identity | Type::ConnectionId | Type::Uuid | Type::Timestamp | Type::TimeDuration => {
                self.structure().encode(out);
            }
            // No column of a real database has either.
            Type::Recursive(_) | Type::Opaque(_) => {}
        }
    }

    /// Whether its one value takes no bytes, as with `()` and a struct without fields.
    pub fn is_empty(&self) -> bool {
        matches!(self, Type::Product(product) if product.members.iter().all(|field| field.ty.is_empty()))
    }
}

impl Value {
    /// Appends its encoding. It must be of this type.
    #[inline]
    pub fn encode(&self, ty: &Type, out: &mut Vec<u8>) {
        self.encode_in(&Scoped::new(ty), out);
    }

    #[inline]
    fn encode_in(&self, scope: &Scoped<'_>, out: &mut Vec<u8>) {
        match self {
            Value::Unit => {}
            Value::Bool(flag) => out.push((*flag).into()),
            Value::Int(number) => match scope.ty {
                Type::Int(IntType::I8 | IntType::U8) => out.push(*number as u8),
                Type::Int(IntType::I16 | IntType::U16) => out.extend_from_slice(&(*number as u16).to_le_bytes()),
                Type::Int(IntType::I32 | IntType::U32) => out.extend_from_slice(&(*number as u32).to_le_bytes()),
                _ => out.extend_from_slice(&number.to_le_bytes()),
            },
            Value::U64(number) => out.extend_from_slice(&number.to_le_bytes()),
            Value::F32(number) => out.extend_from_slice(&number.to_le_bytes()),
            Value::F64(number) => out.extend_from_slice(&number.to_le_bytes()),
            Value::I128(number) => out.extend_from_slice(&number.to_le_bytes()),
            Value::U128(number) => out.extend_from_slice(&number.to_le_bytes()),
            Value::I256(number) => out.extend_from_slice(&number.to_le_bytes()),
            Value::U256(number) => out.extend_from_slice(&number.to_le_bytes()),
            Value::String(text) => encode_bytes(text.as_bytes(), out),
            Value::Array(_) | Value::Product(_) | Value::Sum(_) => self.encode_parts(scope, out),
        }
    }

    fn encode_parts(&self, scope: &Scoped<'_>, out: &mut Vec<u8>) {
        let member = |value: &Value, it: &Member, out: &mut Vec<u8>| value.encode_in(&scope.enter(&it.ty), out);
        match (self, scope.ty) {
            (Value::Array(items), Type::Array(element)) => {
                out.extend((items.len() as u32).to_le_bytes());
                items.iter().for_each(|item| item.encode_in(&scope.enter(element), out));
            }
            (Value::Sum(variant), ty) => {
                out.push(variant.tag());
                ty.members().get(usize::from(variant.tag())).inspect(|it| member(variant.payload(), it, out));
            }
            (_, ty) => self.items().iter().zip(ty.members()).for_each(|(field, it)| member(field, it, out)),
        }
    }

    /// The length of its encoding.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::TypeName;

    fn read(ty: &Type, bytes: &[u8]) -> Result<Value, DecodeError> {
        Reader::new(bytes).value(ty)
    }

    #[test]
    fn a_value_comes_back_from_its_bytes() {
        let fields = [Type::Int(IntType::I16), Type::option(Type::String), Type::array(Type::Bool), Type::Timestamp];
        let ty = Type::product(None, fields.map(|ty| Member::new("field", ty)).into());
        let text = Value::option(Some(Value::string("é")));
        let value = Value::product([Value::Int(-2), text, Value::array([Value::Bool(true)]), Value::Int(1)]);
        let mut bytes = Vec::new();
        value.encode(&ty, &mut bytes);
        assert_eq!(hex::encode(&bytes), concat!("feff", "0002000000c3a9", "0100000001", "0100000000000000"));
        assert_eq!(value.encoded_len(&ty), bytes.len());
        assert_eq!(read(&ty, &bytes), Ok(value));
    }

    #[test]
    fn short_bytes_are_told_in_the_servers_words() {
        let error = read(&Type::Int(IntType::U64), &[0; 4]).unwrap_err();
        assert_eq!(error.to_string(), "data too short for u64: Expected 8, given 4");
    }

    #[test]
    fn a_huge_length_allocates_nothing() {
        assert!(matches!(read(&Type::array(Type::String), &[0xff; 4]), Err(DecodeError::TooShort { .. })));
        assert_eq!(read(&Type::array(Type::unit()), &[0xff; 4]), Err(DecodeError::PastLimit));
    }

    #[test]
    fn a_type_that_contains_itself_is_read_to_a_limit() {
        let next = Member::new("next", Type::option(Type::Recursive("Link".into())));
        let link = Type::product(Some(TypeName::new("Link", None)), vec![next]);
        assert!(read(&link, &[0, 0, 1]).is_ok());
        assert_eq!(read(&link, &[0; 1000]), Err(DecodeError::PastLimit));
    }
}
