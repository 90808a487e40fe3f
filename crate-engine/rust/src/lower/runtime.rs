//! What lowered code needs too rarely for an instruction.

use crate::natives::cost;
use crate::vm::{Halt, Instantiation, Machine, Val, VmResult, in_cell};
use std::cell::RefCell;
use std::mem::take;
use std::rc::Rc;

/// How many parts of a cloned value are looked at to price it, and about how many of any one list.
const PRICED_PARTS: u32 = 256;
const SAMPLED_ITEMS: usize = 4;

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
    let mut visits_left = PRICED_PARTS;
    machine.charge(price_of_copy(&args[0], &mut visits_left))?;
    Ok(take(&mut args[0]))
}

/// A long list is priced by a few items that are spread over it, and stand for the others.
fn price_of_copy(value: &Val, visits_left: &mut u32) -> u64 {
    let Some(left) = visits_left.checked_sub(1) else { return cost::ITEM };
    *visits_left = left;
    match value {
        Val::Str(text) => cost::CLONED_BUFFER + cost::of(text.len() / 8, cost::COPIED_BYTE),
        Val::Record(_, fields) => price_of_copies(fields.iter(), visits_left),
        Val::List(_) | Val::Window(_) if let Ok(items @ [_, ..]) = value.as_slice() => {
            let sample = items.iter().step_by(items.len().div_ceil(SAMPLED_ITEMS));
            let each = price_of_copies(sample.clone(), visits_left) / sample.len() as u64;
            cost::of(items.len(), each).saturating_add(cost::CLONED_BUFFER)
        }
        _ => cost::ITEM,
    }
}

fn price_of_copies<'a>(values: impl Iterator<Item = &'a Val>, visits_left: &mut u32) -> u64 {
    values.fold(0, |total, value| total.saturating_add(price_of_copy(value, visits_left)))
}
