use std::intrinsics::read;
use std::num::{Float, Integer};

pub trait Clone {
    fn clone(&self) -> Self;

    fn clone_from(&mut self, source: &Self) {
        *self = source.clone();
    }
}

macro_rules! clone_by_copy {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        #[structural]
        impl<$($generics)*> Clone for $ty {
            fn clone(&self) -> Self {
                read::<Self>(self)
            }
        }
    )*};
}

clone_by_copy!([T: Integer] T, [T: Float] T, [] bool, [] char, [] (), [] !, [T] &T);
