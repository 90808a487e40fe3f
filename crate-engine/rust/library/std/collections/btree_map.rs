//! Entries lie in order in a list of short lists, the leaves, so that an insertion moves few of them.

use super::map::{parts, parts_mut};
use std::borrow::Borrow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::intrinsics::is_structural;
use std::iter::{SizeHint, exactly};
use std::ops::{Bound, RangeBounds};

pub struct BTreeMap<K, V> {
    pub(crate) table: Table<K, V>,
}

map_over_table!(BTreeMap, Ord);

impl<K, V> BTreeMap<K, V> {
    pub const fn new() -> Self {
        BTreeMap { table: Table::new() }
    }
    const fn with_table(table: Table<K, V>) -> Self {
        BTreeMap { table }
    }
    pub fn first_key_value(&self) -> Option<(&K, &V)> {
        Some(parts(self.table.leaves.first()?.first()?))
    }
    pub fn last_key_value(&self) -> Option<(&K, &V)> {
        Some(parts(self.table.leaves.last()?.last()?))
    }
    pub fn pop_first(&mut self) -> Option<(K, V)> {
        Some(self.first_entry()?.remove_entry())
    }
    pub fn pop_last(&mut self) -> Option<(K, V)> {
        Some(self.last_entry()?.remove_entry())
    }

    pub fn first_entry(&mut self) -> Option<OccupiedEntry<K, V>> {
        if self.is_empty() { None } else { Some(OccupiedEntry { at: 0, table: &mut self.table }) }
    }

    pub fn last_entry(&mut self) -> Option<OccupiedEntry<K, V>> {
        if self.is_empty() {
            None
        } else {
            Some(OccupiedEntry { at: self.table.before(self.table.end()), table: &mut self.table })
        }
    }
}

impl<K: Ord, V> BTreeMap<K, V> {
    pub fn range<Q: Ord, R: RangeBounds<Q>>(&self, range: R) -> Range<K, V>
    where
        K: Borrow<Q>,
    {
        self.range_of::<Q, R>(range, "BTreeMap")
    }

    pub(crate) fn range_of<Q: Ord, R: RangeBounds<Q>>(&self, range: R, collection: &str) -> Range<K, V>
    where
        K: Borrow<Q>,
    {
        let (front, back) = self.table.span::<Q, R>(range, collection);
        Iter { table: &self.table, front, back }
    }

    pub fn range_mut<Q: Ord, R: RangeBounds<Q>>(&mut self, range: R) -> RangeMut<K, V>
    where
        K: Borrow<Q>,
    {
        let (front, back) = self.table.span::<Q, R>(range, "BTreeMap");
        IterMut { table: &mut self.table, front, back }
    }

    pub fn append(&mut self, other: &mut Self) {
        <Self as Extend<(K, V)>>::extend(self, std::mem::take(other))
    }

    pub fn split_off<Q: Ord>(&mut self, key: &Q) -> Self
    where
        K: Borrow<Q>,
    {
        let mut entries = std::mem::take(self).table.into_entries();
        let rest = entries.split_off(entries.partition_point(|entry| *<K as Borrow<Q>>::borrow(&entry.0) < *key));
        self.table = Table::from_sorted(entries);
        BTreeMap { table: Table::from_sorted(rest) }
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for BTreeMap<K, V> {
    /// Of equal keys the last is kept, unlike with `insert`.
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key::<&K, _>(|entry| &entry.0);
        entries.reverse();
        entries.dedup_by(|a, b| a.0 == b.0);
        entries.reverse();
        BTreeMap { table: Table::from_sorted(entries) }
    }
}

impl<K: PartialEq, V: PartialEq> PartialEq for BTreeMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && Iterator::eq(self.iter(), other.iter())
    }
}

impl<K: Eq, V: Eq> Eq for BTreeMap<K, V> {}

impl<K: PartialOrd, V: PartialOrd> PartialOrd for BTreeMap<K, V> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Iterator::partial_cmp(self.iter(), other.iter())
    }
}

impl<K: Ord, V: Ord> Ord for BTreeMap<K, V> {
    fn cmp(&self, other: &Self) -> Ordering {
        Iterator::cmp(self.iter(), other.iter())
    }
}

impl<K: Hash, V: Hash> Hash for BTreeMap<K, V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        for entry in self.iter() {
            Hash::hash(&entry, state);
        }
    }
}

/// A leaf is halved when it reaches this length. An entry's number is `leaf * LEAF + index`. The natives know it too.
const LEAF: usize = 256;

/// No leaf is empty. A vacancy is the number of the entry after it, or `end()`.
#[derive(Clone)]
pub(crate) struct Table<K, V> {
    leaves: Vec<Vec<(K, V)>>,
    len: usize,
}

#[native = "leaves::find"]
fn find_structural<K, V, Q>(table: &Table<K, V>, key: &Q) -> Result<usize, usize>;

impl<K, V> Table<K, V> {
    const fn new() -> Self {
        Table { leaves: Vec::new(), len: 0 }
    }
    const fn len(&self) -> usize {
        self.len
    }
    fn end(&self) -> usize {
        self.leaves.len() * LEAF
    }
    fn at(&self, at: usize) -> &(K, V) {
        &self.leaves[at / LEAF][at % LEAF]
    }
    fn at_mut(&mut self, at: usize) -> &mut (K, V) {
        &mut self.leaves[at / LEAF][at % LEAF]
    }
    #[native = "leaves::value_mut"]
    fn value_mut(&mut self, at: usize) -> &mut V;
    fn iter(&self) -> Iter<K, V> {
        Iter { front: 0, back: self.end(), table: self }
    }
    fn iter_mut(&mut self) -> IterMut<K, V> {
        IterMut { front: 0, back: self.end(), table: self }
    }
    fn into_entries(self) -> Vec<(K, V)> {
        std::slice::flatten::<Vec<(K, V)>, (K, V)>(&self.leaves)
    }

    fn from_sorted(entries: Vec<(K, V)>) -> Self {
        Table { leaves: entries.chunks(LEAF / 2).map(|leaf| leaf.read_all()).collect(), len: entries.len() }
    }

    fn after(&self, at: usize) -> usize {
        if at % LEAF + 1 < self.leaves[at / LEAF].len() { at + 1 } else { (at / LEAF + 1) * LEAF }
    }

    fn before(&self, at: usize) -> usize {
        if at % LEAF > 0 { at - 1 } else { at - LEAF + self.leaves[at / LEAF - 1].len() - 1 }
    }

    fn count_between(&self, front: usize, back: usize) -> usize {
        self.leaves.window(front / LEAF, back / LEAF).iter().map(Vec::len).sum::<usize>() + back % LEAF - front % LEAF
    }

    #[inline]
    fn find<Q: Ord>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        if is_structural::<K>() && <K as Borrow<Q>>::IS_SAME_VALUE {
            return find_structural(self, key);
        }
        let compare = |entry: &(K, V)| Q::cmp(key, <K as Borrow<Q>>::borrow(&entry.0)).reverse();
        let leaf = self.leaves.partition_point(|leaf| compare(&leaf[leaf.len() - 1]).is_lt());
        let Some(entries) = self.leaves.get(leaf) else { return Err(self.end()) };
        entries.binary_search_by(compare).map(|index| leaf * LEAF + index).map_err(|index| leaf * LEAF + index)
    }

    /// The numbers of the first entry in `range` and of the first after it.
    fn span<Q: Ord, R: RangeBounds<Q>>(&self, range: R, collection: &str) -> (usize, usize)
    where
        K: Borrow<Q>,
    {
        let (start, end) = (range.start_bound(), range.end_bound());
        if self.len > 0
            && let (Bound::Included(low) | Bound::Excluded(low), Bound::Included(high) | Bound::Excluded(high)) =
                (start, end)
        {
            let is_open = matches!((start, end), (Bound::Excluded(_), Bound::Excluded(_)));
            assert!(!(is_open && low == high), "range start and end are equal and excluded in {collection}");
            assert!(low <= high, "range start is greater than range end in {collection}");
        }
        let edge = |key: &Q, is_after_key: bool| match self.find::<Q>(key) {
            Ok(at) if is_after_key => self.after(at),
            Ok(at) | Err(at) => at,
        };
        let front = match start {
            Bound::Included(key) => edge(key, false),
            Bound::Excluded(key) => edge(key, true),
            Bound::Unbounded => 0,
        };
        let back = match end {
            Bound::Included(key) => edge(key, true),
            Bound::Excluded(key) => edge(key, false),
            Bound::Unbounded => self.end(),
        };
        (front, back)
    }

    fn insert_at(&mut self, vacancy: usize, entry: (K, V)) -> usize {
        let (mut leaf, mut index) = (vacancy / LEAF, vacancy % LEAF);
        if self.len == 0 {
            self.leaves.push(Vec::new());
        } else if leaf == self.leaves.len() {
            leaf -= 1;
            index = self.leaves[leaf].len();
        }
        self.len += 1;
        self.leaves[leaf].insert(index, entry);
        if self.leaves[leaf].len() == LEAF {
            let upper = self.leaves[leaf].split_off(LEAF / 2);
            self.leaves.insert(leaf + 1, upper);
            if index >= LEAF / 2 {
                return (leaf + 1) * LEAF + index - LEAF / 2;
            }
        }
        leaf * LEAF + index
    }

    fn remove_at(&mut self, at: usize) -> (K, V) {
        self.len -= 1;
        let entry = self.leaves[at / LEAF].remove(at % LEAF);
        if self.leaves[at / LEAF].is_empty() {
            self.leaves.remove(at / LEAF);
        }
        entry
    }

    fn retain<F: FnMut(&K, &mut V) -> bool>(&mut self, mut is_kept: F) {
        let mut entries = std::mem::replace(self, Table::new()).into_entries();
        entries.retain_mut(|entry| is_kept(&entry.0, &mut entry.1));
        *self = Table::from_sorted(entries);
    }
}

macro_rules! table_iterator {
    ($Iter:ident, $Table:ty, $Item:ty, $parts:ident, $at:ident) => {
        pub struct $Iter<K, V> {
            table: $Table,
            front: usize,
            back: usize,
        }

        impl<K, V> Iterator for $Iter<K, V> {
            type Item = $Item;

            fn next(&mut self) -> Option<$Item> {
                let at = self.front;
                if at >= self.back {
                    return None;
                }
                self.front = self.table.after(at);
                Some($parts(self.table.$at(at)))
            }

            fn size_hint(&self) -> SizeHint {
                exactly(self.table.count_between(self.front, self.back))
            }
            fn last(mut self) -> Option<$Item> {
                self.next_back()
            }
        }

        impl<K, V> DoubleEndedIterator for $Iter<K, V> {
            fn next_back(&mut self) -> Option<$Item> {
                if self.front >= self.back {
                    return None;
                }
                self.back = self.table.before(self.back);
                Some($parts(self.table.$at(self.back)))
            }
        }

        impl<K, V> ExactSizeIterator for $Iter<K, V> {}
    };
}

table_iterator!(Iter, &Table<K, V>, (&K, &V), parts, at);
table_iterator!(IterMut, &mut Table<K, V>, (&K, &mut V), parts_mut, at_mut);

pub type Range<K, V> = Iter<K, V>;
pub type RangeMut<K, V> = IterMut<K, V>;

impl<K, V> Clone for Iter<K, V> {
    fn clone(&self) -> Self {
        Iter { table: self.table, front: self.front, back: self.back }
    }
}

impl<K: std::fmt::Debug, V: std::fmt::Debug> std::fmt::Debug for Iter<K, V> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
