//! Sorted names. The page shares this one set: each type that it sorts or collects into one adds 2 kB to its download.

use std::collections::BTreeSet;

/// Each of these names once.
pub fn names<'a>(names: impl IntoIterator<Item = &'a String>) -> BTreeSet<String> {
    let mut sorted = BTreeSet::new();
    sorted.extend(names.into_iter().cloned());
    sorted
}
