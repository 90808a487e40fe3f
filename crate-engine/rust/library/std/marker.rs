use std::num::{Float, Integer};

#[auto]
pub trait Sized {}
#[auto]
pub trait Send {}
#[auto]
pub trait Sync {}
#[auto]
pub trait Unpin {}

pub trait Copy: Clone {}

impl<T: Integer> Copy for T {}
impl<T: Float> Copy for T {}
impl Copy for bool {}
impl Copy for char {}
impl Copy for () {}
impl Copy for ! {}
impl<T> Copy for &T {}

pub struct PhantomData<T>;

#[structural]
impl<T> Clone for PhantomData<T> {
    fn clone(&self) -> Self {
        PhantomData
    }
}

impl<T> Copy for PhantomData<T> {}

impl<T> Default for PhantomData<T> {
    fn default() -> Self {
        PhantomData
    }
}

#[structural]
impl<T> PartialEq for PhantomData<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for PhantomData<T> {}

#[structural]
impl<T> PartialOrd for PhantomData<T> {
    fn partial_cmp(&self, _: &Self) -> Option<std::cmp::Ordering> {
        Some(std::cmp::Ordering::Equal)
    }
}

#[structural]
impl<T> Ord for PhantomData<T> {
    fn cmp(&self, _: &Self) -> std::cmp::Ordering {
        std::cmp::Ordering::Equal
    }
}

#[structural]
impl<T> std::hash::Hash for PhantomData<T> {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl<T> std::fmt::Debug for PhantomData<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "PhantomData<{}>", std::any::type_name::<T>())
    }
}
