//! The bodies of the library's `#[native]` functions.

mod mem;

use crate::rust::types::IntTy;
use crate::rust::vm::{Machine, Val, VmResult};

/// A native may take its arguments, leaving `Val::Unit`.
pub type Native = fn(&mut Machine<'_>, &Instantiation, &mut [Val]) -> VmResult<Val>;

/// What a native knows of the generic arguments that it was called with.
#[derive(Debug, Default)]
pub struct Instantiation {
    /// Those that are integer types, in order: the impl's first, then the function's own.
    pub ints: Vec<IntTy>,
}

/// The native that `#[native = "family::name"]` stands for.
pub fn find(path: &str) -> Option<Native> {
    let (family, name) = path.split_once("::")?;
    match family {
        "mem" => mem::find(name),
        _ => None,
    }
}
