use super::hash_map::{HashKey, HashMap, RandomState};
use std::borrow::Borrow;

pub struct HashSet<T, S = RandomState> {
    map: HashMap<T, (), S>,
}

set_over_map!(HashSet<S>, hash_map, HashKey);

fn arrange<T>(items: Vec<T>) -> Vec<T> {
    items
}

impl<T> HashSet<T, RandomState> {
    #[not_const]
    pub fn new() -> Self {
        Self::default()
    }
    pub fn with_capacity(capacity: usize) -> Self {
        std::vec::check_room(capacity);
        Self::default()
    }
}

impl<T, S> HashSet<T, S> {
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
    pub fn drain(&mut self) -> IntoIter<T> {
        std::mem::take(self).into_iter()
    }
}
