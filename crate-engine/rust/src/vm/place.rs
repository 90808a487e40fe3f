//! What a `&mut T` points at, and the way there.

use super::{Halt, Val, VmResult};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// A place too deep for [`Val::Ref`], inside a cell, or covering part of a list.
#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    /// Field and element numbers, from the root down.
    pub path: Vec<u32>,
    /// The elements covered, where the place is part of a list.
    pub window: Option<Range<u32>>,
}

#[derive(Clone, Debug)]
pub enum Root {
    Stack(u32),
    Cell(Rc<RefCell<Val>>),
}

/// A short path of field and element numbers, packed into one word so that a `&mut` needs no allocation.
///
/// Read from the low end, each nibble holds one octal digit of a step, and its top bit says that the step has more
/// digits. A single set bit marks the end. So the path `[2, 9]`, where 9 is octal 11, is `0x1192`.
#[derive(Clone, Copy, Debug)]
pub struct Steps(u64);

impl Steps {
    pub const NONE: Steps = Steps(1);

    #[inline(always)]
    fn then(self, mut step: u32) -> Option<Steps> {
        let mut end = self.0.ilog2();
        let mut bits = self.0 ^ 1 << end;
        while end < 60 {
            let digit = u64::from(step & 7);
            step >>= 3;
            if step == 0 {
                return Some(Steps(bits | (digit | 16) << end));
            }
            bits |= (digit | 8) << end;
            end += 4;
        }
        None
    }
}

impl Iterator for Steps {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let (mut step, mut shift) = (0, 0);
        while self.0 > 1 {
            let nibble = self.0 as u32;
            self.0 >>= 4;
            step |= (nibble & 7) << shift;
            if nibble & 8 == 0 {
                return Some(step);
            }
            shift += 3;
        }
        None
    }
}

impl Place {
    fn of(place: &Val) -> VmResult<Place> {
        match place {
            Val::Ref { slot, steps } => Ok(Place { root: Root::Stack(*slot), path: steps.collect(), window: None }),
            Val::Place(place) => Ok(Place::clone(place)),
            _ => Err(lost()),
        }
    }
}

#[cold]
pub(super) fn lost() -> Box<Halt> {
    Halt::mismatch("a live borrow")
}

#[cold]
pub(super) fn out_of_bounds(len: usize, index: usize) -> Box<Halt> {
    Halt::panic(format!("index out of bounds: the len is {len} but the index is {index}"))
}

/// A place that is the whole of a cell.
pub fn in_cell(cell: Rc<RefCell<Val>>) -> Val {
    Val::Place(Rc::new(Place { root: Root::Cell(cell), path: Vec::new(), window: None }))
}

/// The place of a field, or of an element that is known to exist.
#[inline(always)]
pub fn project(place: &Val, step: u32) -> VmResult<Val> {
    if let Val::Ref { slot, steps } = *place
        && let Some(steps) = steps.then(step)
    {
        return Ok(Val::Ref { slot, steps });
    }
    project_far(place, step)
}

#[inline(never)]
fn project_far(place: &Val, step: u32) -> VmResult<Val> {
    let mut place = Place::of(place)?;
    let offset = place.window.take().map_or(0, |window| window.start);
    place.path.push(offset + step);
    Ok(Val::Place(Rc::new(place)))
}

pub(super) fn narrow_to(place: &Val, range: Range<usize>) -> VmResult<Val> {
    let mut place = Place::of(place)?;
    let offset = place.window.map_or(0, |window| window.start);
    place.window = Some(offset + range.start as u32..offset + range.end as u32);
    Ok(Val::Place(Rc::new(place)))
}

/// The part of its list that a place covers, if not all.
#[inline(always)]
pub(super) fn window(place: &Val) -> Option<Range<usize>> {
    let Val::Place(place) = place else { return None };
    place.window.as_ref().map(|window| window.start as usize..window.end as usize)
}

#[inline(always)]
fn descend(mut value: &Val, path: impl Iterator<Item = u32>) -> Option<&Val> {
    for step in path {
        value = match value {
            Val::Record(_, fields) => fields.get(step as usize)?,
            _ => value.as_slice().ok()?.get(step as usize)?,
        };
    }
    Some(value)
}

#[inline(always)]
fn descend_mut(mut value: &mut Val, path: impl Iterator<Item = u32>) -> Option<&mut Val> {
    for step in path {
        value = value.part_mut(step as usize)?;
    }
    Some(value)
}

/// Looks at what a place points at. For a window, that is the whole list.
#[inline(always)]
pub(super) fn inspect<T>(stack: &[Val], place: &Val, look: impl FnOnce(&Val) -> VmResult<T>) -> VmResult<T> {
    let far;
    let value = match *place {
        Val::Ref { slot, steps } => stack.get(slot as usize).and_then(|root| descend(root, steps)),
        _ => {
            far = fetch_far(stack, place);
            far.as_ref()
        }
    };
    look(value.ok_or_else(lost)?)
}

#[inline(never)]
fn fetch_far(stack: &[Val], place: &Val) -> Option<Val> {
    let Val::Place(place) = place else { return None };
    let path = place.path.iter().copied();
    match &place.root {
        Root::Stack(slot) => descend(stack.get(*slot as usize)?, path).cloned(),
        Root::Cell(cell) => descend(&cell.borrow(), path).cloned(),
    }
}

/// Changes what a place points at. For a window, that is the whole list.
#[inline(always)]
pub(super) fn modify<T>(stack: &mut [Val], place: &Val, change: impl FnOnce(&mut Val) -> VmResult<T>) -> VmResult<T> {
    let mut borrowed;
    let value = match place {
        Val::Ref { slot, steps } => stack.get_mut(*slot as usize).and_then(|root| descend_mut(root, *steps)),
        Val::Place(place) => match &place.root {
            Root::Stack(slot) => descend_far(stack.get_mut(*slot as usize), &place.path),
            Root::Cell(cell) => {
                borrowed = cell.borrow_mut();
                descend_far(Some(&mut borrowed), &place.path)
            }
        },
        _ => None,
    };
    change(value.ok_or_else(lost)?)
}

#[inline(never)]
fn descend_far<'v>(root: Option<&'v mut Val>, path: &[u32]) -> Option<&'v mut Val> {
    descend_mut(root?, path.iter().copied())
}

#[inline(always)]
pub(super) fn load(stack: &[Val], place: &Val) -> VmResult<Val> {
    inspect(stack, place, |value| match window(place) {
        None => Ok(value.copy()),
        Some(range) => value.window(range),
    })
}

#[inline]
pub(super) fn length(stack: &[Val], place: &Val) -> VmResult<usize> {
    match window(place) {
        None => inspect(stack, place, |list| Ok(list.as_slice()?.len())),
        Some(range) => Ok(range.len()),
    }
}

/// Where the element at `index` of a `&mut [T]` is in the whole list, which has `len` elements.
#[inline(always)]
pub(super) fn position(place: &Val, len: usize, index: usize) -> VmResult<usize> {
    let range = window(place).unwrap_or(0..len);
    if index < range.len() { Ok(range.start + index) } else { Err(out_of_bounds(range.len(), index)) }
}

pub(super) fn store(stack: &mut [Val], place: &Val, value: Val) -> VmResult<()> {
    modify(stack, place, |target| {
        match window(place) {
            None => target.set(value),
            Some(range) => drop(target.as_vec_mut()?.splice(range, value.as_slice()?.iter().cloned())),
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_the_same_whether_or_not_it_fits_in_a_word() {
        let path = [0, 7, 8, 1_000_000, 0, 63, 64, u32::MAX, 3];
        let mut place = Val::Ref { slot: 5, steps: Steps::NONE };
        for (count, step) in path.into_iter().enumerate() {
            place = project(&place, step).unwrap();
            assert_eq!(Place::of(&place).unwrap().path, path[..=count]);
        }
        assert!(matches!(place, Val::Place(_)));
    }
}
