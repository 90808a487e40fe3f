use std::intrinsics::{self, read, vacate};
use std::marker::PhantomData;

pub fn drop<T>(_value: T) {}

pub const fn forget<T>(_value: T) {}

pub const fn replace<T>(place: &mut T, value: T) -> T {
    let old = read::<T>(place);
    *place = value;
    old
}

pub fn take<T: Default>(place: &mut T) -> T {
    replace(place, T::default())
}

pub const fn swap<T>(a: &mut T, b: &mut T) {
    *b = replace(a, vacate(b));
}

pub const fn size_of<T>() -> usize {
    intrinsics::size_of::<T>()
}
pub const fn size_of_val<T>(_value: &T) -> usize {
    intrinsics::size_of::<T>()
}

pub struct Discriminant<T>(isize, PhantomData<T>);

pub const fn discriminant<T>(value: &T) -> Discriminant<T> {
    Discriminant(intrinsics::discriminant(value), PhantomData)
}

impl<T> Clone for Discriminant<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Discriminant<T> {}

impl<T> PartialEq for Discriminant<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Discriminant<T> {}

impl<T> std::hash::Hash for Discriminant<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_isize(self.0)
    }
}

impl<T> std::fmt::Debug for Discriminant<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Discriminant").field(&self.0).finish()
    }
}
