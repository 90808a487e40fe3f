//! How the machine calls a function that is written in the engine.

use super::{Machine, Val, VmResult};
use crate::types::IntTy;

/// A native may take its arguments, leaving `Val::Unit`.
pub type Native = fn(&mut Machine<'_>, &Instantiation, &mut [Val]) -> VmResult<Val>;

/// What a native knows of the generic arguments that it was called with.
#[derive(Clone, Debug, Default)]
pub struct Instantiation {
    /// Those that are integer types, in order: the impl's first, then the function's own.
    pub ints: Vec<IntTy>,
}
