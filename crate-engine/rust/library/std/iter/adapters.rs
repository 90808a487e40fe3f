//! Adapters that look at each item in turn.

use super::SizeHint;

#[derive(Clone)]
pub struct Map<I, F> {
    pub(crate) items: I,
    pub(crate) f: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> Iterator for Map<I, F> {
    type Item = B;
    fn next(&mut self) -> Option<B> {
        Some((self.f)(self.items.next()?))
    }
    fn size_hint(&self) -> SizeHint {
        self.items.size_hint()
    }

    fn fold<S, G: FnMut(S, B) -> S>(self, init: S, mut g: G) -> S {
        let Map { items, mut f } = self;
        items.fold(init, move |state, item| g(state, f(item)))
    }
}

impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> B> DoubleEndedIterator for Map<I, F> {
    fn next_back(&mut self) -> Option<B> {
        Some((self.f)(self.items.next_back()?))
    }
}

impl<B, I: ExactSizeIterator, F: FnMut(I::Item) -> B> ExactSizeIterator for Map<I, F> {}

#[derive(Clone)]
pub struct Filter<I, P> {
    pub(crate) items: I,
    pub(crate) predicate: P,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for Filter<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        loop {
            let item = self.items.next()?;
            if (self.predicate)(&item) {
                return Some(item);
            }
        }
    }

    fn size_hint(&self) -> SizeHint {
        (0, self.items.size_hint().1)
    }

    fn fold<S, G: FnMut(S, I::Item) -> S>(self, init: S, mut g: G) -> S {
        let Filter { items, mut predicate } = self;
        items.fold(init, move |state, item| if predicate(&item) { g(state, item) } else { state })
    }
}

impl<I: DoubleEndedIterator, P: FnMut(&I::Item) -> bool> DoubleEndedIterator for Filter<I, P> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.items.rfind(&mut self.predicate)
    }
}

#[derive(Clone)]
pub struct FilterMap<I, F> {
    pub(crate) items: I,
    pub(crate) f: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for FilterMap<I, F> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        loop {
            if let Some(found) = (self.f)(self.items.next()?) {
                return Some(found);
            }
        }
    }

    fn size_hint(&self) -> SizeHint {
        (0, self.items.size_hint().1)
    }

    fn fold<S, G: FnMut(S, B) -> S>(self, init: S, mut g: G) -> S {
        let FilterMap { items, mut f } = self;
        items.fold(init, move |state, item| if let Some(found) = f(item) { g(state, found) } else { state })
    }
}

impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> Option<B>> DoubleEndedIterator for FilterMap<I, F> {
    fn next_back(&mut self) -> Option<B> {
        loop {
            if let Some(found) = (self.f)(self.items.next_back()?) {
                return Some(found);
            }
        }
    }
}

#[derive(Clone)]
pub struct Inspect<I, F> {
    pub(crate) items: I,
    pub(crate) f: F,
}

impl<I: Iterator, F: FnMut(&I::Item)> Iterator for Inspect<I, F> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        self.items.next().inspect(&mut self.f)
    }
    fn size_hint(&self) -> SizeHint {
        self.items.size_hint()
    }
}

impl<I: DoubleEndedIterator, F: FnMut(&I::Item)> DoubleEndedIterator for Inspect<I, F> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.items.next_back().inspect(&mut self.f)
    }
}

impl<I: ExactSizeIterator, F: FnMut(&I::Item)> ExactSizeIterator for Inspect<I, F> {}

#[derive(Clone)]
pub struct Enumerate<I> {
    pub(crate) items: I,
    pub(crate) count: usize,
}

impl<I: Iterator> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);

    fn next(&mut self) -> Option<(usize, I::Item)> {
        let item = self.items.next()?;
        let index = self.count;
        self.count = index + 1;
        Some((index, item))
    }

    fn size_hint(&self) -> SizeHint {
        self.items.size_hint()
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<(usize, I::Item)> {
        let item = self.items.next_back()?;
        Some((self.count + self.items.len(), item))
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Enumerate<I> {}

#[derive(Clone)]
pub struct Cloned<I> {
    pub(crate) items: I,
}

pub type Copied<I> = Cloned<I>;

impl<T: Clone, I: Iterator<Item = &T>> Iterator for Cloned<I> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        Some(T::clone(self.items.next()?))
    }
    fn size_hint(&self) -> SizeHint {
        self.items.size_hint()
    }
    fn nth(&mut self, n: usize) -> Option<T> {
        self.items.nth(n).cloned()
    }

    fn fold<S, G: FnMut(S, T) -> S>(self, init: S, mut g: G) -> S {
        self.items.fold(init, move |state, item| g(state, T::clone(item)))
    }
}

impl<T: Clone, I: DoubleEndedIterator + Iterator<Item = &T>> DoubleEndedIterator for Cloned<I> {
    fn next_back(&mut self) -> Option<T> {
        self.items.next_back().cloned()
    }
}

impl<T: Clone, I: ExactSizeIterator + Iterator<Item = &T>> ExactSizeIterator for Cloned<I> {}

#[derive(Clone)]
pub struct Rev<I> {
    pub(crate) items: I,
}

impl<I: DoubleEndedIterator> Iterator for Rev<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        self.items.next_back()
    }
    fn size_hint(&self) -> SizeHint {
        self.items.size_hint()
    }
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        self.items.nth_back(n)
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Rev<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.items.next()
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> ExactSizeIterator for Rev<I> {}

#[derive(Clone)]
pub struct Scan<I, St, F> {
    pub(crate) items: I,
    pub(crate) state: St,
    pub(crate) f: F,
}

impl<B, I: Iterator, St, F: FnMut(&mut St, I::Item) -> Option<B>> Iterator for Scan<I, St, F> {
    type Item = B;
    fn next(&mut self) -> Option<B> {
        (self.f)(&mut self.state, self.items.next()?)
    }
    fn size_hint(&self) -> SizeHint {
        (0, self.items.size_hint().1)
    }
}

pub struct Peekable<I: Iterator> {
    pub(crate) items: I,
    pub(crate) peeked: Option<Option<I::Item>>,
}

impl<I: Iterator> Peekable<I> {
    fn upcoming(&mut self) -> &mut Option<I::Item> {
        if let Some(item) = &mut self.peeked { item } else { self.peeked.insert(self.items.next()) }
    }

    pub fn peek(&mut self) -> Option<&I::Item> {
        self.upcoming().as_ref()
    }
    pub fn peek_mut(&mut self) -> Option<&mut I::Item> {
        self.upcoming().as_mut()
    }

    pub fn next_if(&mut self, f: impl FnOnce(&I::Item) -> bool) -> Option<I::Item> {
        if f(self.peek()?) { self.next() } else { None }
    }

    pub fn next_if_eq<T>(&mut self, expected: &T) -> Option<I::Item>
    where
        I::Item: PartialEq<T>,
    {
        self.next_if(|item| *item == *expected)
    }
}

impl<I: Iterator + Clone> Clone for Peekable<I>
where
    I::Item: Clone,
{
    fn clone(&self) -> Self {
        Peekable { items: self.items.clone(), peeked: self.peeked.clone() }
    }
}

impl<I: Iterator> Iterator for Peekable<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if let Some(item) = self.peeked.take() { item } else { self.items.next() }
    }

    fn size_hint(&self) -> SizeHint {
        if let Some(None) = self.peeked {
            return (0, Some(0));
        }
        let held = self.peeked.is_some() as usize;
        let (low, high) = self.items.size_hint();
        (low.saturating_add(held), high.and_then(|high| high.checked_add(held)))
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Peekable<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.items.next_back().or_else(|| self.peeked.take().flatten())
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Peekable<I> {}
