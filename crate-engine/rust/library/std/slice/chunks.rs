//! Iterating over parts of a slice.

use std::iter::{SizeHint, exactly};
use std::vec::IntoIter;

/// The parts of `size` items that start every `step` items. The last may be cut short by the slice's end.
#[derive(Clone)]
pub struct Parts<S> {
    items: S,
    size: usize,
    step: usize,
    /// The numbers of the parts that are left.
    numbers: std::ops::Range<usize>,
}

pub type Windows<T> = Parts<&[T]>;
pub type Chunks<T> = Parts<&[T]>;
pub type ChunksExact<T> = Parts<&[T]>;
pub type ChunksMut<T> = Parts<&mut [T]>;
pub type ChunksExactMut<T> = Parts<&mut [T]>;

/// A borrow of a slice, shared or not.
pub trait Divisible {
    fn part(&mut self, start: usize, size: usize) -> Self;
}

impl<T> Divisible for &[T] {
    fn part(&mut self, start: usize, size: usize) -> Self {
        self.window(start, start + size.min(self.len() - start))
    }
}

impl<T> Divisible for &mut [T] {
    fn part(&mut self, start: usize, size: usize) -> Self {
        self.window_mut(start, start + size.min(self.len() - start))
    }
}

impl<T> Parts<&[T]> {
    pub fn remainder(&self) -> &[T] {
        self.items.split_at(self.items.len() / self.size * self.size).1
    }
}

impl<S: Divisible> Iterator for Parts<S> {
    type Item = S;
    fn next(&mut self) -> Option<S> {
        self.nth(0)
    }
    fn size_hint(&self) -> SizeHint {
        exactly(self.numbers.len())
    }

    fn nth(&mut self, n: usize) -> Option<S> {
        let start = self.numbers.nth(n)? * self.step;
        Some(S::part(&mut self.items, start, self.size))
    }
}

impl<S: Divisible> DoubleEndedIterator for Parts<S> {
    fn next_back(&mut self) -> Option<S> {
        let start = self.numbers.next_back()? * self.step;
        Some(S::part(&mut self.items, start, self.size))
    }
}

impl<S: Divisible> ExactSizeIterator for Parts<S> {}

fn chunks<S>(len: usize, items: S, size: usize, is_exact: bool) -> Parts<S> {
    assert!(size != 0, "chunk size must be non-zero");
    Parts { items, size, step: size, numbers: 0..if is_exact { len / size } else { len.div_ceil(size) } }
}

impl<T> [T] {
    pub fn windows(&self, size: usize) -> Windows<T> {
        assert!(size != 0, "window size must be non-zero");
        Parts { items: self, size, step: 1, numbers: 0..self.len().saturating_sub(size - 1) }
    }

    pub fn chunks(&self, size: usize) -> Chunks<T> {
        chunks::<&[T]>(self.len(), self, size, false)
    }
    pub fn chunks_exact(&self, size: usize) -> ChunksExact<T> {
        chunks::<&[T]>(self.len(), self, size, true)
    }
    pub fn chunks_mut(&mut self, size: usize) -> ChunksMut<T> {
        chunks::<&mut [T]>(self.len(), self, size, false)
    }
    pub fn chunks_exact_mut(&mut self, size: usize) -> ChunksExactMut<T> {
        chunks::<&mut [T]>(self.len(), self, size, true)
    }

    pub const fn as_chunks<const N: usize>(&self) -> (&[[T; N]], &[T]) {
        let chunks = self.chunks_exact(N);
        let rest = chunks.remainder();
        (chunks.map(|chunk| std::array::from_vec::<T, N>(chunk.read_all())).collect::<Vec<[T; N]>>().as_slice(), rest)
    }

    pub const fn array_windows<const N: usize>(&self) -> IntoIter<&[T; N]> {
        self.windows(N).filter_map(|window| window.as_array::<N>()).collect::<Vec<&[T; N]>>().into_iter()
    }

    pub fn rchunks(&self, size: usize) -> IntoIter<&[T]> {
        let ends = self.chunks(size).numbers.map(|number| self.len() - number * size);
        ends.map(|end| self.window(end.saturating_sub(size), end)).collect::<Vec<_>>().into_iter()
    }

    pub fn chunk_by<F: FnMut(&T, &T) -> bool>(&self, mut belong_together: F) -> IntoIter<&[T]> {
        let (mut runs, mut start) = (Vec::new(), 0usize);
        for end in 1..self.len() + 1 {
            if end == self.len() || !belong_together(&self[end - 1], &self[end]) {
                runs.push(self.window(start, end));
                start = end;
            }
        }
        runs.into_iter()
    }

    pub fn split<F: FnMut(&T) -> bool>(&self, is_separator: F) -> IntoIter<&[T]> {
        self.splitn(usize::MAX, is_separator)
    }
    pub fn rsplit<F: FnMut(&T) -> bool>(&self, is_separator: F) -> std::iter::Rev<IntoIter<&[T]>> {
        self.split(is_separator).rev()
    }

    pub fn splitn<F: FnMut(&T) -> bool>(&self, limit: usize, mut is_separator: F) -> IntoIter<&[T]> {
        let (mut parts, mut start) = (Vec::new(), 0usize);
        for end in 0..self.len() {
            if parts.len() + 1 < limit && is_separator(&self[end]) {
                parts.push(self.window(start, end));
                start = end + 1;
            }
        }
        if limit > 0 {
            parts.push(self.window(start, self.len()));
        }
        parts.into_iter()
    }

    pub fn split_inclusive<F: FnMut(&T) -> bool>(&self, mut is_separator: F) -> IntoIter<&[T]> {
        self.chunk_by(|item, _| !is_separator(item))
    }
}
