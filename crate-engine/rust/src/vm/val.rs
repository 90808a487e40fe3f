//! The machine's values.
//!
//! Aggregates are reference-counted and copied on write. `&T` and `Box<T>` are the value itself; `&mut T` is a place.

use super::place::Steps;
use super::{Fields, Halt, Place, VmResult, unpaid};
use crate::types::IntTy;
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// The wide tag leaves no padding, which makes a value a little quicker to move.
#[derive(Clone, Debug, Default)]
#[repr(u32)]
pub enum Val {
    /// `()`, a struct without fields, a function item, and what is left after a move.
    #[default]
    Unit,
    /// `Option::None`. `Some(x)` is `x` itself, unless `x` is an `Option` too: then it is variant 1 holding `x`.
    None,
    /// A `bool`, a `char`, the index of a variant without fields, or any integer type whose values all fit.
    Int(i64),
    U64(u64),
    F32(f32),
    F64(f64),
    /// A place on the stack: its slot, and a few steps down from there.
    Ref {
        slot: u32,
        steps: Steps,
    },
    I128(Rc<i128>),
    U128(Rc<u128>),
    /// A `String` or a `str`.
    Str(Rc<String>),
    /// A `Vec`, an array or a whole slice.
    List(Rc<Vec<Val>>),
    /// A shared borrow of part of a list.
    Window(Rc<Window>),
    /// A variant's index and fields. Structs, tuples and closures are variant 0.
    Record(u32, Fields),
    /// Any other place.
    Place(Rc<Place>),
    /// The storage that the copies of a `&Cell<T>` share.
    Cell(Rc<RefCell<Val>>),
    /// State that only natives understand, such as a scan over a table.
    Opaque(Rc<dyn Any>),
}

#[derive(Debug)]
pub struct Window {
    pub list: Rc<Vec<Val>>,
    pub range: std::ops::Range<usize>,
}

impl Val {
    pub fn bool(value: bool) -> Val {
        Val::Int(value.into())
    }

    pub fn usize(value: usize) -> Val {
        Val::Int(value as i64)
    }

    pub fn char(value: char) -> Val {
        Val::Int(u32::from(value).into())
    }

    pub fn str(text: impl Into<String>) -> Val {
        Val::Str(Rc::new(text.into()))
    }

    pub fn list(items: impl IntoIterator<Item = Val>) -> Val {
        Val::List(Rc::new(items.into_iter().collect()))
    }

    /// A struct or tuple with at least one field.
    pub fn record(fields: impl Into<Fields>) -> Val {
        Val::Record(0, fields.into())
    }

    /// An `Option<T>`, where `T` is no `Option` itself.
    pub fn option(value: Option<Val>) -> Val {
        value.unwrap_or(Val::None)
    }

    pub fn result(result: Result<Val, Val>) -> Val {
        thread_local!(static JUST_UNIT: Fields = [Val::Unit].into());
        match result {
            Ok(Val::Unit) => Val::Record(0, JUST_UNIT.with(Fields::clone)),
            Ok(value) => Val::Record(0, [value].into()),
            Err(error) => Val::Record(1, [error].into()),
        }
    }

    /// The integer of type `ty` with the low bits of `bits`.
    pub fn wrapping(ty: IntTy, bits: u128) -> Val {
        match ty {
            IntTy::I128 => Val::I128(Rc::new(bits as i128)),
            IntTy::U128 => Val::U128(Rc::new(bits)),
            _ => Val::wrapping_narrow(ty, bits as i64),
        }
    }

    /// As [`Val::wrapping`], for a type of at most 64 bits.
    #[inline(always)]
    pub fn wrapping_narrow(ty: IntTy, bits: i64) -> Val {
        if ty == IntTy::U64 { Val::U64(bits as u64) } else { Val::Int(ty.wrap(bits)) }
    }

    /// Whether it owns nothing, so that dropping it is no work.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        matches!(self, Val::Unit | Val::None | Val::Int(_) | Val::U64(_) | Val::F32(_) | Val::F64(_) | Val::Ref { .. })
    }

    /// As `drop`, with the common case inline.
    #[inline(always)]
    pub fn discard(self) {
        if self.is_plain() { std::mem::forget(self) } else { drop(self) }
    }

    /// As an assignment, with the common case inline.
    #[inline(always)]
    pub fn set(&mut self, value: Val) {
        if self.is_plain() { std::mem::forget(std::mem::replace(self, value)) } else { *self = value }
    }

    /// Sets it to [`Val::wrapping_narrow`], which is not first put together in memory and then copied.
    #[inline(always)]
    pub fn set_narrow(&mut self, ty: IntTy, bits: i64) {
        match self {
            Val::Int(slot) if ty != IntTy::U64 => *slot = ty.wrap(bits),
            Val::U64(slot) if ty == IntTy::U64 => *slot = bits as u64,
            _ => self.set(Val::wrapping_narrow(ty, bits)),
        }
    }

    /// As `clone`, with the common cases inline.
    #[inline(always)]
    pub fn copy(&self) -> Val {
        match *self {
            Val::Int(value) => Val::Int(value),
            Val::U64(value) => Val::U64(value),
            Val::Ref { slot, steps } => Val::Ref { slot, steps },
            Val::Record(variant, ref fields) => Val::Record(variant, fields.clone()),
            _ => self.clone(),
        }
    }

    /// The index of an enum's variant, unless the enum is `Option`.
    #[inline(always)]
    pub fn variant(&self) -> u32 {
        match *self {
            Val::Int(variant) => variant as u32,
            Val::Record(variant, _) => variant,
            _ => 0,
        }
    }

    /// A field or an element, no longer shared with any copy of the whole.
    #[inline(always)]
    pub fn part_mut(&mut self, index: usize) -> Option<&mut Val> {
        match self {
            Val::Record(_, fields) => fields.make_mut().get_mut(index),
            Val::List(items) => unshared(items).get_mut(index),
            _ => self.as_vec_mut().ok()?.get_mut(index),
        }
    }

    /// Any integer in two's complement, sign-extended.
    pub fn as_bits(&self) -> VmResult<u128> {
        match self {
            Val::Int(value) => Ok(*value as u128),
            Val::U64(value) => Ok((*value).into()),
            Val::I128(value) => Ok(**value as u128),
            Val::U128(value) => Ok(**value),
            _ => Err(Halt::mismatch("an integer")),
        }
    }

    /// An integer of at most 64 bits, in two's complement.
    #[inline(always)]
    pub fn as_i64(&self) -> VmResult<i64> {
        match self {
            Val::Int(value) => Ok(*value),
            Val::U64(value) => Ok(*value as i64),
            _ => Err(Halt::mismatch("an integer")),
        }
    }

    #[inline(always)]
    pub fn as_usize(&self) -> VmResult<usize> {
        Ok(self.as_i64()? as usize)
    }

    #[inline]
    pub fn as_bool(&self) -> VmResult<bool> {
        Ok(self.as_i64()? != 0)
    }

    pub fn as_char(&self) -> VmResult<char> {
        char::from_u32(self.as_i64()? as u32).ok_or_else(|| Halt::mismatch("a char"))
    }

    pub fn as_str(&self) -> VmResult<&str> {
        match self {
            Val::Str(text) => Ok(text),
            _ => Err(Halt::mismatch("a string")),
        }
    }

    pub fn as_string_mut(&mut self) -> VmResult<&mut String> {
        match self {
            Val::Str(text) => {
                unpaid::add(if Rc::strong_count(text) > 1 { (text.len() / unpaid::BYTES_PER_FUEL) as u64 } else { 0 });
                Ok(Rc::make_mut(text))
            }
            _ => Err(Halt::mismatch("a string")),
        }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> VmResult<&[Val]> {
        match self {
            Val::List(items) => Ok(items),
            Val::Window(window) => window.list.get(window.range.clone()).ok_or_else(|| Halt::mismatch("a window")),
            _ => Err(Halt::mismatch("a list")),
        }
    }

    pub fn as_vec_mut(&mut self) -> VmResult<&mut Vec<Val>> {
        if let Val::Window(_) = self {
            *self = Val::List(Rc::new(self.as_slice()?.to_vec()));
        }
        match self {
            Val::List(items) => Ok(unshared(items)),
            _ => Err(Halt::mismatch("a list")),
        }
    }

    /// The elements in `range` of a list, without copying them.
    pub fn window(&self, range: std::ops::Range<usize>) -> VmResult<Val> {
        let (list, offset) = match self {
            Val::List(list) => (list.clone(), 0),
            Val::Window(window) => (window.list.clone(), window.range.start),
            _ => return Err(Halt::mismatch("a list")),
        };
        Ok(Val::Window(Rc::new(Window { list, range: offset + range.start..offset + range.end })))
    }

    /// The fields of a struct, tuple or variant.
    #[inline(always)]
    pub fn fields(&self) -> &[Val] {
        match self {
            Val::Record(_, fields) => fields,
            _ => &[],
        }
    }

    pub fn as_opaque<T: Any>(&self) -> VmResult<&T> {
        match self {
            Val::Opaque(state) => state.downcast_ref(),
            _ => None,
        }
        .ok_or_else(|| Halt::mismatch("a native's own state"))
    }
}

#[inline(always)]
fn unshared(items: &mut Rc<Vec<Val>>) -> &mut Vec<Val> {
    if Rc::strong_count(items) > 1 {
        unpaid::add(items.len() as u64);
    }
    Rc::make_mut(items)
}
