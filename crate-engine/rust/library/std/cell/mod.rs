pub(crate) mod once;
mod ref_cell;

pub use self::once::{LazyCell, OnceCell};
pub use self::ref_cell::{BorrowError, BorrowMutError, Ref, RefCell, RefMut};
use std::fmt::{self, Debug, Formatter};
use std::mem;

/// A value that every borrow of its holder can change.
#[opaque]
pub(crate) struct Storage<T>;

impl<T> Storage<T> {
    #[native = "cell::new"]
    pub(crate) const fn new(value: T) -> Self;
    #[native = "cell::get"]
    pub(crate) const fn get(&self) -> &T;
    #[native = "cell::place"]
    pub(crate) const fn place(&self) -> &mut T;

    pub(crate) const fn into_inner(self) -> T {
        std::intrinsics::vacate(self.place())
    }
}

/// Not structural, and so neither is any type that holds a `Storage`.
impl<T: Clone> Clone for Storage<T> {
    fn clone(&self) -> Self {
        Storage::new(T::clone(self.get()))
    }
}

/// `Default` and `From` for a type with a `new`.
macro_rules! holds_a_value {
    ($Holder:ident) => {
        impl<T: Default> Default for $Holder<T> {
            fn default() -> Self {
                Self::new(T::default())
            }
        }

        impl<T> From<T> for $Holder<T> {
            fn from(value: T) -> Self {
                Self::new(value)
            }
        }
    };
}

#[derive(Clone)]
pub struct Cell<T>(Storage<T>);

holds_a_value!(Cell);

impl<T> Cell<T> {
    pub const fn new(value: T) -> Self {
        Cell(Storage::new(value))
    }
    pub const fn get(&self) -> T
    where
        T: Copy,
    {
        *self.0.get()
    }
    pub fn set(&self, value: T) {
        *self.0.place() = value;
    }
    pub const fn replace(&self, value: T) -> T {
        mem::replace(self.0.place(), value)
    }
    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.replace(T::default())
    }
    pub fn swap(&self, other: &Self) {
        other.set(self.replace(std::intrinsics::read(other.0.get())))
    }
    pub fn update(&self, f: impl FnOnce(T) -> T)
    where
        T: Copy,
    {
        self.set(f(self.get()))
    }
    pub const fn get_mut(&mut self) -> &mut T {
        self.0.place()
    }
    pub const fn into_inner(self) -> T {
        self.0.into_inner()
    }
}

impl<T: Copy + PartialEq> PartialEq for Cell<T> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T: Copy + Eq> Eq for Cell<T> {}

impl<T: Copy + Debug> Debug for Cell<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_struct("Cell").field("value", &self.get()).finish()
    }
}
