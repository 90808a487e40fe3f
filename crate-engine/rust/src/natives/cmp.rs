//! Comparing structural values.

use super::Native;
use crate::vm::{Val, VmResult};
use std::cmp::Ordering;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "equals" => |_, _, args| Ok(Val::bool(args[0].equals(&args[1]))),
        "compare" => |_, _, args| Ok(Val::option(args[0].compare(&args[1]).map(ordering))),
        _ => return None,
    })
}

pub(super) fn ordering(order: Ordering) -> Val {
    Val::Int(order as i64 + 1)
}

pub(super) fn as_ordering(value: &Val) -> VmResult<Ordering> {
    Ok(value.as_i64()?.cmp(&1))
}
