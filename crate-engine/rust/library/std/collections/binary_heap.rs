//! A max-heap that moves items as the compiled one does, so that equal items come out in the same order.

use std::fmt::{self, Debug, Formatter};
pub use std::slice::Iter;
pub use std::vec::{Drain, IntoIter};

#[derive(Clone)]
pub struct BinaryHeap<T> {
    items: Vec<T>,
}

impl<T> BinaryHeap<T> {
    pub const fn new() -> Self {
        BinaryHeap { items: Vec::new() }
    }
    pub fn with_capacity(capacity: usize) -> Self {
        std::vec::check_room(capacity);
        Self::new()
    }
    pub fn reserve(&mut self, additional: usize) {
        std::vec::check_room(additional)
    }
    pub fn shrink_to_fit(&mut self) {}
    pub fn len(&self) -> usize {
        self.items.len()
    }
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }
    pub fn clear(&mut self) {
        self.items.clear()
    }
    pub fn peek(&self) -> Option<&T> {
        self.items.first()
    }
    pub fn iter(&self) -> Iter<T> {
        self.items.iter()
    }
    pub fn as_slice(&self) -> &[T] {
        &self.items
    }
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }
    pub fn drain(&mut self) -> Drain<T> {
        self.items.drain(..)
    }
}

impl<T: Ord> BinaryHeap<T> {
    pub fn push(&mut self, item: T) {
        self.items.push(item);
        self.raise(self.items.len() - 1);
    }

    /// The last item takes the top's place, sinks to the bottom without being compared, and rises from there.
    pub fn pop(&mut self) -> Option<T> {
        if self.items.is_empty() {
            return None;
        }
        let top = self.items.swap_remove(0);
        let (mut at, end) = (0usize, self.items.len());
        while at * 2 + 1 < end {
            let child = self.larger_child(at, end);
            self.items.swap(at, child);
            at = child;
        }
        self.raise(at);
        Some(top)
    }

    #[unsupported = "`BinaryHeap::peek_mut`, which restores the heap in a destructor"]
    pub fn peek_mut(&mut self) -> Option<&mut T>;

    pub fn into_sorted_vec(mut self) -> Vec<T> {
        for end in (1..self.items.len()).rev() {
            self.items.swap(0, end);
            self.sink(0, end);
        }
        self.items
    }

    pub fn append(&mut self, other: &mut Self) {
        if self.len() < other.len() {
            std::mem::swap(self, other);
        }
        self.extend(other.drain());
    }

    pub fn retain<F: FnMut(&T) -> bool>(&mut self, is_kept: F) {
        *self = self.drain().filter(is_kept).collect();
    }

    fn larger_child(&self, parent: usize, end: usize) -> usize {
        let left = parent * 2 + 1;
        if left + 1 < end && self.items[left] <= self.items[left + 1] { left + 1 } else { left }
    }

    fn raise(&mut self, mut at: usize) {
        while at > 0 && !(self.items[at] <= self.items[(at - 1) / 2]) {
            self.items.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    fn sink(&mut self, mut at: usize, end: usize) {
        while at * 2 + 1 < end {
            let child = self.larger_child(at, end);
            if self.items[at] >= self.items[child] {
                return;
            }
            self.items.swap(at, child);
            at = child;
        }
    }
}

impl<T> Default for BinaryHeap<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Debug> Debug for BinaryHeap<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Debug::fmt(&self.items, f)
    }
}

impl<T: Ord> From<Vec<T>> for BinaryHeap<T> {
    fn from(items: Vec<T>) -> Self {
        let len = items.len();
        let mut heap = BinaryHeap { items };
        for parent in (0..len / 2).rev() {
            heap.sink(parent, len);
        }
        heap
    }
}

impl<T: Ord, const N: usize> From<[T; N]> for BinaryHeap<T> {
    fn from(items: [T; N]) -> Self {
        Self::from_iter(items)
    }
}

impl<T> From<BinaryHeap<T>> for Vec<T> {
    fn from(heap: BinaryHeap<T>) -> Self {
        heap.items
    }
}

impl<T: Ord> FromIterator<T> for BinaryHeap<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::from(Vec::<T>::from_iter(items))
    }
}

impl<T: Ord> Extend<T> for BinaryHeap<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

impl<T> IntoIterator for BinaryHeap<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        self.items.into_iter()
    }
}

impl<T> IntoIterator for &BinaryHeap<T> {
    type Item = &T;
    type IntoIter = Iter<T>;
    fn into_iter(self) -> Iter<T> {
        self.iter()
    }
}
