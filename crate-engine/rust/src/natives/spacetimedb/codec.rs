//! Between the machine's values and the database's.
//!
//! Strings and 128-bit integers are shared, not copied. The work stands for BSATN's, and is priced as that is.

use super::{cost, wide};
use crate::natives::bytes;
use crate::vm::{Fields, Halt, Val, VmResult};
use rehearsal_database::value::{Row, U256, Value};
use std::rc::Rc;

/// Values of a type that contains itself are converted by recursion, which must not exhaust the stack.
const DEEPEST_VALUE: u32 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShapeId(usize);

/// How the machine holds a storable type.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// `()`, a string, or a number of at most 128 bits: the two sides hold it alike.
    Plain,
    Bool,
    /// A 256-bit integer or an identity.
    Wide,
    /// A struct around one integer, such as a timestamp.
    Wrapper,
    /// A struct around a `u256`'s bytes, the least significant first.
    Hash,
    /// A list of `u8`.
    Bytes,
    List(ShapeId),
    Struct(Vec<ShapeId>),
    /// The payload of each variant that has one.
    Enum(Vec<Option<ShapeId>>),
    Option(ShapeId),
    /// A type whose definition Rehearsal cannot see.
    Opaque(Rc<str>),
}

/// The shapes of one module's types, which may refer to each other in circles.
#[derive(Debug, Default)]
pub(crate) struct Shapes(Vec<Shape>);

impl Shapes {
    pub fn add(&mut self, shape: Shape) -> ShapeId {
        self.0.push(shape);
        ShapeId(self.0.len() - 1)
    }

    pub fn replace(&mut self, id: ShapeId, shape: Shape) {
        self.0[id.0] = shape;
    }

    pub fn codec(&self) -> Codec<'_> {
        Codec { shapes: &self.0, fuel: 0, text_written: 0, depth: 0 }
    }

    /// The shapes of a struct's fields.
    pub fn fields(&self, id: ShapeId) -> &[ShapeId] {
        match &self.0[id.0] {
            Shape::Struct(fields) => fields,
            _ => &[],
        }
    }
}

pub(crate) struct Codec<'a> {
    shapes: &'a [Shape],
    /// What the conversions so far would have cost.
    pub fuel: u64,
    /// The bytes of the strings that went to the database.
    pub text_written: usize,
    depth: u32,
}

impl Codec<'_> {
    pub fn row_to_database(&mut self, columns: &[ShapeId], row: &Val) -> VmResult<Row> {
        // Collecting results would hide the length, and cost a second allocation for each row.
        let mut failure = None;
        let cells = columns.iter().zip(row.fields()).map(|(&shape, field)| {
            self.value_to_database(shape, field).unwrap_or_else(|halt| {
                failure = Some(halt);
                Value::Unit
            })
        });
        let cells = cells.collect();
        failure.map_or(Ok(cells), Err)
    }

    pub fn row_to_machine(&mut self, columns: &[ShapeId], row: &[Value]) -> VmResult<Val> {
        let mut failure = None;
        let field = |index: usize| {
            self.value_to_machine(columns[index], &row[index]).unwrap_or_else(|halt| {
                failure = Some(halt);
                Val::Unit
            })
        };
        let count = columns.len().min(row.len());
        let record = if count == 0 { Val::Unit } else { Val::Record(0, Fields::from_fn(count, field)) };
        failure.map_or(Ok(record), Err)
    }

    #[inline(always)]
    pub fn value_to_database(&mut self, shape: ShapeId, value: &Val) -> VmResult<Value> {
        self.fuel += cost::WRITE_VALUE;
        match &self.shapes[shape.0] {
            Shape::Plain => self.plain_to_database(value),
            shape => self.nested(|codec| codec.compound_to_database(shape, value)),
        }
    }

    #[inline(always)]
    pub fn value_to_machine(&mut self, shape: ShapeId, value: &Value) -> VmResult<Val> {
        self.fuel += cost::READ_VALUE;
        match &self.shapes[shape.0] {
            Shape::Plain => self.plain_to_machine(value),
            shape => self.nested(|codec| codec.compound_to_machine(shape, value)),
        }
    }

    #[inline(always)]
    fn plain_to_database(&mut self, value: &Val) -> VmResult<Value> {
        Ok(match value {
            Val::Int(number) => Value::Int(*number),
            Val::U64(number) => Value::U64(*number),
            Val::F32(number) => Value::F32(*number),
            Val::F64(number) => Value::F64(*number),
            Val::I128(number) => Value::I128(number.clone()),
            Val::U128(number) => Value::U128(number.clone()),
            Val::Str(text) => {
                self.fuel += cost::WRITE_BUFFER;
                self.text_written = self.text_written.saturating_add(text.len());
                Value::String(text.clone())
            }
            Val::Unit => Value::Unit,
            _ => return Err(Halt::mismatch("a storable value")),
        })
    }

    #[inline(always)]
    fn plain_to_machine(&mut self, value: &Value) -> VmResult<Val> {
        Ok(match value {
            Value::Int(number) => Val::Int(*number),
            Value::U64(number) => Val::U64(*number),
            Value::F32(number) => Val::F32(*number),
            Value::F64(number) => Val::F64(*number),
            Value::I128(number) => Val::I128(number.clone()),
            Value::U128(number) => Val::U128(number.clone()),
            Value::String(text) => {
                let (len, wide) = (text.len() as u64, bytes::beyond_ascii(text) as u64);
                self.fuel += cost::READ_BUFFER + len + (wide * cost::CHECKED_WIDE_BYTE).min(len * cost::CHECKED_BYTE);
                Val::Str(text.clone())
            }
            Value::Unit => Val::Unit,
            _ => return Err(Halt::mismatch("a plain cell")),
        })
    }

    fn nested<T>(&mut self, convert: impl FnOnce(&mut Self) -> VmResult<T>) -> VmResult<T> {
        if self.depth == DEEPEST_VALUE {
            return Err(Halt::unsupported(format!("a stored value nested more than {DEEPEST_VALUE} deep")));
        }
        self.depth += 1;
        let converted = convert(self);
        self.depth -= 1;
        converted
    }

    fn compound_to_database(&mut self, shape: &Shape, value: &Val) -> VmResult<Value> {
        let only_field = || value.fields().first().ok_or_else(|| Halt::mismatch("a payload"));
        Ok(match (shape, value) {
            (Shape::Bool, _) => Value::Bool(value.as_bool()?),
            (Shape::Wide, _) if wide::is_signed(value) => Value::I256(Rc::new(wide::bits_of(value)?.as_i256())),
            (Shape::Wide, _) => Value::U256(Rc::new(wide::bits_of(value)?)),
            (Shape::Wrapper, _) => self.plain_to_database(only_field()?)?,
            (Shape::Hash, _) => Value::U256(Rc::new(U256::from_le_bytes(super::byte_array(only_field()?)?))),
            (Shape::Bytes, _) => {
                let bytes = value.as_slice()?;
                self.fuel += cost::WRITE_BUFFER + bytes.len() as u64 * cost::BLOCK_BYTE;
                Value::Array(Rc::new(bytes.iter().map(|byte| self.plain_to_database(byte)).collect::<VmResult<_>>()?))
            }
            (Shape::List(element), _) => {
                self.fuel += cost::WRITE_BUFFER;
                let items = value.as_slice()?.iter().map(|item| self.value_to_database(*element, item));
                Value::Array(Rc::new(items.collect::<VmResult<_>>()?))
            }
            (Shape::Struct(fields), _) => Value::product(self.row_to_database(fields, value)?),
            (Shape::Enum(_), Val::Int(variant)) => Value::sum(*variant as u8, Value::Unit),
            (Shape::Enum(payloads), Val::Record(variant, _)) => match payloads.get(*variant as usize) {
                Some(Some(payload)) => Value::sum(*variant as u8, self.value_to_database(*payload, only_field()?)?),
                _ => return Err(Halt::mismatch("a variant with a payload")),
            },
            (Shape::Option(_), Val::None) => Value::option(None),
            (Shape::Option(inner), _) => {
                let some = if self.is_option(*inner) { only_field()? } else { value };
                Value::option(Some(self.value_to_database(*inner, some)?))
            }
            (Shape::Opaque(path), _) => return Err(unseen(path)),
            _ => return Err(Halt::mismatch("a storable value")),
        })
    }

    fn compound_to_machine(&mut self, shape: &Shape, value: &Value) -> VmResult<Val> {
        Ok(match (shape, value) {
            (Shape::Bool, Value::Bool(truth)) => Val::bool(*truth),
            (Shape::Wide, Value::U256(number)) => wide::from_bits(**number, false),
            (Shape::Wide, Value::I256(number)) => wide::from_bits(number.as_u256(), true),
            (Shape::Wrapper, _) => Val::record([self.plain_to_machine(value)?]),
            (Shape::Hash, Value::U256(number)) => Val::record([bytes::list(&number.to_le_bytes())]),
            (Shape::Bytes, Value::Array(bytes)) => {
                self.fuel += cost::READ_BUFFER + bytes.len() as u64 * cost::BLOCK_BYTE;
                Val::List(Rc::new(bytes.iter().map(|byte| self.plain_to_machine(byte)).collect::<VmResult<_>>()?))
            }
            (Shape::List(element), Value::Array(items)) => {
                self.fuel += cost::READ_BUFFER;
                let items = items.iter().map(|item| self.value_to_machine(*element, item));
                Val::List(Rc::new(items.collect::<VmResult<_>>()?))
            }
            (Shape::Struct(fields), _) => self.row_to_machine(fields, value.items())?,
            (Shape::Enum(payloads), Value::Sum(variant)) => match payloads.get(usize::from(variant.tag())) {
                Some(Some(shape)) => {
                    Val::Record(variant.tag().into(), [self.value_to_machine(*shape, variant.payload())?].into())
                }
                Some(None) => Val::Int(variant.tag().into()),
                None => return Err(Halt::mismatch("a known variant")),
            },
            (Shape::Option(_), Value::Sum(variant)) if variant.tag() == 1 => Val::None,
            (Shape::Option(inner), Value::Sum(variant)) => {
                let some = self.value_to_machine(*inner, variant.payload())?;
                if self.is_option(*inner) { Val::Record(1, [some].into()) } else { some }
            }
            (Shape::Opaque(path), _) => return Err(unseen(path)),
            _ => return Err(Halt::mismatch("a cell of the column's type")),
        })
    }

    fn is_option(&self, shape: ShapeId) -> bool {
        matches!(self.shapes[shape.0], Shape::Option(_))
    }
}

fn unseen(path: &str) -> Box<Halt> {
    Halt::unsupported(format!("a value of the type `{path}`, whose definition is not in the module"))
}
