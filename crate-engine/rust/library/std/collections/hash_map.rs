//! Entries lie in one list, in the order of insertion but for removals. The compiled order is arbitrary.

use super::map::parts_mut;
use std::borrow::Borrow;
pub use std::hash::{DefaultHasher, RandomState};
use std::hash::{Hash, Hasher};
use std::intrinsics::{is_structural, read, transmute};
use std::marker::PhantomData;

pub trait HashKey: Hash + Eq {}
impl<K: Hash + Eq> HashKey for K {}

pub struct HashMap<K, V, S = RandomState> {
    pub(crate) table: Table<K, V>,
    hasher: PhantomData<S>,
}

map_over_table!(HashMap<S>, HashKey);

impl<K, V> HashMap<K, V, RandomState> {
    #[not_const]
    pub fn new() -> Self {
        Self::default()
    }
    pub fn with_capacity(capacity: usize) -> Self {
        std::vec::check_room(capacity);
        Self::default()
    }
}

impl<K, V, S> HashMap<K, V, S> {
    const fn with_table(table: Table<K, V>) -> Self {
        HashMap { table, hasher: PhantomData }
    }
    pub const fn with_hasher(_hasher: S) -> Self {
        Self::default()
    }
    pub fn with_capacity_and_hasher(capacity: usize, _hasher: S) -> Self {
        std::vec::check_room(capacity);
        Self::default()
    }
    pub fn reserve(&mut self, additional: usize) {
        std::vec::check_room(additional)
    }
    pub fn shrink_to_fit(&mut self) {}
    pub fn drain(&mut self) -> Drain<K, V> {
        std::mem::take(self).into_iter()
    }
}

impl<K: HashKey, V, S> FromIterator<(K, V)> for HashMap<K, V, S> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        <Self as Extend<(K, V)>>::extend(&mut map, entries);
        map
    }
}

impl<K: HashKey, V: PartialEq, S> PartialEq for HashMap<K, V, S> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get::<K>(key) == Some(value))
    }
}

impl<K: HashKey, V: Eq, S> Eq for HashMap<K, V, S> {}

pub type Drain<K, V> = IntoIter<K, V>;
pub type Iter<K, V> = std::vec::IntoIter<(&K, &V)>;
pub type IterMut<K, V> = std::iter::Map<std::slice::IterMut<(K, V)>, fn(&mut (K, V)) -> (&K, &mut V)>;

/// The numbers of the entries, by their hashes.
#[opaque]
struct HashIndex;

impl HashIndex {
    #[native = "hash_index::new"]
    const fn new() -> HashIndex;
    #[native = "hash_index::push"]
    fn push(&mut self, hash: usize);
    #[native = "hash_index::swap_remove"]
    fn swap_remove(&mut self, at: usize);
    #[native = "hash_index::candidates"]
    fn candidates(&self, hash: usize) -> Vec<usize>;
    #[native = "hash_index::find"]
    fn find_structural<E, Q>(&self, entries: &Vec<E>, key: &Q) -> Result<usize, usize>;
}

impl Clone for HashIndex {
    fn clone(&self) -> HashIndex {
        read::<HashIndex>(self)
    }
}

/// A vacancy is the hash of the missing key.
#[derive(Clone)]
pub(crate) struct Table<K, V> {
    entries: Vec<(K, V)>,
    index: HashIndex,
}

impl<K, V> Table<K, V> {
    const fn new() -> Self {
        Table { entries: Vec::new(), index: HashIndex::new() }
    }
    const fn len(&self) -> usize {
        self.entries.len()
    }
    fn at(&self, at: usize) -> &(K, V) {
        &self.entries[at]
    }
    fn at_mut(&mut self, at: usize) -> &mut (K, V) {
        &mut self.entries[at]
    }
    fn value_mut(&mut self, at: usize) -> &mut V {
        &mut self.entries[at].1
    }
    fn iter(&self) -> Iter<K, V> {
        transmute::<&Vec<(K, V)>, Vec<(&K, &V)>>(&self.entries).into_iter()
    }
    fn iter_mut(&mut self) -> IterMut<K, V> {
        self.entries.iter_mut().map(parts_mut::<K, V> as fn(&mut (K, V)) -> (&K, &mut V))
    }
    fn into_entries(self) -> Vec<(K, V)> {
        self.entries
    }

    fn find<Q: HashKey>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        if is_structural::<K>() && <K as Borrow<Q>>::IS_SAME_VALUE {
            return self.index.find_structural(&self.entries, key);
        }
        let is_at = |at: &usize| *<K as Borrow<Q>>::borrow(&self.entries[*at].0) == *key;
        // The machine hashed these keys, and cannot tell what a module's own `Borrow` makes of one.
        if is_structural::<K>() {
            return (0..self.len()).find(is_at).ok_or(0);
        }
        let mut hasher = DefaultHasher::new();
        Q::hash(key, &mut hasher);
        let hash = hasher.finish() as usize;
        self.index.candidates(hash).into_iter().find(is_at).ok_or(hash)
    }

    fn insert_at(&mut self, hash: usize, entry: (K, V)) -> usize {
        self.index.push(hash);
        self.entries.push(entry);
        self.entries.len() - 1
    }

    fn remove_at(&mut self, at: usize) -> (K, V) {
        self.index.swap_remove(at);
        self.entries.swap_remove(at)
    }

    fn retain<F: FnMut(&K, &mut V) -> bool>(&mut self, mut is_kept: F) {
        for at in (0..self.len()).rev() {
            let (key, value) = parts_mut(self.at_mut(at));
            if !is_kept(key, value) {
                self.remove_at(at);
            }
        }
    }
}
