//! Ranges as iterators.

use super::SizeHint;
use std::num::{Integer, convert};
use std::ops::{Range, RangeFrom, RangeInclusive};

pub trait Step: Copy + PartialOrd {
    /// The value `steps` on, which must exist.
    fn forward(self, steps: usize) -> Self;
    fn backward(self, steps: usize) -> Self;
    /// How far on `end` is: zero if it is behind, and `None` if too far to count.
    fn steps_to(self, end: Self) -> Option<usize>;
}

impl<T: Integer> Step for T {
    fn forward(self, steps: usize) -> T {
        self + steps as T
    }
    fn backward(self, steps: usize) -> T {
        self - steps as T
    }
    fn steps_to(self, end: T) -> Option<usize> {
        if end < self { Some(0) } else { convert::<usize, _>(end.abs_diff(self)) }
    }
}

const SURROGATES: Range<u32> = 0xD800..0xE000;

/// A char's number among the chars, which leave the surrogates out.
fn rank(c: char) -> usize {
    if (c as u32) < SURROGATES.start { c as usize } else { c as usize - SURROGATES.len() }
}

fn with_rank(rank: usize) -> char {
    let code = if rank < SURROGATES.start as usize { rank } else { rank + SURROGATES.len() };
    char::from_u32(code as u32).expect("overflow in `Step::forward`")
}

impl Step for char {
    fn forward(self, steps: usize) -> char {
        with_rank(rank(self) + steps)
    }
    fn backward(self, steps: usize) -> char {
        with_rank(rank(self) - steps)
    }
    fn steps_to(self, end: char) -> Option<usize> {
        rank(self).steps_to(rank(end))
    }
}

impl<A: Step> Iterator for Range<A> {
    type Item = A;

    fn next(&mut self) -> Option<A> {
        let item = self.start;
        if !(item < self.end) {
            return None;
        }
        self.start = item.forward(1);
        Some(item)
    }

    fn size_hint(&self) -> SizeHint {
        let len = self.start.steps_to(self.end);
        (len.unwrap_or(usize::MAX), len)
    }

    fn count(self) -> usize {
        self.size_hint().1.expect("count overflowed usize")
    }
    fn last(mut self) -> Option<A> {
        self.next_back()
    }

    fn nth(&mut self, n: usize) -> Option<A> {
        self.start = self.start.forward(n.min(self.size_hint().0));
        self.next()
    }

    fn fold<S, G: FnMut(S, A) -> S>(self, mut state: S, mut g: G) -> S {
        let Range { mut start, end } = self;
        while start < end {
            state = g(state, start);
            start = start.forward(1);
        }
        state
    }
}

impl<A: Step> DoubleEndedIterator for Range<A> {
    fn next_back(&mut self) -> Option<A> {
        if !(self.start < self.end) {
            return None;
        }
        self.end = self.end.backward(1);
        Some(self.end)
    }

    fn nth_back(&mut self, n: usize) -> Option<A> {
        self.end = self.end.backward(n.min(self.size_hint().0));
        self.next_back()
    }
}

impl<A: Step> ExactSizeIterator for Range<A> {}

impl<A: Step> Iterator for RangeInclusive<A> {
    type Item = A;

    fn next(&mut self) -> Option<A> {
        let item = self.start;
        if item < self.end {
            self.start = item.forward(1);
        } else if self.is_empty() {
            return None;
        } else {
            self.exhausted = true;
        }
        Some(item)
    }

    fn size_hint(&self) -> SizeHint {
        if self.is_empty() {
            return (0, Some(0));
        }
        let len = self.start.steps_to(self.end).and_then(|steps| steps.checked_add(1));
        (len.unwrap_or(usize::MAX), len)
    }

    fn count(self) -> usize {
        self.size_hint().1.expect("count overflowed usize")
    }
    fn last(mut self) -> Option<A> {
        self.next_back()
    }

    fn nth(&mut self, n: usize) -> Option<A> {
        if n < self.size_hint().0 {
            self.start = self.start.forward(n)
        } else {
            self.exhausted = true
        }
        self.next()
    }

    fn fold<S, G: FnMut(S, A) -> S>(self, state: S, mut g: G) -> S {
        if self.is_empty() {
            return state;
        }
        let state = (self.start..self.end).fold(state, &mut g);
        g(state, self.end)
    }
}

impl<A: Step> DoubleEndedIterator for RangeInclusive<A> {
    fn next_back(&mut self) -> Option<A> {
        if self.is_empty() {
            return None;
        }
        let item = self.end;
        if self.start < item {
            self.end = item.backward(1)
        } else {
            self.exhausted = true
        }
        Some(item)
    }

    fn nth_back(&mut self, n: usize) -> Option<A> {
        if n < self.size_hint().0 {
            self.end = self.end.backward(n)
        } else {
            self.exhausted = true
        }
        self.next_back()
    }
}

impl<A: Step> ExactSizeIterator for RangeInclusive<A> {}

impl<A: Step> Iterator for RangeFrom<A> {
    type Item = A;

    fn next(&mut self) -> Option<A> {
        let item = self.start;
        self.start = item.forward(1);
        Some(item)
    }

    fn size_hint(&self) -> SizeHint {
        (usize::MAX, None)
    }

    fn nth(&mut self, n: usize) -> Option<A> {
        self.start = self.start.forward(n);
        self.next()
    }
}
