//! Estimates how much of the server's stacks a function's frame takes.
//!
//! A compiled module has two stacks, and traps when either is full. Wasmtime's own, of 512 KiB, holds return addresses
//! and spilled scalars. The module's, of 1 MiB in its memory, holds arrays, structs and whatever is borrowed. Only the
//! real build knows a frame's size, so the estimate is generous, and a call whose frames add up to
//! [`FULL_STACK`] has no verdict. docs/limits.md gives the margins that were measured.

use super::Linker;
use crate::items::Lang;
use crate::syntax::ast::Span;
use crate::types::{FloatTy, Head, Ty};
use crate::vm::FULL_STACK;
use crate::vm::code::Reg;

const WASMTIME_STACK: u64 = 512 << 10;
const MODULE_STACK: u64 = 1 << 20;
/// A frame may be this many times its estimate, as when the compiler inlines a callee or copies an array once more.
const MARGIN: u64 = 2;
/// A return address and the registers that a callee saves. The library's small functions are mostly inlined.
const USER_FRAME: u64 = 96;
const LIBRARY_FRAME: u64 = 16;
const SPILL_SLOT: u64 = 8;
/// The size of a type whose contents are on the heap, such as a `Vec`.
const HANDLE: u64 = 16;
const POINTER: u64 = 8;

/// A frame's share of [`FULL_STACK`], on whichever stack it fills faster.
pub(super) fn share(registers: Reg, bytes_in_memory: u64, is_users: bool) -> u32 {
    let native = if is_users { USER_FRAME } else { LIBRARY_FRAME } + SPILL_SLOT * u64::from(registers);
    let share_of = |bytes: u64, stack: u64| bytes.min(stack) * MARGIN * u64::from(FULL_STACK) / stack;
    share_of(native, WASMTIME_STACK).max(share_of(bytes_in_memory, MODULE_STACK)) as u32
}

impl Linker {
    /// About how much of the module's stack a variable or a temporary takes. A scalar or a pointer stays in a register.
    pub(super) fn bytes_on_stack(&self, ty: &Ty) -> u64 {
        if matches!(ty.head(), Head::Adt(_) | Head::Tuple | Head::Array) { self.rough_size(ty, 0) } else { 0 }
    }

    fn rough_size(&self, ty: &Ty, depth: u32) -> u64 {
        // These end the search in a type that contains itself, which is an error in any case.
        const MAX_DEPTH: u32 = 64;
        const MAX_TYPES: usize = 100_000;
        let items = &self.instances.items;
        let variants = match (ty.head(), ty.args()) {
            (Head::Bool, _) => return 1,
            (Head::Char | Head::Float(FloatTy::F32), _) => return 4,
            (Head::Int(ty), _) => return u64::from(ty.bits() / 8),
            _ if depth == MAX_DEPTH || self.sizes.borrow().len() >= MAX_TYPES => return HANDLE,
            (Head::Array, [element, length]) if let Head::Const(length) = length.head() => {
                return self.rough_size(element, depth + 1).saturating_mul(length as u64);
            }
            (Head::Adt(id), _) if items.lang.is_any(id, &[Lang::Box, Lang::Rc, Lang::Arc]) => return POINTER,
            // A cell is opaque as a `Vec` is, but holds its value in place.
            (Head::Adt(id), [value]) if items.def(id).has_attribute("opaque") && id != items.lang.id(Lang::Vec) => {
                return self.rough_size(value, depth + 1);
            }
            (Head::Adt(id), _) if items.def(id).has_attribute("opaque") => return HANDLE,
            (Head::Adt(id), _) => items.defs.variants(id).len(),
            (Head::Tuple, _) => 1,
            _ => return POINTER,
        };
        if let Some(&size) = self.sizes.borrow().get(ty) {
            return size;
        }
        let size_of_variant = |variant| {
            let fields = self.instances.field_types(ty, variant, Span::default()).unwrap_or_default();
            let sizes = fields.iter().map(|field| self.rough_size(field, depth + 1));
            let (total, largest) =
                sizes.fold((0u64, 1), |(total, largest), it| (total.saturating_add(it), it.max(largest)));
            // The largest field stands for the alignment, which is also what a tag takes.
            let alignment = largest.min(8).next_power_of_two();
            (total.min(MODULE_STACK) + if variants > 1 { alignment } else { 0 }).next_multiple_of(alignment)
        };
        let size = (0..variants).map(size_of_variant).max().unwrap_or(0);
        self.sizes.borrow_mut().insert(ty.clone(), size);
        size
    }
}
