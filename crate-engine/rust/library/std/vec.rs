use std::fmt::{self, Debug, Formatter};
use std::intrinsics::{is_structural, read, transmute};
use std::mem;
use std::ops::{Deref, DerefMut, RangeBounds};
use std::slice::checked_range;

/// It keeps no capacity, so there is none to ask for.
#[opaque]
pub struct Vec<T>;

#[intrinsic = "transmute"]
#[not_const]
pub fn from_array<T, const N: usize>(items: [T; N]) -> Vec<T>;

#[native = "list::filled"]
pub(crate) fn filled<T>(item: T, count: usize) -> Vec<T>;

/// Stops a call that asks for more room than it could fill. A compiled one may panic there, as on `len() - 1` of nothing.
#[native = "list::check_room"]
pub(crate) fn check_room(items: usize);

#[not_const]
pub fn from_elem<T: Clone>(item: T, count: usize) -> Vec<T> {
    if is_structural::<T>() { filled(item, count) } else { std::iter::repeat_n(item, count).collect() }
}

impl<T> Vec<T> {
    #[native = "list::new"]
    pub const fn new() -> Vec<T>;
    #[native = "list::with_capacity"]
    pub fn with_capacity(capacity: usize) -> Vec<T>;
    #[native = "list::len"]
    pub const fn len(&self) -> usize;
    #[native = "list::is_empty"]
    pub const fn is_empty(&self) -> bool;
    #[intrinsic = "transmute"]
    pub const fn as_slice(&self) -> &[T];
    #[intrinsic = "transmute"]
    pub const fn as_mut_slice(&mut self) -> &mut [T];
    #[intrinsic = "transmute"]
    pub fn into_boxed_slice(self) -> Box<[T]>;
    #[native = "list::push"]
    pub fn push(&mut self, item: T);
    #[native = "list::insert"]
    pub fn insert(&mut self, index: usize, item: T);
    #[native = "list::remove"]
    pub fn remove(&mut self, index: usize) -> T;
    #[native = "list::swap_remove"]
    pub fn swap_remove(&mut self, index: usize) -> T;
    #[native = "list::truncate"]
    pub fn truncate(&mut self, len: usize);
    /// Puts `items` in the place of `self[start..end]`, and gives what was there.
    #[native = "list::splice"]
    pub(crate) fn replace_range(&mut self, start: usize, end: usize, items: Vec<T>) -> Vec<T>;
    #[native = "list::append"]
    pub(crate) fn push_all(&mut self, items: Vec<T>);

    pub fn reserve(&mut self, additional: usize) {
        check_room(additional)
    }
    pub fn reserve_exact(&mut self, additional: usize) {
        check_room(additional)
    }
    pub fn shrink_to_fit(&mut self) {}
    pub fn shrink_to(&mut self, _capacity: usize) {}
    pub fn leak(self) -> &mut [T] {
        Box::leak(self.into_boxed_slice())
    }
    pub fn clear(&mut self) {
        *self = Vec::new();
    }
    pub fn append(&mut self, other: &mut Vec<T>) {
        self.push_all(mem::take(other))
    }
    pub fn extend_from_slice(&mut self, items: &[T])
    where
        T: Clone,
    {
        self.push_all(items.to_vec())
    }

    pub fn extend_from_within<R: RangeBounds<usize>>(&mut self, range: R)
    where
        T: Clone,
    {
        let (start, end) = checked_range(range, self.len());
        self.push_all(self.window(start, end).to_vec());
    }

    pub fn pop(&mut self) -> Option<T> {
        let len = self.len();
        if len == 0 { None } else { Some(self.swap_remove(len - 1)) }
    }

    pub fn pop_if(&mut self, predicate: impl FnOnce(&mut T) -> bool) -> Option<T> {
        if predicate(self.last_mut()?) { self.pop() } else { None }
    }

    pub fn split_off(&mut self, at: usize) -> Vec<T> {
        let len = self.len();
        assert!(at <= len, "`at` split index (is {at}) should be <= len (is {len})");
        self.replace_range(at, len, Vec::new())
    }

    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> Drain<T> {
        self.splice(range, Vec::new())
    }

    pub fn splice<R: RangeBounds<usize>, I: IntoIterator<Item = T>>(&mut self, range: R, items: I) -> Drain<T> {
        let (start, end) = checked_range(range, self.len());
        self.replace_range(start, end, Vec::from_iter(items)).into_iter()
    }

    pub fn extract_if<F: FnMut(&mut T) -> bool, R: RangeBounds<usize>>(
        &mut self,
        range: R,
        mut is_taken: F,
    ) -> impl Iterator<Item = T> {
        let (mut index, mut end) = checked_range(range, self.len());
        std::iter::from_fn(move || {
            while index < end && !is_taken(&mut self[index]) {
                index += 1;
            }
            if index == end {
                return None;
            }
            end -= 1;
            Some(self.remove(index))
        })
    }

    pub fn resize(&mut self, len: usize, item: T)
    where
        T: Clone,
    {
        self.truncate(len);
        self.push_all(from_elem(item, len - self.len()));
    }

    pub fn resize_with<F: FnMut() -> T>(&mut self, len: usize, mut make: F) {
        self.truncate(len);
        for _ in self.len()..len {
            self.push(make());
        }
    }

    pub fn retain<F: FnMut(&T) -> bool>(&mut self, is_kept: F) {
        *self = mem::take(self).into_iter().filter(is_kept).collect();
    }

    pub fn retain_mut<F: FnMut(&mut T) -> bool>(&mut self, mut is_kept: F) {
        for mut item in mem::take(self) {
            if is_kept(&mut item) {
                self.push(item);
            }
        }
    }

    pub fn dedup(&mut self)
    where
        T: PartialEq,
    {
        self.dedup_by(|a, b| *a == *b)
    }
    pub fn dedup_by_key<F: FnMut(&mut T) -> K, K: PartialEq>(&mut self, mut key: F) {
        self.dedup_by(|a, b| key(a) == key(b))
    }

    pub fn dedup_by<F: FnMut(&mut T, &mut T) -> bool>(&mut self, mut is_repeat: F) {
        for mut item in mem::take(self) {
            let len = self.len();
            if len == 0 || !is_repeat(&mut item, &mut self[len - 1]) {
                self.push(item);
            }
        }
    }
}

impl<T, const N: usize> Vec<[T; N]> {
    pub fn into_flattened(self) -> Vec<T> {
        std::slice::flatten::<[T; N], T>(&self)
    }
}

impl<T> Deref for Vec<T> {
    type Target = [T];
    #[intrinsic = "transmute"]
    fn deref(&self) -> &[T];
}

impl<T> DerefMut for Vec<T> {
    #[intrinsic = "transmute"]
    fn deref_mut(&mut self) -> &mut [T];
}

impl<T> AsRef<[T]> for Vec<T> {
    fn as_ref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> AsRef<Vec<T>> for Vec<T> {
    fn as_ref(&self) -> &Vec<T> {
        self
    }
}

impl<T> AsMut<Vec<T>> for Vec<T> {
    fn as_mut(&mut self) -> &mut Vec<T> {
        self
    }
}

impl<T> AsMut<[T]> for Vec<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

#[structural]
impl<T: Clone> Clone for Vec<T> {
    fn clone(&self) -> Self {
        self.to_vec()
    }
}

impl<T> Default for Vec<T> {
    fn default() -> Self {
        Vec::new()
    }
}

impl<T: Debug> Debug for Vec<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        <[T] as Debug>::fmt(self.as_slice(), f)
    }
}

macro_rules! vec_from {
    ($([$($generics:tt)*] $from:ty => $T:ty, |$value:ident| $items:expr;)*) => {$(
        impl<$($generics)*> From<$from> for Vec<$T> {
            fn from($value: $from) -> Self { $items }
        }
    )*};
}

vec_from! {
    [T: Clone] &[T] => T, |items| items.to_vec();
    [T: Clone] &mut [T] => T, |items| items.to_vec();
    [T: Clone, const N: usize] &[T; N] => T, |items| items.to_vec();
    [T, const N: usize] [T; N] => T, |items| from_array(items);
    [T] Box<[T]> => T, |items| items.into_vec();
    [] &str => u8, |text| text.as_bytes().to_vec();
    [] String => u8, |text| text.into_bytes();
}

impl<T> FromIterator<T> for Vec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut collected = Vec::new();
        <Self as Extend<T>>::extend(&mut collected, items);
        collected
    }
}

impl<T> Extend<T> for Vec<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().fold((), move |_, item| self.push(item))
    }
    fn extend_one(&mut self, item: T) {
        self.push(item)
    }
}

impl<T: Copy> Extend<&T> for Vec<T> {
    fn extend<I: IntoIterator<Item = &T>>(&mut self, items: I) {
        items.into_iter().fold((), move |_, item| self.push(*item))
    }
}

list_iterator!(IntoIter, &[T], T, |items, index| read::<T>(&items[index]));

pub type Drain<T> = IntoIter<T>;

impl<T: Clone> Clone for IntoIter<T> {
    fn clone(&self) -> Self {
        self.as_slice().to_vec().into_iter()
    }
}

impl<T> IntoIterator for Vec<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        IntoIter { front: 0, back: self.len(), items: transmute::<Vec<T>, &[T]>(self) }
    }
}
