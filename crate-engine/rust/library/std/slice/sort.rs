//! Sorting and searching. Every sort is stable: where an unstable one leaves equal items is unspecified.

use std::cmp::Ordering;
use std::intrinsics::is_structural;

impl<T> [T] {
    #[native = "sort::by_callback"]
    fn sort_by_callback(&mut self, compare: &mut dyn FnMut(&T, &T) -> Ordering);
    /// Sorts by structural keys, one for each item.
    #[native = "sort::by_keys"]
    fn sort_by_keys<K>(&mut self, keys: Vec<K>);

    pub fn sort(&mut self)
    where
        T: Ord,
    {
        if is_structural::<T>() { self.sort_by_keys(self.read_all()) } else { self.sort_by(order_by_less) }
    }

    pub fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        self.sort_by_callback(&mut compare)
    }

    pub fn sort_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        if self.len() < 2 {
            return;
        }
        if is_structural::<K>() {
            return self.sort_by_keys(self.iter().map(key).collect::<Vec<K>>());
        }
        self.sort_by(|a, b| order_by_less(&key(a), &key(b)))
    }

    pub fn sort_by_cached_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        if self.len() < 2 {
            return;
        }
        let mut keyed: Vec<(K, T)> = self.read_all().into_iter().map(|item| (key(&item), item)).collect();
        keyed.sort_by(|a, b| order_by_less(&a.0, &b.0));
        self.overwrite(&keyed.into_iter().map(|pair| pair.1).collect::<Vec<T>>());
    }

    pub fn sort_unstable(&mut self)
    where
        T: Ord,
    {
        self.sort()
    }
    pub fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, compare: F) {
        self.sort_by(compare)
    }
    pub fn sort_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, key: F) {
        self.sort_by_key(key)
    }

    pub fn select_nth_unstable(&mut self, index: usize) -> (&mut [T], &mut T, &mut [T])
    where
        T: Ord,
    {
        self.select_nth_unstable_by(index, order_by_less)
    }

    pub fn select_nth_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(
        &mut self,
        index: usize,
        mut key: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        self.select_nth_unstable_by(index, |a, b| order_by_less(&key(a), &key(b)))
    }

    pub fn select_nth_unstable_by<F: FnMut(&T, &T) -> Ordering>(
        &mut self,
        index: usize,
        compare: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        let len = self.len();
        assert!(index < len, "partition_at_index index {index} greater than length of slice {len}");
        self.sort_by(compare);
        (self.window_mut(0, index), &mut self[index], self.window_mut(index + 1, len))
    }

    pub fn is_sorted(&self) -> bool
    where
        T: PartialOrd,
    {
        self.iter().is_sorted()
    }
    pub fn is_sorted_by<F: FnMut(&T, &T) -> bool>(&self, mut in_order: F) -> bool {
        self.iter().is_sorted_by(|a, b| in_order(*a, *b))
    }
    pub fn is_sorted_by_key<F: FnMut(&T) -> K, K: PartialOrd>(&self, key: F) -> bool {
        self.iter().is_sorted_by_key(key)
    }

    pub fn binary_search(&self, item: &T) -> Result<usize, usize>
    where
        T: Ord,
    {
        self.binary_search_by(|probe| T::cmp(probe, item))
    }

    pub fn binary_search_by_key<B: Ord, F: FnMut(&T) -> B>(&self, sought: &B, mut key: F) -> Result<usize, usize> {
        self.binary_search_by(|probe| B::cmp(&key(probe), sought))
    }

    /// Finds the last of several equal items, as the compiled library does.
    pub fn binary_search_by<F: FnMut(&T) -> Ordering>(&self, mut compare: F) -> Result<usize, usize> {
        let (mut low, mut count) = (0usize, self.len());
        if count == 0 {
            return Err(0);
        }
        while count > 1 {
            let middle = low + count / 2;
            if !matches!(compare(&self[middle]), Ordering::Greater) {
                low = middle;
            }
            count -= count / 2;
        }
        match compare(&self[low]) {
            Ordering::Less => Err(low + 1),
            Ordering::Equal => Ok(low),
            Ordering::Greater => Err(low),
        }
    }

    pub fn partition_point<P: FnMut(&T) -> bool>(&self, mut is_before: P) -> usize {
        let (Ok(index) | Err(index)) =
            self.binary_search_by(|item| if is_before(item) { Ordering::Less } else { Ordering::Greater });
        index
    }
}

/// Sorts ask only whether one item is less than another, and ask it of `PartialOrd`.
fn order_by_less<T: Ord>(a: &T, b: &T) -> Ordering {
    if *a < *b { Ordering::Less } else { Ordering::Greater }
}
