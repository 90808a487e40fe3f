use std::iter::{Product, Sum};
use std::mem;
use std::ops::{Deref, DerefMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Option<T> {
    None,
    Some(T),
}

impl<T> Option<T> {
    pub const fn is_some(&self) -> bool {
        matches!(self, Some(_))
    }
    pub const fn is_none(&self) -> bool {
        matches!(self, None)
    }

    pub const fn as_mut_slice(&mut self) -> &mut [T];

    pub fn is_some_and(self, f: impl FnOnce(T) -> bool) -> bool {
        if let Some(value) = self { f(value) } else { false }
    }

    pub fn is_none_or(self, f: impl FnOnce(T) -> bool) -> bool {
        if let Some(value) = self { f(value) } else { true }
    }

    pub const fn as_ref(&self) -> Option<&T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    pub const fn as_mut(&mut self) -> Option<&mut T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    pub fn as_deref(&self) -> Option<&T::Target>
    where
        T: Deref,
    {
        if let Some(value) = self { Some(T::deref(value)) } else { None }
    }

    pub fn as_deref_mut(&mut self) -> Option<&mut T::Target>
    where
        T: DerefMut,
    {
        if let Some(value) = self { Some(T::deref_mut(value)) } else { None }
    }

    pub const fn as_slice(&self) -> &[T] {
        if let Some(value) = self { std::slice::from_ref(value) } else { &[] }
    }

    pub const fn expect(self, message: &str) -> T {
        if let Some(value) = self { value } else { panic!("{message}") }
    }

    pub const fn unwrap(self) -> T {
        if let Some(value) = self { value } else { panic!("called `Option::unwrap()` on a `None` value") }
    }

    pub fn unwrap_or(self, default: T) -> T {
        if let Some(value) = self { value } else { default }
    }

    pub fn unwrap_or_else<F: FnOnce() -> T>(self, f: F) -> T {
        if let Some(value) = self { value } else { f() }
    }

    pub fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        if let Some(value) = self { value } else { T::default() }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Option<U> {
        if let Some(value) = self { Some(f(value)) } else { None }
    }

    pub fn inspect<F: FnOnce(&T)>(self, f: F) -> Self {
        if let Some(value) = &self {
            f(value);
        }
        self
    }

    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        if let Some(value) = self { f(value) } else { default }
    }

    pub fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        if let Some(value) = self { f(value) } else { default() }
    }

    pub fn ok_or<E>(self, error: E) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error) }
    }

    pub fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error()) }
    }

    pub fn iter(&self) -> Iter<T> {
        IntoIter(self.as_ref())
    }
    pub fn iter_mut(&mut self) -> IterMut<T> {
        IntoIter(self.as_mut())
    }

    pub fn and<U>(self, other: Option<U>) -> Option<U> {
        if let Some(_) = self { other } else { None }
    }

    pub fn and_then<U, F: FnOnce(T) -> Option<U>>(self, f: F) -> Option<U> {
        if let Some(value) = self { f(value) } else { None }
    }

    pub fn filter<P: FnOnce(&T) -> bool>(self, predicate: P) -> Self {
        let Some(value) = self else { return None };
        if predicate(&value) { Some(value) } else { None }
    }

    pub fn or(self, other: Option<T>) -> Option<T> {
        if let None = self { other } else { self }
    }

    pub fn or_else<F: FnOnce() -> Option<T>>(self, f: F) -> Option<T> {
        if let None = self { f() } else { self }
    }

    pub fn xor(self, other: Option<T>) -> Option<T> {
        if self.is_none() {
            other
        } else if other.is_none() {
            self
        } else {
            None
        }
    }

    pub fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        self.as_mut().unwrap()
    }

    pub fn get_or_insert(&mut self, value: T) -> &mut T {
        self.get_or_insert_with(|| value)
    }
    pub fn get_or_insert_default(&mut self) -> &mut T
    where
        T: Default,
    {
        self.get_or_insert_with(T::default)
    }

    pub fn get_or_insert_with<F: FnOnce() -> T>(&mut self, f: F) -> &mut T {
        if let Some(value) = self { value } else { self.insert(f()) }
    }

    pub const fn take(&mut self) -> Option<T> {
        mem::replace(self, None)
    }

    pub fn take_if<P: FnOnce(&mut T) -> bool>(&mut self, predicate: P) -> Option<T> {
        if self.as_mut().is_some_and(predicate) { self.take() } else { None }
    }

    pub const fn replace(&mut self, value: T) -> Option<T> {
        mem::replace(self, Some(value))
    }
    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        Some((self?, other?))
    }
}

impl<T, U> Option<(T, U)> {
    pub fn unzip(self) -> (Option<T>, Option<U>) {
        if let Some((a, b)) = self { (Some(a), Some(b)) } else { (None, None) }
    }
}

impl<T> Option<&T> {
    pub const fn copied(self) -> Option<T>
    where
        T: Copy,
    {
        if let Some(value) = self { Some(*value) } else { None }
    }

    pub fn cloned(self) -> Option<T>
    where
        T: Clone,
    {
        if let Some(value) = self { Some(T::clone(value)) } else { None }
    }
}

impl<T> Option<&mut T> {
    pub const fn copied(self) -> Option<T>
    where
        T: Copy,
    {
        Some(*self?)
    }
    pub fn cloned(self) -> Option<T>
    where
        T: Clone,
    {
        Some(T::clone(self?))
    }
}

impl<T, E> Option<Result<T, E>> {
    pub const fn transpose(self) -> Result<Option<T>, E> {
        if let Some(result) = self { result.map(Some) } else { Ok(None) }
    }
}

impl<T> Option<Option<T>> {
    pub const fn flatten(self) -> Option<T> {
        if let Some(inner) = self { inner } else { None }
    }
}

impl<T> Default for Option<T> {
    fn default() -> Self {
        None
    }
}

impl<T> From<T> for Option<T> {
    fn from(value: T) -> Self {
        Some(value)
    }
}

impl<T> From<&mut Option<T>> for Option<&mut T> {
    fn from(option: &mut Option<T>) -> Self {
        option.as_mut()
    }
}

impl<T> From<&Option<T>> for Option<&T> {
    fn from(option: &Option<T>) -> Self {
        option.as_ref()
    }
}

/// At most one item.
#[derive(Clone, Debug)]
pub struct IntoIter<T>(pub(crate) Option<T>);
pub type Iter<T> = IntoIter<&T>;
pub type IterMut<T> = IntoIter<&mut T>;

impl<T> Iterator for IntoIter<T> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        self.0.take()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        std::iter::exactly(self.0.is_some() as usize)
    }
}

impl<T> DoubleEndedIterator for IntoIter<T> {
    fn next_back(&mut self) -> Option<T> {
        self.0.take()
    }
}

impl<T> ExactSizeIterator for IntoIter<T> {}

impl<T> IntoIterator for Option<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        IntoIter(self)
    }
}

impl<T> IntoIterator for &Option<T> {
    type Item = &T;
    type IntoIter = Iter<T>;
    fn into_iter(self) -> Iter<T> {
        self.iter()
    }
}

impl<T> IntoIterator for &mut Option<T> {
    type Item = &mut T;
    type IntoIter = IterMut<T>;
    fn into_iter(self) -> IterMut<T> {
        self.iter_mut()
    }
}

impl<A, V: FromIterator<A>> FromIterator<Option<A>> for Option<V> {
    fn from_iter<I: IntoIterator<Item = Option<A>>>(items: I) -> Self {
        items.into_iter().map(|item| item.ok_or(())).collect::<Result<V, ()>>().ok()
    }
}

impl<T: Sum<U>, U> Sum<Option<U>> for Option<T> {
    fn sum<I: Iterator<Item = Option<U>>>(items: I) -> Self {
        items.map(|item| item.ok_or(())).sum::<Result<T, ()>>().ok()
    }
}

impl<T: Product<U>, U> Product<Option<U>> for Option<T> {
    fn product<I: Iterator<Item = Option<U>>>(items: I) -> Self {
        items.map(|item| item.ok_or(())).product::<Result<T, ()>>().ok()
    }
}
