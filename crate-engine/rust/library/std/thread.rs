use std::cell::{Cell, LazyCell, RefCell};

/// What `thread_local!` declares. A module has one thread, so it is a lazy static.
pub struct LocalKey<T>(LazyCell<T>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AccessError;

impl<T> LocalKey<T> {
    pub const fn new(init: fn() -> T) -> Self {
        LocalKey(LazyCell::new(init))
    }
    pub fn with<F: FnOnce(&T) -> R, R>(&self, f: F) -> R {
        f(LazyCell::force(&self.0))
    }
    pub fn try_with<F: FnOnce(&T) -> R, R>(&self, f: F) -> Result<R, AccessError> {
        Ok(self.with(f))
    }
}

impl<T> LocalKey<Cell<T>> {
    pub fn get(&self) -> T
    where
        T: Copy,
    {
        self.with(|cell| cell.get())
    }
    pub fn set(&self, value: T) {
        self.with(|cell| cell.set(value))
    }
    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.with(|cell| cell.take())
    }
    pub fn replace(&self, value: T) -> T {
        self.with(|cell| cell.replace(value))
    }
}

impl<T> LocalKey<RefCell<T>> {
    pub fn with_borrow<F: FnOnce(&T) -> R, R>(&self, f: F) -> R {
        self.with(|cell| f(&*cell.borrow()))
    }
    pub fn with_borrow_mut<F: FnOnce(&mut T) -> R, R>(&self, f: F) -> R {
        self.with(|cell| f(&mut *cell.borrow_mut()))
    }
    pub fn set(&self, value: T) {
        self.with(|cell| drop(cell.replace(value)))
    }
    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.with(|cell| cell.take())
    }
    pub fn replace(&self, value: T) -> T {
        self.with(|cell| cell.replace(value))
    }
}
