//! Sequences that have gone far beyond their tables' rows, as that of a table of sessions has.
//!
//! A module can only wind a new sequence by drawing its numbers one by one. The calls that do nothing else are all alike,
//! so they are counted and not played. The last numbers are still drawn by the generated code, which the proof checks.

use rehearsal_database::migrate::{Move, Origin, Target};
use rehearsal_database::store::{Store, Table};
use rehearsal_host::program::Staging;

/// How many numbers are played, beyond two for each row.
const PLAYED: i128 = 2_000;

/// The highest number that the old table has given or holds, which the target's sequence on this column must pass.
pub fn highest(old: &Table, target: &Target, column: usize) -> i128 {
    let (origin, ty) = (&target.origins[column], &target.table.columns[column].ty);
    let next = if let Origin::Taken(source, _) = origin { old.clone().next_number(*source) } else { None };
    let given = next.and_then(|next| Some(next.as_i128()? - 1)).filter(|_| !old.is_empty() && origin.is_known());
    old.scan().filter_map(|row| origin.apply(&row, ty)?.as_i128()).chain(given).max().unwrap_or(0)
}

/// The store with each new sequence near its goal, and how many numbers that leaves out.
pub fn skip_ahead(store: &Store, moving: &Move, staging: &Staging) -> Option<(Store, u128)> {
    let (old, mut ahead, mut skipped) = (store.named(&moving.from.name)?, store.clone(), 0u128);
    for target in &moving.targets {
        for column in target.kept_numbers() {
            let numbers = highest(old, target, column).saturating_sub(2 * old.len() as i128 + PLAYED).max(0);
            ahead.table_mut(store.position(&staging.name_of(&target.table))?)?.number_after(column, numbers);
            skipped = skipped.saturating_add(numbers.unsigned_abs());
        }
    }
    Some((ahead, skipped))
}
