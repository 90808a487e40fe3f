mod bytes;
mod chunks;
mod compare;
mod index;
mod iter;
mod join;
mod sort;

pub use self::chunks::*;
pub use self::index::{SliceIndex, checked_range};
pub use self::iter::{Iter, IterMut};
pub use self::join::Join;
use std::intrinsics::{is_structural, transmute};
use std::ops::RangeBounds;

pub const fn from_ref<T>(item: &T) -> &[T] {
    transmute::<[&T; 1], &[T]>([item])
}

impl<T> [T] {
    #[native = "list::len"]
    pub const fn len(&self) -> usize;
    #[native = "list::is_empty"]
    pub const fn is_empty(&self) -> bool;
    #[native = "list::window"]
    pub(crate) const fn window(&self, start: usize, end: usize) -> &[T];
    #[native = "list::window_mut"]
    pub(crate) const fn window_mut(&mut self, start: usize, end: usize) -> &mut [T];
    /// The same items in a list of their own, without running `Clone`.
    #[native = "list::to_vec"]
    pub(crate) fn read_all(&self) -> Vec<T>;
    #[native = "list::overwrite"]
    pub(crate) fn overwrite(&mut self, items: &[T]);
    #[native = "list::position"]
    fn position_of(&self, item: &T) -> Option<usize>;
    #[native = "list::swap"]
    pub const fn swap(&mut self, a: usize, b: usize);
    #[native = "list::reverse"]
    pub const fn reverse(&mut self);
    #[native = "list::rotate_left"]
    pub const fn rotate_left(&mut self, mid: usize);
    #[native = "list::repeat"]
    pub fn repeat(&self, times: usize) -> Vec<T>
    where
        T: Copy;

    pub fn iter(&self) -> Iter<T> {
        Iter { items: self, front: 0, back: self.len() }
    }
    pub fn iter_mut(&mut self) -> IterMut<T> {
        IterMut { front: 0, back: self.len(), items: self }
    }
    pub fn get<I: SliceIndex<[T]>>(&self, index: I) -> Option<&I::Output> {
        I::get(index, self)
    }
    pub fn get_mut<I: SliceIndex<[T]>>(&mut self, index: I) -> Option<&mut I::Output> {
        I::get_mut(index, self)
    }
    pub const fn first(&self) -> Option<&T> {
        if self.is_empty() { None } else { Some(&self[0]) }
    }
    pub const fn first_mut(&mut self) -> Option<&mut T> {
        self.get_mut(0usize)
    }
    pub const fn last(&self) -> Option<&T> {
        Some(&self[self.len().checked_sub(1)?])
    }
    pub const fn last_mut(&mut self) -> Option<&mut T> {
        self.get_mut(self.len().checked_sub(1)?)
    }
    pub const fn split_first(&self) -> Option<(&T, &[T])> {
        Some((self.first()?, self.window(1, self.len())))
    }
    pub const fn split_last(&self) -> Option<(&T, &[T])> {
        Some((self.last()?, self.window(0, self.len() - 1)))
    }
    pub const fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        Some((self.first_mut()?, self.window_mut(1, self.len())))
    }
    pub const fn split_last_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        Some((self.last_mut()?, self.window_mut(0, self.len() - 1)))
    }
    pub const fn split_at(&self, mid: usize) -> (&[T], &[T]) {
        self.split_at_checked(mid).expect("mid > len")
    }
    pub const fn split_at_mut(&mut self, mid: usize) -> (&mut [T], &mut [T]) {
        self.split_at_mut_checked(mid).expect("mid > len")
    }

    pub const fn split_at_checked(&self, mid: usize) -> Option<(&[T], &[T])> {
        if mid <= self.len() { Some((self.window(0, mid), self.window(mid, self.len()))) } else { None }
    }

    pub const fn split_at_mut_checked(&mut self, mid: usize) -> Option<(&mut [T], &mut [T])> {
        let len = self.len();
        if mid <= len { Some((self.window_mut(0, mid), self.window_mut(mid, len))) } else { None }
    }

    pub const fn as_array<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() == N { Some(transmute::<Vec<T>, &[T; N]>(self.read_all())) } else { None }
    }

    pub const fn first_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        self.split_at_checked(N)?.0.as_array::<N>()
    }
    pub const fn last_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        self.split_at(self.len().checked_sub(N)?).1.as_array::<N>()
    }
    pub const fn split_first_chunk<const N: usize>(&self) -> Option<(&[T; N], &[T])> {
        Some((self.first_chunk::<N>()?, self.window(N, self.len())))
    }

    pub fn to_vec(&self) -> Vec<T>
    where
        T: Clone,
    {
        if is_structural::<T>() { self.read_all() } else { self.iter().cloned().collect() }
    }

    pub fn into_vec(self: Box<Self>) -> Vec<T> {
        transmute::<Box<[T]>, Vec<T>>(self)
    }

    pub fn contains(&self, item: &T) -> bool
    where
        T: PartialEq,
    {
        if is_structural::<T>() { self.position_of(item).is_some() } else { self.iter().any(|other| *other == *item) }
    }

    pub fn starts_with(&self, prefix: &[T]) -> bool
    where
        T: PartialEq,
    {
        self.strip_prefix(prefix).is_some()
    }
    pub fn ends_with(&self, suffix: &[T]) -> bool
    where
        T: PartialEq,
    {
        self.strip_suffix(suffix).is_some()
    }

    pub fn strip_prefix(&self, prefix: &[T]) -> Option<&[T]>
    where
        T: PartialEq,
    {
        let (head, rest) = self.split_at_checked(prefix.len())?;
        (*head == *prefix).then_some(rest)
    }

    pub fn strip_suffix(&self, suffix: &[T]) -> Option<&[T]>
    where
        T: PartialEq,
    {
        let (rest, tail) = self.split_at(self.len().checked_sub(suffix.len())?);
        (*tail == *suffix).then_some(rest)
    }

    pub const fn rotate_right(&mut self, k: usize) {
        assert!(k <= self.len());
        self.rotate_left(self.len() - k);
    }

    pub fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        self.overwrite(&std::vec::from_elem(value, self.len()))
    }

    pub fn fill_with<F: FnMut() -> T>(&mut self, mut f: F) {
        for item in self.iter_mut() {
            *item = f();
        }
    }

    pub const fn copy_from_slice(&mut self, source: &[T])
    where
        T: Copy,
    {
        let (from, to) = (source.len(), self.len());
        assert!(
            from == to,
            "copy_from_slice: source slice length ({from}) does not match destination slice length ({to})"
        );
        self.overwrite(source);
    }

    pub fn clone_from_slice(&mut self, source: &[T])
    where
        T: Clone,
    {
        assert!(self.len() == source.len(), "destination and source slices have different lengths");
        self.overwrite(&source.to_vec());
    }

    pub fn swap_with_slice(&mut self, other: &mut [T]) {
        assert!(self.len() == other.len(), "destination and source slices have different lengths");
        let (ours, theirs) = (self.read_all(), other.read_all());
        self.overwrite(&theirs);
        other.overwrite(&ours);
    }

    pub fn copy_within<R: RangeBounds<usize>>(&mut self, source: R, destination: usize)
    where
        T: Copy,
    {
        let (start, end) = checked_range(source, self.len());
        assert!(destination <= self.len() - (end - start), "dest is out of bounds");
        let items = self.window(start, end).read_all();
        self.window_mut(destination, destination + items.len()).overwrite(&items);
    }
}

impl<T, const N: usize> [[T; N]] {
    pub const fn as_flattened(&self) -> &[T] {
        transmute::<Vec<T>, &[T]>(flatten::<[T; N], T>(self))
    }
}

/// The items of each list in turn, without running `Clone`.
#[native = "list::flatten"]
pub(crate) fn flatten<List, T>(lists: &[List]) -> Vec<T>;

impl<T> AsRef<[T]> for [T] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for [T] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}
