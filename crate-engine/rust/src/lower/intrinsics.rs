//! The library's `#[intrinsic]` functions, which depend on their type arguments.

use super::assemble::Value;
use super::facts::{Fact, NONE, SOME, Shape};
use super::function::{Goal, Lowering};
use super::runtime;
use crate::items::Lang;
use crate::problem::Checked;
use crate::types::{FloatTy, Head, IntTy, Ty};
use crate::vm::Val;
use crate::vm::arithmetic::Scalar;
use crate::vm::code::Instruction;

const POINTER_BYTES: u64 = 4;
const MAX_MEASURED_DEPTH: u32 = 8;

impl Lowering<'_> {
    pub fn intrinsic(&mut self, name: &str, types: &[Ty], args: Vec<Value>, output: &Ty, goal: Goal) -> Checked<Value> {
        let first = args.first().cloned().unwrap_or(Value::UNIT);
        Ok(match (name, types.first()) {
            ("transmute", _) => first,
            ("panic", _) => self.runtime(runtime::panic, args, output, goal),
            ("unsupported", _) if let Some(Val::Str(reason)) = first.as_constant() => {
                return Err(self.unsupported(&**reason));
            }
            ("variant_index", Some(ty)) => self.variant_index(first, ty),
            ("discriminant", Some(ty)) => {
                let discriminant = self.discriminant(first, ty)?;
                self.convert(discriminant, Scalar::Int(IntTy::I64), goal)
            }
            ("type_name", Some(ty)) => Value::Constant(Val::str(self.items.printer().show_in_full(ty))),
            ("is_structural", Some(ty)) => Value::Constant(Val::bool(self.holds(Fact::WhollyStructural, ty))),
            ("size_of", Some(ty)) => match self.size_and_alignment(ty, MAX_MEASURED_DEPTH) {
                Some((size, _)) => Value::Constant(Val::wrapping(IntTy::Usize, size.into())),
                None => return Err(self.unsupported(format!("the size of `{}`", self.items.printer().show(ty)))),
            },
            _ => return Err(self.internal(&format!("the intrinsic `{name}`"))),
        })
    }

    fn variant_index(&mut self, value: Value, ty: &Ty) -> Value {
        match (self.linker.shape(ty), value.as_constant()) {
            (Shape::Struct, _) => Value::Constant(Val::Int(0)),
            (Shape::Enum, Some(value)) => Value::Constant(Val::Int(value.variant().into())),
            (Shape::Enum, None) => {
                let (value, to) = (self.code.in_register(value), self.code.register(false));
                self.code.emit(Instruction::Variant { to, value });
                Value::Register(to)
            }
            (Shape::Option | Shape::NestedOption, _) => {
                let (value, is_none) = (self.code.in_register(value), self.code.label());
                self.jump_unless_variant(value, ty, SOME, is_none);
                self.either(Val::Int(SOME.into()), is_none, Val::Int(NONE.into()), Goal::Any)
            }
        }
    }

    /// As some integer, which is still to be converted.
    pub fn discriminant(&mut self, value: Value, ty: &Ty) -> Checked<Value> {
        let index = self.variant_index(value, ty);
        let Head::Adt(id) = ty.head() else { return Ok(index) };
        if self.items.defs.variants(id).iter().all(|variant| variant.discriminant.is_none()) {
            return Ok(index);
        }
        let number = |&value: &i128| i64::try_from(value).map_or_else(|_| Val::I128(value.into()), Val::Int);
        let table: Vec<Val> = self.items.discriminants(id)?.iter().map(number).collect();
        if let Some(known) = index.as_constant().and_then(|index| table.get(index.variant() as usize)) {
            return Ok(Value::Constant(known.clone()));
        }
        let (index, to) = (self.code.in_register(index), self.code.register(false));
        let list = self.code.operand(Value::Constant(Val::list(table)));
        self.code.emit(Instruction::Element { to, list, index });
        Ok(Value::Register(to))
    }

    /// On wasm32, for the types whose layout is certain without knowing the compiler's niches.
    fn size_and_alignment(&self, ty: &Ty, depth: u32) -> Option<(u64, u64)> {
        let (items, depth) = (self.items, depth.checked_sub(1)?);
        let plain = |bytes: u64| Some((bytes, bytes));
        if let Some(pointee) = ty.referent().or_else(|| items.lang.pointee(ty)) {
            return Some((POINTER_BYTES << u32::from(pointee.is_unsized()), POINTER_BYTES));
        }
        match (ty.head(), ty.args()) {
            (Head::Bool, _) => plain(1),
            (Head::Char | Head::Float(FloatTy::F32), _) => plain(4),
            (Head::Float(FloatTy::F64), _) => plain(8),
            (Head::Int(ty), _) => plain((ty.bits() / 8).into()),
            (Head::Array, [element, length]) if let Head::Const(length) = length.head() => {
                let (size, alignment) = self.size_and_alignment(element, depth)?;
                Some((size.checked_mul(length as u64)?, alignment))
            }
            (Head::Adt(id), _) if items.lang.is_any(id, &[Lang::Vec, Lang::String]) => {
                Some((3 * POINTER_BYTES, POINTER_BYTES))
            }
            (Head::Adt(id), _)
                if items.defs.is_library(id) || items.defs.is_enum(id) || items.def(id).has_attribute("repr") =>
            {
                None
            }
            (Head::Adt(_) | Head::Tuple, _) => {
                let (mut total, mut largest) = (0u64, 1);
                for field in self.linker.instances.field_types(ty, 0, self.code.span).ok()? {
                    let (size, alignment) = self.size_and_alignment(&field, depth)?;
                    (total, largest) = (total.checked_add(size)?, alignment.max(largest));
                }
                Some((total.checked_next_multiple_of(largest)?, largest))
            }
            _ => None,
        }
    }
}
