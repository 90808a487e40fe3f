//! Moving values in and out of places.

use super::Native;
use std::mem::take;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "vacate" => |machine, _, args| machine.with_mut(&args[0], |value| Ok(take(value))),
        _ => return None,
    })
}
