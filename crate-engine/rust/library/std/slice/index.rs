//! Indexing slices and strings.

use std::ops::*;

pub trait SliceIndex<S> {
    type Output;
    fn get(self, slice: &S) -> Option<&Self::Output>;
    fn index(self, slice: &S) -> &Self::Output;

    #[unsupported = "changing part of a string in place"]
    fn get_mut(self, slice: &mut S) -> Option<&mut Self::Output>;
    #[unsupported = "changing part of a string in place"]
    fn index_mut(self, slice: &mut S) -> &mut Self::Output;
}

impl<T> SliceIndex<[T]> for usize {
    type Output = T;
    fn get(self, items: &[T]) -> Option<&T> {
        if self < items.len() { Some(&items[self]) } else { None }
    }
    fn index(self, items: &[T]) -> &T {
        &items[self]
    }
    fn get_mut(self, items: &mut [T]) -> Option<&mut T> {
        if self < items.len() { Some(&mut items[self]) } else { None }
    }
    fn index_mut(self, items: &mut [T]) -> &mut T {
        &mut items[self]
    }
}

/// Where a range starts and ends in something of length `len`, whether or not it fits.
pub(crate) fn offsets<R: RangeBounds<usize>>(range: &R, len: usize) -> (usize, usize) {
    let start = match range.start_bound() {
        Bound::Included(start) => *start,
        Bound::Excluded(start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(end) => end.saturating_add(1),
        Bound::Excluded(end) => *end,
        Bound::Unbounded => len,
    };
    (start, end)
}

pub(crate) fn checked_range<R: RangeBounds<usize>>(range: R, len: usize) -> (usize, usize) {
    let (start, end) = offsets(&range, len);
    if start <= end && end <= len {
        return (start, end);
    }
    assert!(start <= len, "range start index {start} out of range for slice of length {len}");
    assert!(end > len, "slice index starts at {start} but ends at {end}");
    let end = if let Bound::Included(end) = range.end_bound() { *end } else { end };
    panic!("range end index {end} out of range for slice of length {len}")
}

macro_rules! ranges_index {
    ($($Range:ty),*) => {$(
        impl<T> SliceIndex<[T]> for $Range {
            type Output = [T];

            fn get(self, items: &[T]) -> Option<&[T]> {
                let (start, end) = offsets::<Self>(&self, items.len());
                if start <= end && end <= items.len() { Some(items.window(start, end)) } else { None }
            }

            fn index(self, items: &[T]) -> &[T] {
                let (start, end) = checked_range(self, items.len());
                items.window(start, end)
            }

            fn get_mut(self, items: &mut [T]) -> Option<&mut [T]> {
                let (start, end) = offsets::<Self>(&self, items.len());
                if start <= end && end <= items.len() { Some(items.window_mut(start, end)) } else { None }
            }

            fn index_mut(self, items: &mut [T]) -> &mut [T] {
                let (start, end) = checked_range(self, items.len());
                items.window_mut(start, end)
            }
        }

        impl SliceIndex<str> for $Range {
            type Output = str;

            fn get(self, text: &str) -> Option<&str> {
                let (start, end) = offsets::<Self>(&self, text.len());
                (start <= end && text.is_char_boundary(start) && text.is_char_boundary(end)).then(|| text.slice(start, end))
            }

            fn index(self, text: &str) -> &str {
                let (start, end) = offsets::<Self>(&self, text.len());
                let is_past_end = end > text.len() && matches!(<Self as RangeBounds<usize>>::end_bound(&self), Bound::Included(_));
                assert!(!is_past_end || start > text.len(), "end byte index {} is out of bounds for string of length {}", end - 1, text.len());
                text.slice(start, end)
            }
        }
    )*};
}

ranges_index!(
    Range<usize>,
    RangeInclusive<usize>,
    RangeFrom<usize>,
    RangeTo<usize>,
    RangeToInclusive<usize>,
    RangeFull,
    (Bound<usize>, Bound<usize>)
);

macro_rules! indexes_as {
    ($([$($generics:tt)*] $ty:ty => $slice:ty;)*) => {$(
        impl<I: SliceIndex<$slice>, $($generics)*> Index<I> for $ty {
            type Output = I::Output;
            fn index(&self, index: I) -> &I::Output { <I as SliceIndex<$slice>>::index(index, self) }
        }

        impl<I: SliceIndex<$slice>, $($generics)*> IndexMut<I> for $ty {
            fn index_mut(&mut self, index: I) -> &mut I::Output { <I as SliceIndex<$slice>>::index_mut(index, self) }
        }
    )*};
}

indexes_as! {
    [T] [T] => [T];
    [T] Vec<T> => [T];
    [T, const N: usize] [T; N] => [T];
    [] str => str;
    [] String => str;
}
