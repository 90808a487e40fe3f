//! The two steps of a `BTreeMap` that grouping takes for each row. The library's `btree_map.rs` has the layout.

use super::{Native, cost};
use crate::vm::{Halt, Machine, Val, VmResult, project};
use std::cmp::Ordering;

const LEAF: usize = 256;
/// The fields that hold a table's leaves, and an entry's value.
const LEAVES: u32 = 0;
const VALUE: u32 = 1;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "find" => |machine, _, args| search(machine, &args[0], &args[1]),
        "value_mut" => |_, _, args| {
            let at = args[1].as_usize()?;
            let leaf = project(&project(&args[0], LEAVES)?, (at / LEAF) as u32)?;
            project(&project(&leaf, (at % LEAF) as u32)?, VALUE)
        },
        _ => return None,
    })
}

/// The number of the entry with this key, or else that of the vacancy.
fn search(machine: &mut Machine, table: &Val, key: &Val) -> VmResult<Val> {
    let leaves = table.fields().get(LEAVES as usize).ok_or_else(|| Halt::mismatch("a map"))?.as_slice()?;
    let compare = |entry: &Val| match entry.fields() {
        [own, ..] => own.compare(key).unwrap_or(Ordering::Less),
        [] => Ordering::Less,
    };
    let is_before = |leaf: &Val| leaf.as_slice().is_ok_and(|leaf| leaf.last().is_some_and(|it| compare(it).is_lt()));
    let leaf = leaves.partition_point(is_before);
    let found = leaves.get(leaf).map_or(Ok(&[][..]), Val::as_slice)?.binary_search_by(compare);

    let first_len = leaves.first().map_or(Ok(0), |leaf| leaf.as_slice().map(<[Val]>::len))?;
    machine.charge(cost::of((leaves.len() * first_len + 1).ilog2() as usize, cost::COMPARISON))?;
    let number = |index| Val::usize(leaf * LEAF + index);
    Ok(Val::result(found.map(number).map_err(number)))
}
