use self::Ordering::{Equal, Greater, Less};
use std::num::{Float, Integer};

pub trait PartialEq<Rhs = Self> {
    fn eq(&self, other: &Rhs) -> bool;

    fn ne(&self, other: &Rhs) -> bool {
        !PartialEq::eq(self, other)
    }
}

pub trait Eq: PartialEq {}

pub trait PartialOrd<Rhs = Self>: PartialEq<Rhs> {
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering>;

    fn lt(&self, other: &Rhs) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Less))
    }

    fn le(&self, other: &Rhs) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Less | Equal))
    }

    fn gt(&self, other: &Rhs) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Greater))
    }

    fn ge(&self, other: &Rhs) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Greater | Equal))
    }
}

pub trait Ord: Eq + PartialOrd {
    fn cmp(&self, other: &Self) -> Ordering;

    fn max(self, other: Self) -> Self {
        if other < self { self } else { other }
    }

    fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    fn clamp(self, min: Self, max: Self) -> Self {
        assert!(min <= max);
        if self < min {
            min
        } else if self > max {
            max
        } else {
            self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(i8)]
pub enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

impl Ordering {
    pub const fn is_eq(self) -> bool {
        matches!(self, Equal)
    }
    pub const fn is_ne(self) -> bool {
        !matches!(self, Equal)
    }
    pub const fn is_lt(self) -> bool {
        matches!(self, Less)
    }
    pub const fn is_gt(self) -> bool {
        matches!(self, Greater)
    }
    pub const fn is_le(self) -> bool {
        !matches!(self, Greater)
    }
    pub const fn is_ge(self) -> bool {
        !matches!(self, Less)
    }

    pub const fn reverse(self) -> Ordering {
        match self {
            Less => Greater,
            Equal => Equal,
            Greater => Less,
        }
    }

    pub const fn then(self, other: Ordering) -> Ordering {
        if let Equal = self { other } else { self }
    }

    pub fn then_with<F: FnOnce() -> Ordering>(self, other: F) -> Ordering {
        if let Equal = self { other() } else { self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reverse<T>(pub T);

impl<T: PartialOrd> PartialOrd for Reverse<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        T::partial_cmp(&other.0, &self.0)
    }
    fn lt(&self, other: &Self) -> bool {
        other.0 < self.0
    }
    fn le(&self, other: &Self) -> bool {
        other.0 <= self.0
    }
    fn gt(&self, other: &Self) -> bool {
        other.0 > self.0
    }
    fn ge(&self, other: &Self) -> bool {
        other.0 >= self.0
    }
}

impl<T: Ord> Ord for Reverse<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        T::cmp(&other.0, &self.0)
    }
}

pub fn min<T: Ord>(a: T, b: T) -> T {
    Ord::min(a, b)
}
pub fn max<T: Ord>(a: T, b: T) -> T {
    Ord::max(a, b)
}

pub fn min_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_le() { a } else { b }
}

pub fn max_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_gt() { a } else { b }
}

pub fn min_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&b) < key(&a) { b } else { a }
}

pub fn max_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&b) < key(&a) { a } else { b }
}

/// The machine's own equality, which is right for structural types.
#[native = "cmp::equals"]
pub(crate) fn equals<A, B>(a: &A, b: &B) -> bool;

#[native = "cmp::compare"]
pub(crate) fn partial_compare<T>(a: &T, b: &T) -> Option<Ordering>;

/// As `partial_compare`, for a type whose values are all ordered.
#[native = "cmp::compare"]
pub(crate) fn compare<T>(a: &T, b: &T) -> Ordering;

macro_rules! machine_partial_order {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        #[structural]
        impl<$($generics)*> PartialEq for $ty {
            fn eq(&self, other: &Self) -> bool { equals(self, other) }
        }

        #[structural]
        impl<$($generics)*> PartialOrd for $ty {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> { partial_compare(self, other) }
        }
    )*};
}

macro_rules! machine_total_order {
    ($($ty:ty),*) => {$(
        impl Eq for $ty {}

        #[structural]
        impl Ord for $ty {
            fn cmp(&self, other: &Self) -> Ordering { compare(self, other) }
        }
    )*};
}

machine_partial_order!([T: Integer] T, [T: Float] T, [] bool, [] char, [] (), [] !, [] str, [] String);
machine_total_order!(bool, char, (), !, str, String);

impl<T: Integer> Eq for T {}

#[structural]
impl<T: Integer> Ord for T {
    fn cmp(&self, other: &T) -> Ordering {
        compare(self, other)
    }

    fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max, "min > max. min = {min:?}, max = {max:?}");
        if self < min {
            min
        } else if self > max {
            max
        } else {
            self
        }
    }
}

#[structural]
impl<A: PartialEq<B>, B> PartialEq<&B> for &A {
    fn eq(&self, other: &&B) -> bool {
        A::eq(*self, *other)
    }
    fn ne(&self, other: &&B) -> bool {
        A::ne(*self, *other)
    }
}

impl<A: PartialEq<B>, B> PartialEq<&mut B> for &mut A {
    fn eq(&self, other: &&mut B) -> bool {
        A::eq(&**self, &**other)
    }
}

impl<A: PartialEq<B>, B> PartialEq<&B> for &mut A {
    fn eq(&self, other: &&B) -> bool {
        A::eq(&**self, *other)
    }
}

impl<A: PartialEq<B>, B> PartialEq<&mut B> for &A {
    fn eq(&self, other: &&mut B) -> bool {
        A::eq(*self, &**other)
    }
}

impl<A: Eq> Eq for &A {}
impl<A: Eq> Eq for &mut A {}

#[structural]
impl<A: PartialOrd<B>, B> PartialOrd<&B> for &A {
    fn partial_cmp(&self, other: &&B) -> Option<Ordering> {
        A::partial_cmp(*self, *other)
    }
    fn lt(&self, other: &&B) -> bool {
        A::lt(*self, *other)
    }
    fn le(&self, other: &&B) -> bool {
        A::le(*self, *other)
    }
    fn gt(&self, other: &&B) -> bool {
        A::gt(*self, *other)
    }
    fn ge(&self, other: &&B) -> bool {
        A::ge(*self, *other)
    }
}

impl<A: PartialOrd<B>, B> PartialOrd<&mut B> for &mut A {
    fn partial_cmp(&self, other: &&mut B) -> Option<Ordering> {
        A::partial_cmp(&**self, &**other)
    }
}

#[structural]
impl<A: Ord> Ord for &A {
    fn cmp(&self, other: &Self) -> Ordering {
        A::cmp(*self, *other)
    }
}

impl<A: Ord> Ord for &mut A {
    fn cmp(&self, other: &Self) -> Ordering {
        A::cmp(&**self, &**other)
    }
}
