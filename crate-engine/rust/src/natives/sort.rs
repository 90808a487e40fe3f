//! Sorting.

use super::{Native, cmp, cost, list};
use crate::vm::code::FieldOrder;
use crate::vm::{Machine, Val, VmResult};
use std::cmp::Ordering;
use std::mem::{swap, take};

/// The compiled sorts use insertion up to this length. Doing the same matters where an order is not total.
const INSERTION_LIMIT: usize = 20;
const RUN: usize = 4;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "by_callback" => |machine, _, args| {
            let (items, compare) = (machine.load(&args[0])?, machine.callback(&args[1])?);
            let sorted = items.as_slice()?;
            let order = match machine.field_order(&compare)? {
                Some(FieldOrder { field, is_reversed, fuel }) => {
                    let key = |item: &Val| item.fields().get(field as usize).cloned().unwrap_or_default();
                    let first = if is_reversed { Ordering::Greater } else { Ordering::Less };
                    order_of_keys(machine, &sorted.iter().map(key).collect::<Vec<_>>(), first, fuel.into())?
                }
                None => sorted_order(sorted.len(), &mut |a, b| {
                    let answer = machine.call(&compare, [&sorted[a], &sorted[b]])?;
                    machine.exert(cost::effort::CALLBACK)?;
                    // A callback without a jump never reaches a checkpoint itself.
                    machine.charge(0)?;
                    Ok(cmp::as_ordering(&answer)?.is_lt())
                })?,
            };
            drop(items);
            permute(machine, &args[0], &order)
        },
        "by_keys" => |machine, _, args| {
            let order = order_of_keys(machine, take(&mut args[1]).as_slice()?, Ordering::Less, cost::COMPARISON)?;
            permute(machine, &args[0], &order)
        },
        _ => return None,
    })
}

/// Sorts by a key. `first` is `Less` for a rising order and `Greater` for a falling one. Each comparison costs `fuel`.
fn order_of_keys(machine: &mut Machine, keys: &[Val], first: Ordering, fuel: u64) -> VmResult<Vec<usize>> {
    sorted_order(keys.len(), &mut |a, b| machine.charge(fuel).map(|()| keys[a].compare(&keys[b]) == Some(first)))
}

type IsLess<'a> = &'a mut dyn FnMut(usize, usize) -> VmResult<bool>;

/// The indexes up to `len` in a stable order. std's sorts cannot stop at an error, and panic on an inconsistent order.
fn sorted_order(len: usize, is_less: IsLess) -> VmResult<Vec<usize>> {
    let mut order: Vec<usize> = (0..len).collect();
    let mut width = if len <= INSERTION_LIMIT { INSERTION_LIMIT } else { RUN };
    for run in order.chunks_mut(width) {
        insertion_sort(run, is_less)?;
    }
    let mut merged = Vec::with_capacity(len);
    while width < len {
        merged.clear();
        for pair in order.chunks(width * 2) {
            let (left, right) = pair.split_at(width.min(pair.len()));
            merge(left, right, &mut merged, is_less)?;
        }
        swap(&mut order, &mut merged);
        width *= 2;
    }
    Ok(order)
}

fn insertion_sort(run: &mut [usize], is_less: IsLess) -> VmResult<()> {
    for mut at in 1..run.len() {
        while at > 0 && is_less(run[at], run[at - 1])? {
            run.swap(at, at - 1);
            at -= 1;
        }
    }
    Ok(())
}

fn merge(mut left: &[usize], mut right: &[usize], merged: &mut Vec<usize>, is_less: IsLess) -> VmResult<()> {
    let is_in_order = match (left.last(), right.first()) {
        (Some(last), Some(first)) => !is_less(*first, *last)?,
        _ => true,
    };
    while !is_in_order && let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if is_less(*b, *a)? {
            merged.push(*b);
            right = right_rest;
        } else {
            merged.push(*a);
            left = left_rest;
        }
    }
    merged.extend(left.iter().chain(right));
    Ok(())
}

fn permute(machine: &mut Machine, place: &Val, order: &[usize]) -> VmResult<Val> {
    list::rearrange(machine, place, |items| {
        let sorted: Vec<Val> = order.iter().filter_map(|index| items.get_mut(*index).map(take)).collect();
        items.iter_mut().zip(sorted).for_each(|(slot, item)| *slot = item);
        Ok(())
    })
}
