//! What lowered code needs too rarely for an instruction.

use crate::natives::cost;
use crate::vm::{Halt, Instantiation, Machine, Val, VmResult, in_cell};
use std::cell::RefCell;
use std::mem::take;
use std::rc::Rc;

/// How far into a cloned value its price is counted.
const PRICED_DEPTH: u32 = 3;

pub fn panic(_: &mut Machine, _: &Instantiation, args: &mut [Val]) -> VmResult<Val> {
    Err(Halt::panic(args[0].as_str()?))
}

pub fn unmatched(_: &mut Machine, _: &Instantiation, _: &mut [Val]) -> VmResult<Val> {
    Err(Halt::mismatch("an arm that matches"))
}

/// A `&mut` that does not depend on any frame.
pub fn in_new_cell(_: &mut Machine, _: &Instantiation, args: &mut [Val]) -> VmResult<Val> {
    Ok(in_cell(Rc::new(RefCell::new(take(&mut args[0])))))
}

pub fn behind(machine: &mut Machine, _: &Instantiation, args: &mut [Val]) -> VmResult<Val> {
    machine.behind(&args[0])
}

pub fn behind_mut(machine: &mut Machine, _: &Instantiation, args: &mut [Val]) -> VmResult<Val> {
    machine.behind_mut(&args[0])
}

/// The copy is shared until it is changed, but is paid for now.
pub fn clone(machine: &mut Machine, _: &Instantiation, args: &mut [Val]) -> VmResult<Val> {
    machine.charge(price_of_copy(&args[0], PRICED_DEPTH))?;
    Ok(take(&mut args[0]))
}

/// A list's first item stands for the others.
fn price_of_copy(value: &Val, depth: u32) -> u64 {
    match value {
        _ if depth == 0 => cost::ITEM,
        Val::Str(text) => cost::ALLOCATION + cost::of(text.len() / 8, cost::COPIED_BYTE),
        Val::Record(_, fields) => fields.iter().map(|field| price_of_copy(field, depth - 1)).sum(),
        Val::List(_) | Val::Window(_) if let Ok(items @ [first, ..]) = value.as_slice() => {
            cost::ALLOCATION + cost::of(items.len(), price_of_copy(first, depth - 1))
        }
        _ => cost::ITEM,
    }
}
