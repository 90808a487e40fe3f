use super::{SizeHint, exactly};

pub type Empty<T> = std::option::IntoIter<T>;
pub type Once<T> = std::option::IntoIter<T>;

pub const fn empty<T>() -> Empty<T> {
    std::option::IntoIter(None)
}
pub fn once<T>(item: T) -> Once<T> {
    std::option::IntoIter(Some(item))
}
pub fn once_with<T, F: FnOnce() -> T>(make: F) -> impl Iterator<Item = T> {
    once(make).map(|make| make())
}

#[derive(Clone)]
pub struct Repeat<T>(T);

pub fn repeat<T: Clone>(item: T) -> Repeat<T> {
    Repeat(item)
}

impl<T: Clone> Iterator for Repeat<T> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        Some(T::clone(&self.0))
    }
    fn size_hint(&self) -> SizeHint {
        (usize::MAX, None)
    }
}

#[derive(Clone)]
pub struct RepeatN<T> {
    item: T,
    count: usize,
}

pub fn repeat_n<T: Clone>(item: T, count: usize) -> RepeatN<T> {
    RepeatN { item, count }
}

impl<T: Clone> Iterator for RepeatN<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.count = self.count.checked_sub(1)?;
        Some(T::clone(&self.item))
    }

    fn size_hint(&self) -> SizeHint {
        exactly(self.count)
    }
}

impl<T: Clone> DoubleEndedIterator for RepeatN<T> {
    fn next_back(&mut self) -> Option<T> {
        self.next()
    }
}

impl<T: Clone> ExactSizeIterator for RepeatN<T> {}

#[derive(Clone)]
pub struct RepeatWith<F>(F);

pub fn repeat_with<T, F: FnMut() -> T>(make: F) -> RepeatWith<F> {
    RepeatWith(make)
}

impl<T, F: FnMut() -> T> Iterator for RepeatWith<F> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        Some((self.0)())
    }
    fn size_hint(&self) -> SizeHint {
        (usize::MAX, None)
    }
}

#[derive(Clone)]
pub struct FromFn<F>(F);

pub fn from_fn<T, F: FnMut() -> Option<T>>(next: F) -> FromFn<F> {
    FromFn(next)
}

impl<T, F: FnMut() -> Option<T>> Iterator for FromFn<F> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        (self.0)()
    }
}

#[derive(Clone)]
pub struct Successors<T, F> {
    upcoming: Option<T>,
    successor: F,
}

pub fn successors<T, F: FnMut(&T) -> Option<T>>(first: Option<T>, successor: F) -> Successors<T, F> {
    Successors { upcoming: first, successor }
}

impl<T, F: FnMut(&T) -> Option<T>> Iterator for Successors<T, F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let item = self.upcoming.take()?;
        self.upcoming = (self.successor)(&item);
        Some(item)
    }
}
