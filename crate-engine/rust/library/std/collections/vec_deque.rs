use std::cmp::Ordering;
use std::fmt::{self, Debug, Formatter};
use std::hash::{Hash, Hasher};
use std::intrinsics::{vacant, vacate};
use std::ops::{Index, IndexMut, RangeBounds};
pub use std::slice::{Iter, IterMut};
pub use std::vec::{Drain, IntoIter};

/// The items are `slots[head..]`. The slots before them are vacant, and leave room to push at the front.
pub struct VecDeque<T> {
    slots: Vec<T>,
    head: usize,
}

impl<T> VecDeque<T> {
    pub const fn new() -> Self {
        VecDeque { slots: Vec::new(), head: 0 }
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
        self.slots.len() - self.head
    }
    pub fn is_empty(&self) -> bool {
        self.slots.len() == self.head
    }
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    fn items(&self) -> &[T] {
        self.slots.window(self.head, self.slots.len())
    }

    /// The items with no vacant slot before them.
    fn packed(&mut self) -> &mut Vec<T> {
        self.slots.replace_range(0, self.head, Vec::new());
        self.head = 0;
        &mut self.slots
    }

    pub fn make_contiguous(&mut self) -> &mut [T] {
        self.slots.window_mut(self.head, self.slots.len())
    }
    pub fn as_slices(&self) -> (&[T], &[T]) {
        (self.items(), &[])
    }
    pub fn iter(&self) -> Iter<T> {
        self.items().iter()
    }
    pub fn iter_mut(&mut self) -> IterMut<T> {
        self.make_contiguous().iter_mut()
    }
    pub fn get(&self, index: usize) -> Option<&T> {
        if index < self.len() { Some(&self.slots[self.head + index]) } else { None }
    }
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.make_contiguous().get_mut(index)
    }
    pub fn front(&self) -> Option<&T> {
        self.get(0)
    }
    pub fn front_mut(&mut self) -> Option<&mut T> {
        self.get_mut(0)
    }
    pub fn back(&self) -> Option<&T> {
        self.get(self.len().checked_sub(1)?)
    }
    pub fn back_mut(&mut self) -> Option<&mut T> {
        self.make_contiguous().last_mut()
    }
    pub fn contains(&self, item: &T) -> bool
    where
        T: PartialEq,
    {
        self.items().contains(item)
    }
    pub fn push_back(&mut self, item: T) {
        self.slots.push(item)
    }
    pub fn pop_back(&mut self) -> Option<T> {
        if self.is_empty() { None } else { self.slots.pop() }
    }

    pub fn push_front(&mut self, item: T) {
        if self.head == 0 {
            self.head = self.slots.len() / 2 + 4;
            self.slots.replace_range(0, 0, std::vec::filled(vacant::<T>(), self.head));
        }
        self.head -= 1;
        self.slots[self.head] = item;
    }

    pub fn pop_front(&mut self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let item = vacate(&mut self.slots[self.head]);
        self.head += 1;
        if self.head > self.len() * 2 + 64 {
            self.packed();
        }
        Some(item)
    }

    pub fn swap(&mut self, i: usize, j: usize) {
        assert!(i < self.len());
        assert!(j < self.len());
        self.slots.swap(self.head + i, self.head + j);
    }

    pub fn insert(&mut self, index: usize, item: T) {
        assert!(index <= self.len(), "index out of bounds");
        self.slots.insert(self.head + index, item);
    }

    pub fn remove(&mut self, index: usize) -> Option<T> {
        if index < self.len() { Some(self.slots.remove(self.head + index)) } else { None }
    }

    pub fn swap_remove_back(&mut self, index: usize) -> Option<T> {
        if index < self.len() { Some(self.slots.swap_remove(self.head + index)) } else { None }
    }

    pub fn swap_remove_front(&mut self, index: usize) -> Option<T> {
        if index >= self.len() {
            return None;
        }
        self.swap(0, index);
        self.pop_front()
    }

    pub fn rotate_left(&mut self, n: usize) {
        assert!(n <= self.len());
        self.make_contiguous().rotate_left(n);
    }

    pub fn rotate_right(&mut self, n: usize) {
        assert!(n <= self.len());
        self.make_contiguous().rotate_right(n);
    }

    pub fn split_off(&mut self, at: usize) -> Self {
        assert!(at <= self.len(), "`at` out of bounds");
        Self::from(self.slots.split_off(self.head + at))
    }

    pub fn range<R: RangeBounds<usize>>(&self, range: R) -> Iter<T> {
        let (start, end) = std::slice::checked_range(range, self.len());
        self.items().window(start, end).iter()
    }

    pub fn truncate(&mut self, len: usize) {
        self.slots.truncate(self.head.saturating_add(len))
    }
    pub fn append(&mut self, other: &mut Self) {
        self.slots.append(other.packed())
    }
    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> Drain<T> {
        self.packed().drain(range)
    }
    pub fn retain<F: FnMut(&T) -> bool>(&mut self, is_kept: F) {
        self.packed().retain(is_kept)
    }
    pub fn retain_mut<F: FnMut(&mut T) -> bool>(&mut self, is_kept: F) {
        self.packed().retain_mut(is_kept)
    }
    pub fn resize(&mut self, len: usize, item: T)
    where
        T: Clone,
    {
        self.packed().resize(len, item)
    }
    pub fn binary_search(&self, item: &T) -> Result<usize, usize>
    where
        T: Ord,
    {
        self.items().binary_search(item)
    }
    pub fn binary_search_by<F: FnMut(&T) -> Ordering>(&self, compare: F) -> Result<usize, usize> {
        self.items().binary_search_by(compare)
    }
    pub fn partition_point<P: FnMut(&T) -> bool>(&self, is_before: P) -> usize {
        self.items().partition_point(is_before)
    }
}

impl<T> Index<usize> for VecDeque<T> {
    type Output = T;
    fn index(&self, index: usize) -> &T {
        self.get(index).expect("Out of bounds access")
    }
}

impl<T> IndexMut<usize> for VecDeque<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.get_mut(index).expect("Out of bounds access")
    }
}

impl<T> Default for VecDeque<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Clone for VecDeque<T> {
    fn clone(&self) -> Self {
        Self::from(self.items().to_vec())
    }
}

impl<T: PartialEq> PartialEq for VecDeque<T> {
    fn eq(&self, other: &Self) -> bool {
        *self.items() == *other.items()
    }
}

impl<T: PartialEq<U>, U> PartialEq<Vec<U>> for VecDeque<T> {
    fn eq(&self, other: &Vec<U>) -> bool {
        *self.items() == *other
    }
}

impl<T: PartialEq<U>, U, const N: usize> PartialEq<[U; N]> for VecDeque<T> {
    fn eq(&self, other: &[U; N]) -> bool {
        *self.items() == *other
    }
}

impl<T: Eq> Eq for VecDeque<T> {}

impl<T: PartialOrd> PartialOrd for VecDeque<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        <[T] as PartialOrd>::partial_cmp(self.items(), other.items())
    }
}

impl<T: Ord> Ord for VecDeque<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        <[T] as Ord>::cmp(self.items(), other.items())
    }
}

impl<T: Hash> Hash for VecDeque<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <[T] as Hash>::hash(self.items(), state)
    }
}

impl<T: Debug> Debug for VecDeque<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        <[T] as Debug>::fmt(self.items(), f)
    }
}

impl<T> From<Vec<T>> for VecDeque<T> {
    fn from(slots: Vec<T>) -> Self {
        VecDeque { slots, head: 0 }
    }
}

impl<T, const N: usize> From<[T; N]> for VecDeque<T> {
    fn from(items: [T; N]) -> Self {
        Self::from(std::vec::from_array(items))
    }
}

impl<T> From<VecDeque<T>> for Vec<T> {
    fn from(deque: VecDeque<T>) -> Self {
        deque.items().read_all()
    }
}

impl<T> FromIterator<T> for VecDeque<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        VecDeque { slots: Vec::from_iter(items), head: 0 }
    }
}

impl<T> Extend<T> for VecDeque<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        <Vec<T> as Extend<T>>::extend(&mut self.slots, items)
    }
}

impl<T: Copy> Extend<&T> for VecDeque<T> {
    fn extend<I: IntoIterator<Item = &T>>(&mut self, items: I) {
        <Vec<T> as Extend<&T>>::extend(&mut self.slots, items)
    }
}

impl<T> IntoIterator for VecDeque<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        self.items().read_all().into_iter()
    }
}
