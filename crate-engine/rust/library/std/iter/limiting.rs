//! Adapters that leave items out by their position.

use super::SizeHint;

#[derive(Clone)]
pub struct Skip<I> {
    pub(crate) items: I,
    pub(crate) n: usize,
}

impl<I: Iterator> Iterator for Skip<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if self.n == 0 { self.items.next() } else { self.items.nth(std::mem::take(&mut self.n)) }
    }

    fn size_hint(&self) -> SizeHint {
        let (low, high) = self.items.size_hint();
        (low.saturating_sub(self.n), high.map(|high| high.saturating_sub(self.n)))
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Skip<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if self.items.len() > self.n { self.items.next_back() } else { None }
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Skip<I> {}

#[derive(Clone)]
pub struct Take<I> {
    pub(crate) items: I,
    pub(crate) n: usize,
}

impl<I: Iterator> Iterator for Take<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if self.n == 0 {
            return None;
        }
        self.n -= 1;
        self.items.next()
    }

    fn size_hint(&self) -> SizeHint {
        let (low, high) = self.items.size_hint();
        (low.min(self.n), Some(high.unwrap_or(self.n).min(self.n)))
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Take<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if self.n == 0 {
            return None;
        }
        let beyond = self.items.len().saturating_sub(self.n);
        self.n -= 1;
        self.items.nth_back(beyond)
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Take<I> {}

#[derive(Clone)]
pub struct StepBy<I> {
    pub(crate) items: I,
    pub(crate) step: usize,
    /// How many items come before the next that is kept.
    pub(crate) to_skip: usize,
}

impl<I: Iterator> Iterator for StepBy<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        let to_skip = self.to_skip;
        self.to_skip = self.step - 1;
        self.items.nth(to_skip)
    }

    fn size_hint(&self) -> SizeHint {
        let kept = |len: usize| len.saturating_sub(self.to_skip).div_ceil(self.step);
        let (low, high) = self.items.size_hint();
        (kept(low), high.map(kept))
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        let beyond = self.items.len().checked_sub(self.to_skip + 1)? % self.step;
        self.items.nth_back(beyond)
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for StepBy<I> {}

#[derive(Clone)]
pub struct SkipWhile<I, P> {
    pub(crate) items: I,
    pub(crate) predicate: P,
    pub(crate) has_started: bool,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for SkipWhile<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        loop {
            let item = self.items.next()?;
            if self.has_started || !(self.predicate)(&item) {
                self.has_started = true;
                return Some(item);
            }
        }
    }

    fn size_hint(&self) -> SizeHint {
        (0, self.items.size_hint().1)
    }
}

#[derive(Clone)]
pub struct TakeWhile<I, P> {
    pub(crate) items: I,
    pub(crate) predicate: P,
    pub(crate) is_done: bool,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for TakeWhile<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if self.is_done {
            return None;
        }
        let item = self.items.next()?;
        if (self.predicate)(&item) {
            return Some(item);
        }
        self.is_done = true;
        None
    }

    fn size_hint(&self) -> SizeHint {
        (0, if self.is_done { Some(0) } else { self.items.size_hint().1 })
    }
}

#[derive(Clone)]
pub struct MapWhile<I, F> {
    pub(crate) items: I,
    pub(crate) f: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for MapWhile<I, F> {
    type Item = B;
    fn next(&mut self) -> Option<B> {
        (self.f)(self.items.next()?)
    }
    fn size_hint(&self) -> SizeHint {
        (0, self.items.size_hint().1)
    }
}

#[derive(Clone)]
pub struct Fuse<I> {
    pub(crate) items: I,
    pub(crate) is_done: bool,
}

impl<I: Iterator> Iterator for Fuse<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if self.is_done {
            return None;
        }
        let item = self.items.next();
        if let None = item {
            self.is_done = true;
        }
        item
    }

    fn size_hint(&self) -> SizeHint {
        if self.is_done { (0, Some(0)) } else { self.items.size_hint() }
    }

    fn fold<S, G: FnMut(S, I::Item) -> S>(self, init: S, g: G) -> S {
        if self.is_done { init } else { self.items.fold(init, g) }
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Fuse<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if self.is_done { None } else { self.items.next_back() }
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Fuse<I> {}
