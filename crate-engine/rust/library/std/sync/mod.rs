//! A module has one thread, and a panic ends its instance: no lock is ever waited for or poisoned.

pub mod atomic;

use std::cell::{Cell, RefCell};
pub use std::cell::once::{LazyLock, OnceLock};
pub use std::cell::{Ref as RwLockReadGuard, RefMut as MutexGuard, RefMut as RwLockWriteGuard};
use std::fmt::{self, Debug, Display, Formatter};
use std::intrinsics::unsupported_if_reached;

shared_pointer!(Arc);

pub struct Mutex<T>(RefCell<T>);

holds_a_value!(Mutex);

impl<T> Mutex<T> {
    pub const fn new(value: T) -> Self {
        Mutex(RefCell::new(value))
    }

    pub fn lock(&self) -> LockResult<MutexGuard<T>> {
        let Ok(guard) = self.0.try_borrow_mut() else {
            panic!("assertion `left == right` failed: cannot recursively acquire mutex\n  left: true\n right: false")
        };
        Ok(guard)
    }

    pub fn try_lock(&self) -> TryLockResult<MutexGuard<T>> {
        self.0.try_borrow_mut().map_err(|_| TryLockError::WouldBlock)
    }
    pub fn is_poisoned(&self) -> bool {
        false
    }
    pub fn get_mut(&mut self) -> LockResult<&mut T> {
        Ok(self.0.get_mut())
    }
    pub fn into_inner(self) -> LockResult<T> {
        Ok(self.0.into_inner())
    }
}

impl<T: Debug> Debug for Mutex<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("Mutex");
        match self.0.try_borrow() {
            Ok(data) => fields.field("data", &data),
            Err(_) => fields.field("data", &"<locked>"),
        };
        fields.field("poisoned", &false).finish_non_exhaustive()
    }
}

pub struct RwLock<T>(RefCell<T>);

holds_a_value!(RwLock);

const DEADLOCK: &str = "an `RwLock` that is locked already, which would abort the module";

impl<T> RwLock<T> {
    pub const fn new(value: T) -> Self {
        RwLock(RefCell::new(value))
    }
    pub fn read(&self) -> LockResult<RwLockReadGuard<T>> {
        self.0.try_borrow().map_err(|_| unsupported_if_reached(DEADLOCK))
    }
    pub fn write(&self) -> LockResult<RwLockWriteGuard<T>> {
        self.0.try_borrow_mut().map_err(|_| unsupported_if_reached(DEADLOCK))
    }
    pub fn try_read(&self) -> TryLockResult<RwLockReadGuard<T>> {
        self.0.try_borrow().map_err(|_| TryLockError::WouldBlock)
    }
    pub fn try_write(&self) -> TryLockResult<RwLockWriteGuard<T>> {
        self.0.try_borrow_mut().map_err(|_| TryLockError::WouldBlock)
    }
    pub fn is_poisoned(&self) -> bool {
        false
    }
    pub fn get_mut(&mut self) -> LockResult<&mut T> {
        Ok(self.0.get_mut())
    }
    pub fn into_inner(self) -> LockResult<T> {
        Ok(self.0.into_inner())
    }
}

pub struct Once(Cell<bool>);

impl Once {
    pub const fn new() -> Once {
        Once(Cell::new(false))
    }
    pub fn is_completed(&self) -> bool {
        self.0.get()
    }

    pub fn call_once<F: FnOnce()>(&self, f: F) {
        if !self.0.replace(true) {
            f();
        }
    }
}

pub type LockResult<T> = Result<T, PoisonError<T>>;
pub type TryLockResult<T> = Result<T, TryLockError<T>>;

pub struct PoisonError<T>(T);

impl<T> PoisonError<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Debug for PoisonError<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_struct("PoisonError").finish_non_exhaustive()
    }
}

impl<T> Display for PoisonError<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad("poisoned lock: another task failed inside")
    }
}

impl<T> std::error::Error for PoisonError<T> {}

pub enum TryLockError<T> {
    Poisoned(PoisonError<T>),
    WouldBlock,
}

impl<T> Debug for TryLockError<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Debug::fmt("WouldBlock", f)
    }
}

impl<T> Display for TryLockError<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad("try_lock failed because the operation would block")
    }
}

impl<T> std::error::Error for TryLockError<T> {}
