//! `Box`, and what it has in common with `Rc` and `Arc`: to the machine each is the value itself.

use std::intrinsics::transmute;
use std::ops::DerefMut;

macro_rules! transparent_pointer {
    ($Pointer:ident) => {
        #[opaque]
        pub struct $Pointer<T>;

        impl<T> $Pointer<T> {
            #[native = "mem::allocate"]
            pub fn new(value: T) -> Self;
        }

        impl<T> std::ops::Deref for $Pointer<T> {
            type Target = T;
            fn deref(&self) -> &T {
                std::intrinsics::transmute::<&Self, &T>(self)
            }
        }

        impl<T> AsRef<T> for $Pointer<T> {
            fn as_ref(&self) -> &T {
                &**self
            }
        }

        impl<T: Default> Default for $Pointer<T> {
            fn default() -> Self {
                Self::new(T::default())
            }
        }

        impl<T> From<T> for $Pointer<T> {
            fn from(value: T) -> Self {
                Self::new(value)
            }
        }

        impl From<&str> for $Pointer<str> {
            fn from(text: &str) -> Self {
                std::intrinsics::transmute::<&str, Self>(text)
            }
        }

        impl From<String> for $Pointer<str> {
            fn from(text: String) -> Self {
                std::intrinsics::transmute::<String, Self>(text)
            }
        }

        impl<T> From<Vec<T>> for $Pointer<[T]> {
            fn from(items: Vec<T>) -> Self {
                std::intrinsics::transmute::<Vec<T>, Self>(items)
            }
        }

        impl<T: Clone> From<&[T]> for $Pointer<[T]> {
            fn from(items: &[T]) -> Self {
                std::intrinsics::transmute::<Vec<T>, Self>(items.to_vec())
            }
        }

        impl<T, const N: usize> From<[T; N]> for $Pointer<[T]> {
            fn from(items: [T; N]) -> Self {
                std::intrinsics::transmute::<[T; N], Self>(items)
            }
        }

        impl<T> FromIterator<T> for $Pointer<[T]> {
            fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
                std::intrinsics::transmute::<Vec<T>, Self>(Vec::from_iter(items))
            }
        }

        #[structural]
        impl<T: PartialEq> PartialEq for $Pointer<T> {
            fn eq(&self, other: &Self) -> bool {
                **self == **other
            }
        }

        impl<T: Eq> Eq for $Pointer<T> {}

        #[structural]
        impl<T: PartialOrd> PartialOrd for $Pointer<T> {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                T::partial_cmp(&**self, &**other)
            }
        }

        #[structural]
        impl<T: Ord> Ord for $Pointer<T> {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                T::cmp(&**self, &**other)
            }
        }

        #[structural]
        impl<T: std::hash::Hash> std::hash::Hash for $Pointer<T> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                T::hash(&**self, state)
            }
        }

        impl<T: std::fmt::Debug> std::fmt::Debug for $Pointer<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                <T as std::fmt::Debug>::fmt(&**self, f)
            }
        }

        impl<T: std::fmt::Display> std::fmt::Display for $Pointer<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                <T as std::fmt::Display>::fmt(&**self, f)
            }
        }
    };
}

transparent_pointer!(Box);

impl<T> Box<T> {
    pub fn leak(boxed: Self) -> &mut T {
        std::cell::Storage::new(transmute::<Self, T>(boxed)).place()
    }
}

impl<T> DerefMut for Box<T> {
    fn deref_mut(&mut self) -> &mut T {
        transmute::<&mut Self, &mut T>(self)
    }
}

impl<T> AsMut<T> for Box<T> {
    fn as_mut(&mut self) -> &mut T {
        &mut **self
    }
}

#[structural]
impl<T: Clone> Clone for Box<T> {
    fn clone(&self) -> Self {
        Box::new(T::clone(&**self))
    }
}

#[structural]
impl<T: Clone> Clone for Box<[T]> {
    fn clone(&self) -> Self {
        self.to_vec().into_boxed_slice()
    }
}

#[structural]
impl Clone for Box<str> {
    fn clone(&self) -> Self {
        transmute::<&Self, Self>(self)
    }
}

impl<T> Default for Box<[T]> {
    fn default() -> Self {
        Vec::new().into_boxed_slice()
    }
}

impl Default for Box<str> {
    fn default() -> Self {
        String::new().into_boxed_str()
    }
}

impl<T> IntoIterator for Box<[T]> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;
    fn into_iter(self) -> Self::IntoIter {
        self.into_vec().into_iter()
    }
}

impl<T> IntoIterator for &Box<[T]> {
    type Item = &T;
    type IntoIter = std::slice::Iter<T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
