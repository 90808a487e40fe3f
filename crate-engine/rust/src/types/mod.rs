//! Rust's types.

mod predicate;
mod primitive;
mod ty;

pub use predicate::{Predicate, TraitRef};
pub use primitive::{FloatTy, IntTy};
pub use ty::{DefId, Head, Ty, TyKind, Tys, substitute_all};
