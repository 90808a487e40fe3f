use super::Storage;
use std::fmt::{self, Debug, Display, Formatter};
use std::mem;
use std::ops::{Deref, DerefMut};

/// Counts the loans that are out.
#[opaque]
struct Ledger;

/// Is given back when the machine drops it.
#[opaque]
#[guard]
struct Loan;

impl Ledger {
    #[native = "cell::ledger"]
    const fn new() -> Ledger;
    #[native = "cell::lend"]
    fn lend(&self, is_exclusive: bool) -> Option<Loan>;
}

pub struct RefCell<T> {
    value: Storage<T>,
    ledger: Ledger,
}

holds_a_value!(RefCell);

impl<T> RefCell<T> {
    pub const fn new(value: T) -> Self {
        RefCell { value: Storage::new(value), ledger: Ledger::new() }
    }
    pub const fn into_inner(self) -> T {
        self.value.into_inner()
    }
    pub fn get_mut(&mut self) -> &mut T {
        self.value.place()
    }

    pub fn try_borrow(&self) -> Result<Ref<T>, BorrowError> {
        if let Some(loan) = self.ledger.lend(false) {
            Ok(Ref { value: self.value.get(), loan })
        } else {
            Err(BorrowError)
        }
    }

    pub fn try_borrow_mut(&self) -> Result<RefMut<T>, BorrowMutError> {
        if let Some(loan) = self.ledger.lend(true) {
            Ok(RefMut { value: self.value.place(), loan })
        } else {
            Err(BorrowMutError)
        }
    }

    pub fn borrow(&self) -> Ref<T> {
        self.try_borrow().unwrap_or_else(|error| panic!("{error}"))
    }
    pub fn borrow_mut(&self) -> RefMut<T> {
        self.try_borrow_mut().unwrap_or_else(|error| panic!("{error}"))
    }
    pub fn replace(&self, value: T) -> T {
        mem::replace(self.borrow_mut().value, value)
    }
    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.replace(T::default())
    }
    pub fn swap(&self, other: &Self) {
        mem::swap(&mut *self.borrow_mut(), &mut *other.borrow_mut())
    }

    pub fn replace_with<F: FnOnce(&mut T) -> T>(&self, f: F) -> T {
        let value = f(&mut *self.borrow_mut());
        self.replace(value)
    }
}

impl<T: Clone> Clone for RefCell<T> {
    fn clone(&self) -> Self {
        RefCell::new(T::clone(&*self.borrow()))
    }
}

impl<T: PartialEq> PartialEq for RefCell<T> {
    fn eq(&self, other: &Self) -> bool {
        *self.borrow() == *other.borrow()
    }
}

impl<T: Eq> Eq for RefCell<T> {}

impl<T: Debug> Debug for RefCell<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.try_borrow() {
            Ok(value) => f.debug_struct("RefCell").field("value", &value).finish(),
            Err(_) => f.debug_struct("RefCell").field("value", &format_args!("<borrowed>")).finish(),
        }
    }
}

#[guard]
pub struct Ref<T> {
    value: &T,
    loan: Loan,
}

impl<T> Ref<T> {
    pub fn map<U, F: FnOnce(&T) -> &U>(this: Self, f: F) -> Ref<U> {
        Ref { value: f(this.value), loan: this.loan }
    }
}

#[guard]
pub struct RefMut<T> {
    value: &mut T,
    loan: Loan,
}

impl<T> RefMut<T> {
    pub fn map<U, F: FnOnce(&mut T) -> &mut U>(this: Self, f: F) -> RefMut<U> {
        RefMut { value: f(this.value), loan: this.loan }
    }
}

impl<T> DerefMut for RefMut<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut *self.value
    }
}

macro_rules! guards {
    ($($Guard:ident)*) => {$(
        impl<T> Deref for $Guard<T> {
            type Target = T;
            fn deref(&self) -> &T { &*self.value }
        }

        impl<T: Debug> Debug for $Guard<T> {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result { <T as Debug>::fmt(&*self.value, f) }
        }

        impl<T: Display> Display for $Guard<T> {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result { <T as Display>::fmt(&*self.value, f) }
        }
    )*};
}

guards!(Ref RefMut);

#[derive(Debug)]
pub struct BorrowError;

error_message!(BorrowError, "RefCell already mutably borrowed");

#[derive(Debug)]
pub struct BorrowMutError;

error_message!(BorrowMutError, "RefCell already borrowed");
