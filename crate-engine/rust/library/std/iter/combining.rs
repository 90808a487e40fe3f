//! Adapters that draw on several iterators.

use super::{Fuse, Map, SizeHint};

#[derive(Clone)]
pub struct Chain<A, B> {
    pub(crate) first: Fuse<A>,
    pub(crate) second: Fuse<B>,
}

impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for Chain<A, B> {
    type Item = A::Item;

    fn next(&mut self) -> Option<A::Item> {
        if let Some(item) = self.first.next() { Some(item) } else { self.second.next() }
    }

    fn size_hint(&self) -> SizeHint {
        let (first, second) = (self.first.size_hint(), self.second.size_hint());
        (first.0.saturating_add(second.0), first.1.zip(second.1).and_then(|(a, b)| a.checked_add(b)))
    }

    fn fold<S, G: FnMut(S, A::Item) -> S>(self, init: S, mut g: G) -> S {
        let state = self.first.fold(init, &mut g);
        self.second.fold(state, g)
    }
}

impl<A: DoubleEndedIterator, B: DoubleEndedIterator + Iterator<Item = A::Item>> DoubleEndedIterator for Chain<A, B> {
    fn next_back(&mut self) -> Option<A::Item> {
        self.second.next_back().or_else(|| self.first.next_back())
    }
}

#[derive(Clone)]
pub struct Zip<A, B> {
    pub(crate) left: A,
    pub(crate) right: B,
}

impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);
    fn next(&mut self) -> Option<(A::Item, B::Item)> {
        Some((self.left.next()?, self.right.next()?))
    }

    fn size_hint(&self) -> SizeHint {
        let (left, right) = (self.left.size_hint(), self.right.size_hint());
        (left.0.min(right.0), left.1.into_iter().chain(right.1).min())
    }
}

impl<A: DoubleEndedIterator + ExactSizeIterator, B: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator
    for Zip<A, B>
{
    fn next_back(&mut self) -> Option<(A::Item, B::Item)> {
        let (left, right) = (self.left.len(), self.right.len());
        Some((self.left.nth_back(left.saturating_sub(right))?, self.right.nth_back(right.saturating_sub(left))?))
    }
}

impl<A: ExactSizeIterator, B: ExactSizeIterator> ExactSizeIterator for Zip<A, B> {}

pub fn zip<A: IntoIterator, B: IntoIterator>(left: A, right: B) -> Zip<A::IntoIter, B::IntoIter> {
    left.into_iter().zip(right)
}

pub fn chain<A: IntoIterator, B: IntoIterator<Item = A::Item>>(first: A, second: B) -> Chain<A::IntoIter, B::IntoIter> {
    first.into_iter().chain(second)
}

#[derive(Clone)]
pub struct Cycle<I> {
    pub(crate) start: I,
    pub(crate) items: I,
}

impl<I: Iterator + Clone> Iterator for Cycle<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if let Some(item) = self.items.next() {
            return Some(item);
        }
        self.items = self.start.clone();
        self.items.next()
    }
}

/// The items of each collection that `outer` gives. `U` iterates over one of them.
#[derive(Clone)]
pub struct Nested<I, U> {
    pub(crate) outer: Fuse<I>,
    pub(crate) front: Option<U>,
    pub(crate) back: Option<U>,
}

pub type Flatten<I> = Nested<I, <<I as Iterator>::Item as IntoIterator>::IntoIter>;
pub type FlatMap<I, U, F> = Nested<Map<I, F>, <U as IntoIterator>::IntoIter>;

impl<I: Iterator, U: Iterator> Iterator for Nested<I, U>
where
    I::Item: IntoIterator<IntoIter = U>,
{
    type Item = U::Item;

    fn next(&mut self) -> Option<U::Item> {
        loop {
            if let Some(inner) = &mut self.front
                && let Some(item) = U::next(inner)
            {
                return Some(item);
            }
            self.front = None;
            let Some(collection) = self.outer.next() else { return U::next(self.back.as_mut()?) };
            self.front = Some(collection.into_iter());
        }
    }

    fn fold<S, G: FnMut(S, U::Item) -> S>(self, mut state: S, mut g: G) -> S {
        if let Some(inner) = self.front {
            state = inner.fold(state, &mut g);
        }
        state = self.outer.fold(state, |state, collection| U::fold(collection.into_iter(), state, &mut g));
        if let Some(inner) = self.back { inner.fold(state, g) } else { state }
    }
}

impl<I: DoubleEndedIterator, U: DoubleEndedIterator> DoubleEndedIterator for Nested<I, U>
where
    I::Item: IntoIterator<IntoIter = U>,
{
    fn next_back(&mut self) -> Option<U::Item> {
        loop {
            if let Some(inner) = &mut self.back
                && let Some(item) = U::next_back(inner)
            {
                return Some(item);
            }
            self.back = None;
            let Some(collection) = self.outer.next_back() else { return U::next_back(self.front.as_mut()?) };
            self.back = Some(collection.into_iter());
        }
    }
}
