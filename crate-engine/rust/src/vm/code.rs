//! The instructions, and a function made of them.

use super::arithmetic::{Operator, Orderings, Scalar};
use super::{Instantiation, Native, Val};
use crate::syntax::ast::{Name, Span};
use crate::types::IntTy;
use std::cell::OnceCell;

/// A slot of the running function's frame. Its parameters come first.
pub type Reg = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

/// A method of trait objects, whatever the type behind them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Selector(pub u32);

impl Selector {
    /// Calling a `dyn Fn`, `dyn FnMut` or `dyn FnOnce`.
    pub const CALL: Selector = Selector(0);
}

/// A trait object is a record of one field, and its variant is the number of the type behind it. With this bit, the
/// field is not the value but a place that holds it.
pub const INDIRECT: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Copy(Reg),
    /// Leaves the register empty, so that the value is not shared and can be changed in place.
    Take(Reg),
    Constant(u16),
}

/// A run of a function's operands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Operands {
    pub start: u32,
    pub end: u32,
}

impl Operands {
    #[inline(always)]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Instructions are not charged one by one. A return pays for all the instructions above it, as if the function had run
/// straight through, and each jump corrects that: a jump back pays for the instructions that it repeats, and a jump
/// forward refunds those that it skips.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub pc: u32,
    pub fuel: i32,
}

/// `place` is a register that holds a `&mut`.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Instruction {
    Move { to: Reg, value: Operand },
    Release { register: Reg },

    Integer { operator: Operator, ty: IntTy, to: Reg, left: Reg, right: Reg },
    IntegerWith { operator: Operator, ty: IntTy, to: Reg, left: Reg, right: i64 },
    /// For floats and 128-bit integers.
    Arithmetic { operator: Operator, to: Reg, left: Reg, right: Reg },
    Cast { ty: Scalar, to: Reg, value: Reg },
    /// Gives the `Option<Ordering>` of two structural values.
    Compare { to: Reg, left: Reg, right: Reg },

    Jump { target: Target },
    Branch { when: Orderings, left: Reg, right: Reg, target: Target },
    BranchWith { when: Orderings, left: Reg, right: i32, target: Target },
    BranchNone { is_none: bool, value: Reg, target: Target },
    BranchUnlessVariant { value: Reg, variant: u32, target: Target },
    /// Adds one to the counter, and jumps unless that is the end.
    Step { counter: Reg, end: Reg, target: Target },

    Record { to: Reg, variant: u32, fields: Operands },
    List { to: Reg, items: Operands },
    Variant { to: Reg, value: Reg },
    Field { to: Reg, record: Operand, field: u32 },
    /// Empties the field, unless the record is shared.
    TakeField { to: Reg, record: Reg, field: u32 },
    SetField { record: Reg, field: u32, value: Operand },
    Element { to: Reg, list: Operand, index: Reg },
    SetElement { list: Reg, index: Reg, value: Operand },
    Length { to: Reg, list: Operand },

    Borrow { to: Reg, register: Reg },
    BorrowField { to: Reg, place: Reg, field: u32 },
    BorrowElement { to: Reg, place: Reg, index: Reg },
    Load { to: Reg, place: Reg },
    LoadField { to: Reg, place: Reg, field: u32 },
    LoadElement { to: Reg, place: Reg, index: Reg },
    LoadLength { to: Reg, place: Reg },
    Store { place: Reg, value: Operand },
    StoreField { place: Reg, field: u32, value: Operand },
    StoreElement { place: Reg, index: Reg, value: Operand },

    Call { to: Reg, function: FunctionId, args: Operands },
    CallPointer { to: Reg, pointer: Reg, args: Operands },
    Native { to: Reg, native: u32, args: Operands },
    /// Gives a pointer to a trait object's method.
    Method { to: Reg, object: Reg, selector: Selector },
    /// Gives the value of a constant or static, which `initializer` works out the first time.
    Global { to: Reg, initializer: FunctionId, is_static: bool },
    Return { value: Operand, released: Released, fuel: u32 },
}

/// The registers that a return must empty, as a run of the function's `released`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Released {
    pub count: u16,
    pub start: u32,
}

#[derive(Default)]
pub struct Function {
    /// `None` for a function that the user did not write.
    pub name: Option<Name>,
    pub registers: Reg,
    /// How much of the server's stack its frame takes, out of [`FULL_STACK`](super::FULL_STACK).
    pub stack_share: u32,
    pub code: Vec<Instruction>,
    /// Where each instruction comes from.
    pub spans: Vec<Span>,
    /// The price of the instructions before each one, and then of them all.
    pub fuel_before: Vec<u32>,
    pub operands: Vec<Operand>,
    pub released: Vec<Reg>,
    pub constants: Vec<Val>,
    pub natives: Vec<(Native, Instantiation)>,
    /// The result of a constant's initializer, once it is known.
    pub value: OnceCell<Val>,
}

/// An order of records that a sort can follow without calling the function that gives it.
pub struct FieldOrder {
    pub field: u32,
    pub is_reversed: bool,
    /// What a call would cost.
    pub fuel: u32,
}

impl Function {
    /// What it returns, if it does nothing else.
    pub fn literal(&self) -> Option<&Val> {
        let &Instruction::Return { value: Operand::Constant(index), .. } = self.code.first()? else { return None };
        self.constants.get(usize::from(index))
    }

    /// What it compares, if it is no more than `|a, b| a.field.cmp(&b.field)` or the reverse of that.
    pub fn field_order(&self) -> Option<FieldOrder> {
        use Instruction::{Compare, Field, Return};
        use Operand::{Copy, Take};
        let [
            Field { to: first, record: Copy(a) | Take(a), field },
            Field { to: second, record: Copy(b) | Take(b), field: other_field },
            Compare { to, left, right },
            ref rest @ ..,
        ] = self.code[..]
        else {
            return None;
        };
        let releases = rest.iter().take_while(|it| matches!(it, Instruction::Release { .. })).count();
        let &Return { value: Copy(result) | Take(result), fuel, .. } = rest.get(releases)? else { return None };
        let compares_them = (first, second, field, to) == (left, right, other_field, result);
        (compares_them && matches!((a, b), (0, 1) | (1, 0))).then_some(FieldOrder { field, is_reversed: a == 1, fuel })
    }
}
