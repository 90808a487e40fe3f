use super::BTreeMap;
use std::borrow::Borrow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::RangeBounds;

pub struct BTreeSet<T> {
    map: BTreeMap<T, ()>,
}

set_over_map!(BTreeSet, btree_map, Ord);

pub type Range<T> = Iter<T>;

fn arrange<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

impl<T> BTreeSet<T> {
    pub const fn new() -> Self {
        BTreeSet { map: BTreeMap::new() }
    }
    pub fn first(&self) -> Option<&T> {
        Some(self.map.first_key_value()?.0)
    }
    pub fn last(&self) -> Option<&T> {
        Some(self.map.last_key_value()?.0)
    }
    pub fn pop_first(&mut self) -> Option<T> {
        Some(self.map.pop_first()?.0)
    }
    pub fn pop_last(&mut self) -> Option<T> {
        Some(self.map.pop_last()?.0)
    }
}

impl<T: Ord> BTreeSet<T> {
    pub fn range<Q: Ord, R: RangeBounds<Q>>(&self, range: R) -> Range<T>
    where
        T: Borrow<Q>,
    {
        super::map::Keys(self.map.range_of::<Q, R>(range, "BTreeSet"))
    }
    pub fn append(&mut self, other: &mut Self) {
        self.map.append(&mut other.map)
    }
    pub fn split_off<Q: Ord>(&mut self, item: &Q) -> Self
    where
        T: Borrow<Q>,
    {
        BTreeSet { map: self.map.split_off::<Q>(item) }
    }
}

impl<T: Ord> PartialOrd for BTreeSet<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        PartialOrd::partial_cmp(&self.map, &other.map)
    }
}

impl<T: Ord> Ord for BTreeSet<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        Ord::cmp(&self.map, &other.map)
    }
}

impl<T: Hash> Hash for BTreeSet<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Hash::hash(&self.map, state)
    }
}
