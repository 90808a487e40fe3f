//! Vectors, arrays and slices.

use super::{Native, cost};
use crate::types::IntTy;
use crate::vm::{Halt, Machine, Val, VmResult};
use std::mem::take;
use std::ops::Range;
use std::rc::Rc;

/// Growth by single items is checked against the memory limit once in this many.
const GROWTH_CHECK_INTERVAL: usize = 1024;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "new" => |_, _, _| Ok(Val::list([])),
        "with_capacity" => |machine, _, args| reserve(machine, args[0].as_usize()?).map(|()| Val::list([])),
        "check_room" => |machine, _, args| reserve(machine, args[0].as_usize()?).map(|()| Val::Unit),
        "len" => |_, _, args| Ok(Val::usize(args[0].as_slice()?.len())),
        "is_empty" => |_, _, args| Ok(Val::bool(args[0].as_slice()?.is_empty())),
        "window" => |_, _, args| args[0].window(range(&args[1..])?),
        "window_mut" => |machine, _, args| machine.window_mut(&args[0], range(&args[1..])?),
        "to_vec" => |machine, _, args| {
            let items = args[0].as_slice()?;
            allocate(machine, items.len())?;
            Ok(if let Val::List(_) = args[0] { take(&mut args[0]) } else { Val::list(items.iter().cloned()) })
        },
        "filled" => |machine, of, args| {
            let count = args[1].as_usize()?;
            let repeats_one_byte = is_zero(&args[0]) || of.ints.first() == Some(&IntTy::U8);
            if repeats_one_byte { allocate_in_bulk(machine, count) } else { allocate(machine, count) }?;
            Ok(Val::List(Rc::new(vec![take(&mut args[0]); count])))
        },
        "repeat" => |machine, _, args| {
            let items = args[0].as_slice()?;
            let len = items.len().saturating_mul(args[1].as_usize()?);
            allocate(machine, len)?;
            Ok(Val::list(items.iter().cycle().take(len).cloned()))
        },
        "flatten" => |machine, _, args| {
            let lists = args[0].as_slice()?.iter().map(Val::as_slice).collect::<VmResult<Vec<_>>>()?;
            allocate(machine, lists.iter().fold(0, |len, list| list.len().saturating_add(len)))?;
            Ok(Val::List(Rc::new(lists.concat())))
        },
        "position" => |machine, _, args| {
            let items = args[0].as_slice()?;
            let position = items.iter().position(|item| item.equals(&args[1]));
            machine.charge(cost::of(position.unwrap_or(items.len()), cost::ITEM))?;
            Ok(Val::option(position.map(Val::usize)))
        },
        "swap" => |machine, _, args| {
            let (a, b) = (args[1].as_usize()?, args[2].as_usize()?);
            machine.with_slice_mut(&args[0], |items| match [a, b].into_iter().find(|index| *index >= items.len()) {
                Some(index) => Err(Halt::panic(format!(
                    "index out of bounds: the len is {} but the index is {index}",
                    items.len()
                ))),
                None => {
                    items.swap(a, b);
                    Ok(Val::Unit)
                }
            })
        },
        "reverse" => |machine, _, args| {
            rearrange(machine, &args[0], |items| {
                items.reverse();
                Ok(())
            })
        },
        "rotate_left" => |machine, _, args| {
            let mid = args[1].as_usize()?;
            rearrange(machine, &args[0], |items| {
                require(mid <= items.len(), || "assertion failed: mid <= self.len()".into())?;
                items.rotate_left(mid);
                Ok(())
            })
        },
        "overwrite" => |machine, _, args| {
            let source = args[1].as_slice()?;
            rearrange(machine, &args[0], |items| {
                items.iter_mut().zip(source).for_each(|(item, new)| *item = new.clone());
                Ok(())
            })
        },
        "push" => |machine, _, args| {
            let item = take(&mut args[1]);
            let len = edit(machine, &args[0], |items| {
                items.push(item);
                Ok(items.len())
            })?;
            grown_by_one(machine, len)
        },
        "insert" => |machine, _, args| {
            let (index, item) = (args[1].as_usize()?, take(&mut args[2]));
            let len = edit(machine, &args[0], |items| {
                let len = items.len();
                require(index <= len, || format!("insertion index (is {index}) should be <= len (is {len})"))?;
                items.insert(index, item);
                Ok(len + 1)
            })?;
            machine.work_for_free(cost::of(len - index, cost::COPIED_BYTE))?;
            grown_by_one(machine, len)
        },
        "remove" => |machine, _, args| {
            let index = args[1].as_usize()?;
            let (item, len) = edit(machine, &args[0], |items| {
                let len = items.len();
                require(index < len, || format!("removal index (is {index}) should be < len (is {len})"))?;
                Ok((items.remove(index), len))
            })?;
            machine.work_for_free(cost::of(len - index, cost::COPIED_BYTE))?;
            Ok(item)
        },
        "swap_remove" => |machine, _, args| {
            let index = args[1].as_usize()?;
            edit(machine, &args[0], |items| {
                let len = items.len();
                require(index < len, || format!("swap_remove index (is {index}) should be < len (is {len})"))?;
                Ok(items.swap_remove(index))
            })
        },
        "truncate" => |machine, _, args| {
            let len = args[1].as_usize()?;
            edit(machine, &args[0], |items| {
                items.truncate(len);
                Ok(Val::Unit)
            })
        },
        "append" => |machine, _, args| {
            let added = args[1].as_slice()?;
            machine.charge(cost::of(added.len(), cost::ITEM))?;
            let len = edit(machine, &args[0], |items| {
                items.extend_from_slice(added);
                Ok(items.len())
            })?;
            reserve(machine, len).map(|()| Val::Unit)
        },
        "splice" => |machine, _, args| {
            let (replaced, added) = (range(&args[1..])?, args[3].as_slice()?);
            let (removed, len) = edit(machine, &args[0], |items| {
                items.get(replaced.clone()).ok_or_else(|| Halt::mismatch("a range of the list"))?;
                Ok((Val::list(items.splice(replaced.clone(), added.iter().cloned())), items.len()))
            })?;
            machine.charge(cost::of(len - replaced.start + replaced.len(), cost::COPIED_BYTE))?;
            reserve(machine, len).map(|()| removed)
        },
        _ => return None,
    })
}

/// The first two arguments, as a start and an end.
pub(super) fn range(args: &[Val]) -> VmResult<Range<usize>> {
    Ok(args[0].as_usize()?..args[1].as_usize()?)
}

fn require(holds: bool, panic_message: impl FnOnce() -> String) -> VmResult<()> {
    if holds { Ok(()) } else { Err(Halt::panic(panic_message())) }
}

pub(super) fn reserve(machine: &mut Machine, len: usize) -> VmResult<()> {
    machine.reserve(cost::of(len, size_of::<Val>() as u64))
}

/// Pays for a new list of `len` items.
pub(super) fn allocate(machine: &mut Machine, len: usize) -> VmResult<()> {
    reserve(machine, len)?;
    machine.charge(cost::ALLOCATION + cost::of(len, cost::ITEM))
}

/// Pays for a new list that compiled code fills or copies as one block of memory.
fn allocate_in_bulk(machine: &mut Machine, len: usize) -> VmResult<()> {
    reserve(machine, len)?;
    machine.charge(cost::ALLOCATION)?;
    machine.work_for_free(cost::of(len, cost::ITEM))
}

fn is_zero(item: &Val) -> bool {
    matches!(item, Val::Int(0) | Val::U64(0) | Val::F32(0.0) | Val::F64(0.0))
}

fn grown_by_one(machine: &mut Machine, len: usize) -> VmResult<Val> {
    // A compiled vector allocates for its first item, and then whenever it doubles from four.
    if len == 1 || (len > 4 && (len - 1).is_power_of_two()) {
        machine.charge(cost::ALLOCATION)?;
    }
    if len.is_multiple_of(GROWTH_CHECK_INTERVAL) {
        reserve(machine, len)?;
    }
    Ok(Val::Unit)
}

fn edit<T>(machine: &mut Machine, place: &Val, change: impl FnOnce(&mut Vec<Val>) -> VmResult<T>) -> VmResult<T> {
    machine.with_mut(place, |list| change(list.as_vec_mut()?))
}

/// Changes a whole slice, and pays by its length.
pub(super) fn rearrange(
    machine: &mut Machine,
    place: &Val,
    change: impl FnOnce(&mut [Val]) -> VmResult<()>,
) -> VmResult<Val> {
    let len = machine.with_slice_mut(place, |items| change(items).map(|()| items.len()))?;
    machine.charge(cost::of(len, cost::ITEM))?;
    Ok(Val::Unit)
}
