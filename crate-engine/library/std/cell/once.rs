//! Values that are set once. With one thread, these serve as `OnceLock` and `LazyLock` too.

use super::Storage;
use std::intrinsics::read;
use std::ops::Deref;

#[derive(Clone)]
pub struct OnceCell<T>(Storage<Option<T>>);

impl<T> OnceCell<T> {
    pub const fn new() -> Self {
        OnceCell(Storage::new(None))
    }
    pub fn get(&self) -> Option<&T> {
        self.0.get().as_ref()
    }
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.place().as_mut()
    }
    pub fn take(&mut self) -> Option<T> {
        self.0.place().take()
    }
    pub const fn into_inner(self) -> Option<T> {
        self.0.into_inner()
    }

    pub fn set(&self, value: T) -> Result<(), T> {
        if self.get().is_some() {
            return Err(value);
        }
        *self.0.place() = Some(value);
        Ok(())
    }

    pub fn get_or_init<F: FnOnce() -> T>(&self, init: F) -> &T {
        if self.get().is_none() {
            assert!(self.set(init()).is_ok(), "reentrant init");
        }
        self.get().unwrap()
    }
}

impl<T> Default for OnceCell<T> {
    fn default() -> Self {
        Self::new()
    }
}

pub struct LazyCell<T, F = fn() -> T> {
    value: OnceCell<T>,
    init: F,
}

impl<T, F: FnOnce() -> T> LazyCell<T, F> {
    pub const fn new(init: F) -> Self {
        LazyCell { value: OnceCell::new(), init }
    }
    pub fn force(this: &Self) -> &T {
        this.value.get_or_init(read::<F>(&this.init))
    }
}

impl<T, F: FnOnce() -> T> Deref for LazyCell<T, F> {
    type Target = T;
    fn deref(&self) -> &T {
        Self::force(self)
    }
}
