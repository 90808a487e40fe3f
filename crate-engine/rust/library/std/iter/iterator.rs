use super::*;
use std::cmp::Ordering;
use std::ops::Try;

pub trait Iterator {
    type Item;

    fn next(&mut self) -> Option<Self::Item>;
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, None)
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, init: B, mut f: F) -> B {
        let mut state = init;
        while let Some(item) = Self::next(&mut self) {
            state = f(state, item);
        }
        state
    }

    fn try_fold<B, F: FnMut(B, Self::Item) -> R, R: Try<Output = B>>(&mut self, init: B, mut f: F) -> R {
        let mut state = init;
        while let Some(item) = Self::next(self) {
            match f(state, item).into_output() {
                Ok(next) => state = next,
                Err(stop) => return stop,
            }
        }
        R::from_output(state)
    }

    fn for_each<F: FnMut(Self::Item)>(self, mut f: F) {
        self.fold((), move |(), item| f(item))
    }

    fn try_for_each<F: FnMut(Self::Item) -> R, R: Try<Output = ()>>(&mut self, mut f: F) -> R {
        Self::try_fold(self, (), move |(), item| f(item))
    }

    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(mut self, f: F) -> Option<Self::Item> {
        let first = Self::next(&mut self)?;
        Some(self.fold(first, f))
    }

    fn count(self) -> usize {
        self.fold(0usize, |count, _| count + 1)
    }
    fn last(self) -> Option<Self::Item> {
        self.fold(None, |_, item| Some(item))
    }

    fn nth(&mut self, mut n: usize) -> Option<Self::Item> {
        while n > 0 {
            Self::next(self)?;
            n -= 1;
        }
        Self::next(self)
    }

    fn collect<B: FromIterator<Self::Item>>(self) -> B {
        B::from_iter(self)
    }
    fn sum<S: Sum<Self::Item>>(self) -> S {
        S::sum(self)
    }
    fn product<P: Product<Self::Item>>(self) -> P {
        P::product(self)
    }

    fn partition<B: Default + Extend<Self::Item>, F: FnMut(&Self::Item) -> bool>(self, mut f: F) -> (B, B) {
        let (mut chosen, mut others) = (B::default(), B::default());
        self.for_each(|item| if f(&item) { chosen.extend_one(item) } else { others.extend_one(item) });
        (chosen, others)
    }

    fn unzip<A, B, FromA: Default + Extend<A>, FromB: Default + Extend<B>>(self) -> (FromA, FromB)
    where
        Self: Iterator<Item = (A, B)>,
    {
        <(FromA, FromB) as FromIterator<(A, B)>>::from_iter(self)
    }

    fn all<F: FnMut(Self::Item) -> bool>(&mut self, mut f: F) -> bool {
        while let Some(item) = Self::next(self) {
            if !f(item) {
                return false;
            }
        }
        true
    }

    fn any<F: FnMut(Self::Item) -> bool>(&mut self, mut f: F) -> bool {
        while let Some(item) = Self::next(self) {
            if f(item) {
                return true;
            }
        }
        false
    }

    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<Self::Item> {
        loop {
            let item = Self::next(self)?;
            if predicate(&item) {
                return Some(item);
            }
        }
    }

    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        loop {
            if let Some(found) = f(Self::next(self)?) {
                return Some(found);
            }
        }
    }

    fn position<P: FnMut(Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<usize> {
        let mut index = 0usize;
        while !predicate(Self::next(self)?) {
            index += 1;
        }
        Some(index)
    }

    fn rposition<P: FnMut(Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<usize>
    where
        Self: ExactSizeIterator + DoubleEndedIterator,
    {
        while !predicate(Self::next_back(self)?) {}
        Some(Self::len(self))
    }

    fn max(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.max_by(|a, b| Ord::cmp(a, b))
    }
    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.min_by(|a, b| Ord::cmp(a, b))
    }

    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, mut compare: F) -> Option<Self::Item> {
        self.reduce(move |best, item| if let Ordering::Greater = compare(&best, &item) { best } else { item })
    }

    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, mut compare: F) -> Option<Self::Item> {
        self.reduce(move |best, item| if let Ordering::Greater = compare(&best, &item) { item } else { best })
    }

    fn max_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut key: F) -> Option<Self::Item> {
        Some(self.map(move |item| (key(&item), item)).max_by(|a, b| B::cmp(&a.0, &b.0))?.1)
    }

    fn min_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut key: F) -> Option<Self::Item> {
        Some(self.map(move |item| (key(&item), item)).min_by(|a, b| B::cmp(&a.0, &b.0))?.1)
    }

    fn cmp<I: IntoIterator<Item = Self::Item>>(self, other: I) -> Ordering
    where
        Self::Item: Ord,
    {
        lexicographic(self, other.into_iter(), |a, b| Some(Ord::cmp(&a, &b))).unwrap_or(Ordering::Equal)
    }

    fn partial_cmp<I: IntoIterator>(self, other: I) -> Option<Ordering>
    where
        Self::Item: PartialOrd<I::Item>,
    {
        lexicographic(self, other.into_iter(), |a, b| PartialOrd::partial_cmp(&a, &b))
    }

    fn eq<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialEq<I::Item>,
    {
        lexicographic(self, other.into_iter(), |a, b| (a == b).then_some(Ordering::Equal)) == Some(Ordering::Equal)
    }

    fn ne<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialEq<I::Item>,
    {
        !Iterator::eq(self, other)
    }
    fn lt<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_lt)
    }
    fn le<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_le)
    }
    fn gt<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_gt)
    }
    fn ge<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_ge)
    }

    fn is_sorted(self) -> bool
    where
        Self::Item: PartialOrd,
    {
        self.is_sorted_by(|a, b| *a <= *b)
    }
    fn is_sorted_by_key<F: FnMut(Self::Item) -> K, K: PartialOrd>(self, key: F) -> bool {
        self.map(key).is_sorted()
    }

    fn is_sorted_by<F: FnMut(&Self::Item, &Self::Item) -> bool>(mut self, mut in_order: F) -> bool {
        let Some(mut previous) = Self::next(&mut self) else { return true };
        while let Some(item) = Self::next(&mut self) {
            if !in_order(&previous, &item) {
                return false;
            }
            previous = item;
        }
        true
    }

    fn by_ref(&mut self) -> &mut Self {
        self
    }
    fn map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Map<Self, F> {
        Map { items: self, f }
    }
    fn filter<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> Filter<Self, P> {
        Filter { items: self, predicate }
    }
    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F> {
        FilterMap { items: self, f }
    }
    fn inspect<F: FnMut(&Self::Item)>(self, f: F) -> Inspect<Self, F> {
        Inspect { items: self, f }
    }
    fn enumerate(self) -> Enumerate<Self> {
        Enumerate { items: self, count: 0 }
    }
    fn peekable(self) -> Peekable<Self> {
        Peekable { items: self, peeked: None }
    }
    fn rev(self) -> Rev<Self>
    where
        Self: DoubleEndedIterator,
    {
        Rev { items: self }
    }
    fn copied<T: Copy>(self) -> Copied<Self>
    where
        Self: Iterator<Item = &T>,
    {
        Cloned { items: self }
    }
    fn cloned<T: Clone>(self) -> Cloned<Self>
    where
        Self: Iterator<Item = &T>,
    {
        Cloned { items: self }
    }
    fn fuse(self) -> Fuse<Self> {
        Fuse { items: self, is_done: false }
    }
    fn skip(self, n: usize) -> Skip<Self> {
        Skip { items: self, n }
    }
    fn take(self, n: usize) -> Take<Self> {
        Take { items: self, n }
    }
    fn skip_while<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> SkipWhile<Self, P> {
        SkipWhile { items: self, predicate, has_started: false }
    }
    fn take_while<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> TakeWhile<Self, P> {
        TakeWhile { items: self, predicate, is_done: false }
    }
    fn map_while<B, P: FnMut(Self::Item) -> Option<B>>(self, f: P) -> MapWhile<Self, P> {
        MapWhile { items: self, f }
    }
    fn scan<St, B, F: FnMut(&mut St, Self::Item) -> Option<B>>(self, state: St, f: F) -> Scan<Self, St, F> {
        Scan { items: self, state, f }
    }

    fn step_by(self, step: usize) -> StepBy<Self> {
        assert!(step != 0);
        StepBy { items: self, step, to_skip: 0 }
    }

    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter> {
        Chain { first: self.fuse(), second: other.into_iter().fuse() }
    }
    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> {
        Zip { left: self, right: other.into_iter() }
    }
    fn cycle(self) -> Cycle<Self>
    where
        Self: Clone,
    {
        Cycle { start: Self::clone(&self), items: self }
    }
    fn flatten(self) -> Flatten<Self>
    where
        Self::Item: IntoIterator,
    {
        Nested { outer: self.fuse(), front: None, back: None }
    }
    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, f: F) -> FlatMap<Self, U, F> {
        Nested { outer: self.map(f).fuse(), front: None, back: None }
    }
}

fn lexicographic<A: Iterator, B: Iterator>(
    mut left: A,
    mut right: B,
    mut compare: impl FnMut(A::Item, B::Item) -> Option<Ordering>,
) -> Option<Ordering> {
    loop {
        match (left.next(), right.next()) {
            (None, None) => return Some(Ordering::Equal),
            (None, Some(_)) => return Some(Ordering::Less),
            (Some(_), None) => return Some(Ordering::Greater),
            (Some(a), Some(b)) => match compare(a, b) {
                Some(Ordering::Equal) => {}
                order => return order,
            },
        }
    }
}
