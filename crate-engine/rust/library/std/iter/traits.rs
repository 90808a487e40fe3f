use super::SizeHint;
use std::num::{Float, Integer};
use std::ops::Try;

pub trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;
    fn into_iter(self) -> Self::IntoIter;
}

impl<I: Iterator> IntoIterator for I {
    type Item = <I as Iterator>::Item;
    type IntoIter = I;
    fn into_iter(self) -> I {
        self
    }
}

pub trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;

    fn nth_back(&mut self, mut n: usize) -> Option<Self::Item> {
        while n > 0 {
            Self::next_back(self)?;
            n -= 1;
        }
        Self::next_back(self)
    }

    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, f: F) -> B {
        self.rev().fold(init, f)
    }

    fn try_rfold<B, F: FnMut(B, Self::Item) -> R, R: Try<Output = B>>(&mut self, init: B, f: F) -> R {
        <&mut Self>::rev(self).try_fold(init, f)
    }

    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<Self::Item> {
        loop {
            let item = Self::next_back(self)?;
            if predicate(&item) {
                return Some(item);
            }
        }
    }
}

pub trait ExactSizeIterator: Iterator {
    fn len(&self) -> usize {
        self.size_hint().0
    }
}

pub trait FusedIterator: Iterator {}

macro_rules! iterates_through {
    ($($pointer:ty),*) => {$(
        impl<I: Iterator> Iterator for $pointer {
            type Item = I::Item;
            fn next(&mut self) -> Option<I::Item> { I::next(&mut **self) }
            fn size_hint(&self) -> SizeHint { I::size_hint(&**self) }
            fn nth(&mut self, n: usize) -> Option<I::Item> { I::nth(&mut **self, n) }
        }

        impl<I: DoubleEndedIterator> DoubleEndedIterator for $pointer {
            fn next_back(&mut self) -> Option<I::Item> { I::next_back(&mut **self) }
        }

        impl<I: ExactSizeIterator> ExactSizeIterator for $pointer {}
    )*};
}

iterates_through!(&mut I, Box<I>);

pub trait FromIterator<A> {
    fn from_iter<I: IntoIterator<Item = A>>(items: I) -> Self;
}

pub trait Extend<A> {
    fn extend<I: IntoIterator<Item = A>>(&mut self, items: I);
    fn extend_one(&mut self, item: A) {
        Self::extend(self, Some(item))
    }
}

impl FromIterator<()> for () {
    fn from_iter<I: IntoIterator<Item = ()>>(items: I) {
        items.into_iter().for_each(drop)
    }
}

impl<A, B, FromA: Extend<A>, FromB: Extend<B>> Extend<(A, B)> for (FromA, FromB) {
    fn extend<I: IntoIterator<Item = (A, B)>>(&mut self, items: I) {
        for (a, b) in items {
            self.0.extend_one(a);
            self.1.extend_one(b);
        }
    }
}

impl<A, B, FromA: Default + Extend<A>, FromB: Default + Extend<B>> FromIterator<(A, B)> for (FromA, FromB) {
    fn from_iter<I: IntoIterator<Item = (A, B)>>(items: I) -> Self {
        let mut both = (FromA::default(), FromB::default());
        <Self as Extend<(A, B)>>::extend(&mut both, items);
        both
    }
}

pub trait Sum<A = Self> {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}

pub trait Product<A = Self> {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}

macro_rules! folds_numbers {
    ($($Fold:ident $fold:ident $Family:ident $start:literal $sign:tt;)*) => {$(
        impl<T: $Family> $Fold<T> for T {
            #[inherits_overflow_checks]
            fn $fold<I: Iterator<Item = T>>(items: I) -> T { items.fold($start, |total: T, item: T| total $sign item) }
        }

        impl<T: $Family> $Fold<&T> for T {
            #[inherits_overflow_checks]
            fn $fold<I: Iterator<Item = &T>>(items: I) -> T { items.fold($start, |total: T, item: &T| total $sign *item) }
        }
    )*};
}

folds_numbers! {
    Sum sum Integer 0 +;
    Sum sum Float -0.0 +;
    Product product Integer 1 *;
    Product product Float 1.0 *;
}
