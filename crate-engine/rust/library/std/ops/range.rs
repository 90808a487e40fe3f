use self::Bound::{Excluded, Included, Unbounded};
use std::fmt::{self, Debug, Formatter};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Range<Idx> {
    pub start: Idx,
    pub end: Idx,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RangeInclusive<Idx> {
    pub(crate) start: Idx,
    pub(crate) end: Idx,
    pub(crate) exhausted: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RangeFrom<Idx> {
    pub start: Idx,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeTo<Idx> {
    pub end: Idx,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeToInclusive<Idx> {
    pub end: Idx,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RangeFull;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound<T> {
    Included(T),
    Excluded(T),
    Unbounded,
}

impl<T> Bound<T> {
    pub fn as_ref(&self) -> Bound<&T> {
        match self {
            Included(value) => Included(value),
            Excluded(value) => Excluded(value),
            Unbounded => Unbounded,
        }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Bound<U> {
        match self {
            Included(value) => Included(f(value)),
            Excluded(value) => Excluded(f(value)),
            Unbounded => Unbounded,
        }
    }
}

impl<T: Clone> Bound<&T> {
    pub fn cloned(self) -> Bound<T> {
        self.map(T::clone)
    }
}

pub trait RangeBounds<T> {
    fn start_bound(&self) -> Bound<&T>;
    fn end_bound(&self) -> Bound<&T>;

    fn contains<U: PartialOrd<T>>(&self, item: &U) -> bool
    where
        T: PartialOrd<U>,
    {
        let is_after_start = match self.start_bound() {
            Included(start) => *start <= *item,
            Excluded(start) => *start < *item,
            Unbounded => true,
        };
        is_after_start
            && match self.end_bound() {
                Included(end) => *item <= *end,
                Excluded(end) => *item < *end,
                Unbounded => true,
            }
    }
}

macro_rules! range_bounds {
    ($($ty:ty: |$range:pat_param| $start:expr, $end:expr;)*) => {$(
        impl<T> RangeBounds<T> for $ty {
            fn start_bound(&self) -> Bound<&T> { let $range = self; $start }
            fn end_bound(&self) -> Bound<&T> { let $range = self; $end }
        }
    )*};
}

range_bounds! {
    RangeFull: |_| Unbounded, Unbounded;
    Range<T>: |range| Included(&range.start), Excluded(&range.end);
    Range<&T>: |range| Included(range.start), Excluded(range.end);
    RangeInclusive<T>: |range| Included(&range.start), if range.exhausted { Excluded(&range.end) } else { Included(&range.end) };
    RangeInclusive<&T>: |range| Included(range.start), Included(range.end);
    RangeFrom<T>: |range| Included(&range.start), Unbounded;
    RangeFrom<&T>: |range| Included(range.start), Unbounded;
    RangeTo<T>: |range| Unbounded, Excluded(&range.end);
    RangeTo<&T>: |range| Unbounded, Excluded(range.end);
    RangeToInclusive<T>: |range| Unbounded, Included(&range.end);
    RangeToInclusive<&T>: |range| Unbounded, Included(range.end);
    (Bound<T>, Bound<T>): |range| range.0.as_ref(), range.1.as_ref();
    (Bound<&T>, Bound<&T>): |range| range.0, range.1;
}

impl<Idx: PartialOrd> Range<Idx> {
    pub fn contains<U: PartialOrd<Idx>>(&self, item: &U) -> bool
    where
        Idx: PartialOrd<U>,
    {
        self.start <= *item && *item < self.end
    }

    pub fn is_empty(&self) -> bool {
        !(self.start < self.end)
    }
}

impl<Idx> RangeInclusive<Idx> {
    pub const fn new(start: Idx, end: Idx) -> Self {
        RangeInclusive { start, end, exhausted: false }
    }
    pub const fn start(&self) -> &Idx {
        &self.start
    }
    pub const fn end(&self) -> &Idx {
        &self.end
    }
    pub fn into_inner(self) -> (Idx, Idx) {
        (self.start, self.end)
    }
}

impl<Idx: PartialOrd> RangeInclusive<Idx> {
    pub fn contains<U: PartialOrd<Idx>>(&self, item: &U) -> bool
    where
        Idx: PartialOrd<U>,
    {
        !self.exhausted && self.start <= *item && *item <= self.end
    }

    pub fn is_empty(&self) -> bool {
        self.exhausted || !(self.start <= self.end)
    }
}

impl<Idx: PartialOrd> RangeFrom<Idx> {
    pub fn contains<U: PartialOrd<Idx>>(&self, item: &U) -> bool
    where
        Idx: PartialOrd<U>,
    {
        self.start <= *item
    }
}

impl<Idx: PartialOrd> RangeTo<Idx> {
    pub fn contains<U: PartialOrd<Idx>>(&self, item: &U) -> bool
    where
        Idx: PartialOrd<U>,
    {
        *item < self.end
    }
}

impl<Idx: PartialOrd> RangeToInclusive<Idx> {
    pub fn contains<U: PartialOrd<Idx>>(&self, item: &U) -> bool
    where
        Idx: PartialOrd<U>,
    {
        *item <= self.end
    }
}

impl<Idx: Debug> Debug for Range<Idx> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Idx::fmt(&self.start, f)?;
        f.write_str("..")?;
        Idx::fmt(&self.end, f)
    }
}

impl<Idx: Debug> Debug for RangeInclusive<Idx> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Idx::fmt(&self.start, f)?;
        f.write_str("..=")?;
        Idx::fmt(&self.end, f)?;
        f.write_str(if self.exhausted { " (exhausted)" } else { "" })
    }
}

impl<Idx: Debug> Debug for RangeFrom<Idx> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Idx::fmt(&self.start, f)?;
        f.write_str("..")
    }
}

impl<Idx: Debug> Debug for RangeTo<Idx> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("..")?;
        Idx::fmt(&self.end, f)
    }
}

impl<Idx: Debug> Debug for RangeToInclusive<Idx> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("..=")?;
        Idx::fmt(&self.end, f)
    }
}

impl Debug for RangeFull {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("..")
    }
}
