//! Values that are set once. With one thread, the locks differ from the cells only in that a static may hold them.

use super::Storage;
use std::fmt::{self, Debug, Formatter};
use std::intrinsics::read;
use std::ops::Deref;

macro_rules! set_once {
    ($($Once:ident $Lazy:ident),*) => {$(
        #[derive(Clone)]
        pub struct $Once<T>(Storage<Option<T>>);

        impl<T> $Once<T> {
            pub const fn new() -> Self {
                $Once(Storage::new(None))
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

        impl<T> Default for $Once<T> {
            fn default() -> Self {
                Self::new()
            }
        }

        pub struct $Lazy<T, F = fn() -> T> {
            value: $Once<T>,
            init: F,
        }

        impl<T, F: FnOnce() -> T> $Lazy<T, F> {
            pub const fn new(init: F) -> Self {
                $Lazy { value: $Once::new(), init }
            }
            pub fn force(this: &Self) -> &T {
                this.value.get_or_init(read::<F>(&this.init))
            }
        }

        impl<T, F: FnOnce() -> T> Deref for $Lazy<T, F> {
            type Target = T;
            fn deref(&self) -> &T {
                Self::force(self)
            }
        }

        impl<T> From<T> for $Once<T> {
            fn from(value: T) -> Self {
                $Once(Storage::new(Some(value)))
            }
        }

        impl<T: Debug> Debug for $Once<T> {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result {
                let mut fields = f.debug_tuple(stringify!($Once));
                match self.get() {
                    Some(value) => fields.field(value),
                    None => fields.field(&format_args!("<uninit>")),
                };
                fields.finish()
            }
        }
    )*};
}

set_once!(OnceCell LazyCell, OnceLock LazyLock);
