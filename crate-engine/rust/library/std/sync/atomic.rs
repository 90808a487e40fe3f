use std::cell::Cell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ordering {
    Relaxed,
    Release,
    Acquire,
    AcqRel,
    SeqCst,
}

pub struct Atomic<T>(Cell<T>);

holds_a_value!(Atomic);

pub type AtomicBool = Atomic<bool>;
pub type AtomicU8 = Atomic<u8>;
pub type AtomicU16 = Atomic<u16>;
pub type AtomicU32 = Atomic<u32>;
pub type AtomicU64 = Atomic<u64>;
pub type AtomicUsize = Atomic<usize>;
pub type AtomicI8 = Atomic<i8>;
pub type AtomicI16 = Atomic<i16>;
pub type AtomicI32 = Atomic<i32>;
pub type AtomicI64 = Atomic<i64>;
pub type AtomicIsize = Atomic<isize>;

impl<T> Atomic<T> {
    pub const fn new(value: T) -> Self {
        Atomic(Cell::new(value))
    }
    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }
    pub const fn into_inner(self) -> T {
        self.0.into_inner()
    }
}

impl<T: Copy + Ord> Atomic<T> {
    pub fn load(&self, _: Ordering) -> T {
        self.0.get()
    }
    pub fn store(&self, value: T, _: Ordering) {
        self.0.set(value)
    }
    pub fn swap(&self, value: T, _: Ordering) -> T {
        self.0.replace(value)
    }
    pub fn fetch_add(&self, value: T, _: Ordering) -> T
    where
        T: Add<Output = T>,
    {
        self.0.replace(self.0.get() + value)
    }
    pub fn fetch_sub(&self, value: T, _: Ordering) -> T
    where
        T: Sub<Output = T>,
    {
        self.0.replace(self.0.get() - value)
    }
    pub fn fetch_and(&self, value: T, _: Ordering) -> T
    where
        T: BitAnd<Output = T>,
    {
        self.0.replace(self.0.get() & value)
    }
    pub fn fetch_or(&self, value: T, _: Ordering) -> T
    where
        T: BitOr<Output = T>,
    {
        self.0.replace(self.0.get() | value)
    }
    pub fn fetch_xor(&self, value: T, _: Ordering) -> T
    where
        T: BitXor<Output = T>,
    {
        self.0.replace(self.0.get() ^ value)
    }
    pub fn fetch_max(&self, value: T, _: Ordering) -> T {
        self.0.replace(T::max(self.0.get(), value))
    }
    pub fn fetch_min(&self, value: T, _: Ordering) -> T {
        self.0.replace(T::min(self.0.get(), value))
    }

    pub fn fetch_update<F: FnMut(T) -> Option<T>>(&self, _: Ordering, _: Ordering, mut f: F) -> Result<T, T> {
        let old = self.0.get();
        f(old).map(|new| self.0.replace(new)).ok_or(old)
    }

    pub fn compare_exchange(&self, current: T, new: T, success: Ordering, failure: Ordering) -> Result<T, T> {
        self.fetch_update(success, failure, |old| (old == current).then_some(new))
    }

    pub fn compare_exchange_weak(&self, current: T, new: T, success: Ordering, failure: Ordering) -> Result<T, T> {
        self.compare_exchange(current, new, success, failure)
    }
}

impl<T: Copy + std::fmt::Debug> std::fmt::Debug for Atomic<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        T::fmt(&self.0.get(), f)
    }
}
