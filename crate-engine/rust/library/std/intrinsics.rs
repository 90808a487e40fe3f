//! What the lowerer does for the library.

/// The same value under another type.
#[intrinsic = "transmute"]
pub(crate) const fn transmute<A, B>(value: A) -> B;

#[intrinsic = "discriminant"]
pub(crate) const fn discriminant<T>(value: &T) -> isize;

#[intrinsic = "variant_index"]
pub(crate) const fn variant_index<T>(value: &T) -> u32;

#[intrinsic = "type_name"]
pub(crate) const fn type_name<T>() -> &str;

#[intrinsic = "size_of"]
pub(crate) const fn size_of<T>() -> usize;

/// Whether the machine's own copy, equality and order are `T`'s.
#[intrinsic = "is_structural"]
pub(crate) const fn is_structural<T>() -> bool;

#[intrinsic = "panic"]
pub(crate) const fn panic(message: String) -> !;

#[intrinsic = "unsupported"]
pub(crate) const fn unsupported(reason: &str) -> !;

/// Stops only a call that gets this far, and leaves the function runnable.
#[native = "mem::unsupported"]
pub(crate) const fn unsupported_if_reached(reason: &str) -> !;

/// Moves out of a borrow, without running `Clone`.
#[intrinsic = "transmute"]
pub(crate) const fn read<T>(value: &T) -> T;

/// Moves out of a place, which must be written before it is read again.
#[native = "mem::vacate"]
pub(crate) const fn vacate<T>(place: &mut T) -> T;

/// A filler for a slot that is never read.
pub(crate) const fn vacant<T>() -> T {
    transmute::<(), T>(())
}
