//! Moving values out of places, and giving up.

use super::{Native, cost};
use crate::vm::Halt;
use std::mem::take;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "vacate" => |machine, _, args| machine.with_mut(&args[0], |value| Ok(take(value))),
        "allocate" => |machine, _, args| machine.charge(cost::ALLOCATION).map(|()| take(&mut args[0])),
        "unsupported" => |_, _, args| Err(Halt::unsupported(args[0].as_str()?)),
        _ => return None,
    })
}
