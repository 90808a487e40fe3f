//! Comparing slices, arrays and vectors with each other.

use std::cmp::{self, Ordering};
use std::hash::{Hash, Hasher};
use std::intrinsics::{is_structural, transmute};

fn equal<T: PartialEq<U>, U>(left: &[T], right: &[U]) -> bool {
    if is_structural::<(T, U)>() {
        return cmp::equals(left, right);
    }
    left.len() == right.len() && left.iter().zip(right).all(|(a, b)| *a == *b)
}

macro_rules! lists_are_equatable {
    ($([$($generics:tt)*] $left:ty, $right:ty;)*) => {$(
        #[structural]
        impl<T: PartialEq<U>, U, $($generics)*> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { equal(transmute::<&$left, &[T]>(self), transmute::<&$right, &[U]>(other)) }
        }
    )*};
}

lists_are_equatable! {
    [] [T], [U];
    [] [T], Vec<U>;
    [] &[T], Vec<U>;
    [] Vec<T>, Vec<U>;
    [] Vec<T>, [U];
    [] Vec<T>, &[U];
    [const N: usize] Vec<T>, [U; N];
    [const N: usize] Vec<T>, &[U; N];
    [const N: usize] [T; N], [U; N];
    [const N: usize] [T; N], [U];
    [const N: usize] [T; N], &[U];
    [const N: usize] [T], [U; N];
    [const N: usize] &[T], [U; N];
}

macro_rules! lists_equal_exclusive_borrows {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        impl<T: PartialEq<U>, U, $($generics)*> PartialEq<$list> for &mut [T] {
            fn eq(&self, other: &$list) -> bool {
                equal::<T, U>(&**self, other.as_slice())
            }
        }
    )*};
}

lists_equal_exclusive_borrows! { [] Vec<U>; [const N: usize] [U; N]; }

macro_rules! lists_are_ordered {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        impl<T: Eq, $($generics)*> Eq for $list {}

        #[structural]
        impl<T: PartialOrd, $($generics)*> PartialOrd for $list {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> { Iterator::partial_cmp(self.iter(), other.iter()) }
        }

        #[structural]
        impl<T: Ord, $($generics)*> Ord for $list {
            fn cmp(&self, other: &Self) -> Ordering { Iterator::cmp(self.iter(), other.iter()) }
        }
    )*};
}

lists_are_ordered! {
    [] [T];
    [] Vec<T>;
    [const N: usize] [T; N];
}

#[structural]
impl<T: Hash> Hash for Vec<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <[T]>::hash(self.as_slice(), state)
    }
}

#[structural]
impl<T: Hash, const N: usize> Hash for [T; N] {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <[T]>::hash(self.as_slice(), state)
    }
}
