use std::num::{Float, Integer};

pub trait Default {
    fn default() -> Self;
}

macro_rules! default_is {
    ($([$($generics:tt)*] $ty:ty = $value:expr),*) => {$(
        impl<$($generics)*> Default for $ty {
            fn default() -> Self {
                $value
            }
        }
    )*};
}

default_is!([T: Integer] T = 0, [T: Float] T = 0.0, [] bool = false, [] char = '\0', [] () = (), [] &str = "", [T] &[T] = &[]);
default_is!([T] &mut [T] = Box::leak(Vec::new().into_boxed_slice()));
