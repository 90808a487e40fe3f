//! Shared values. No count is kept, so what would reveal one (`Weak`, `strong_count`, `ptr_eq`) is left out.

macro_rules! shared_pointer {
    ($Pointer:ident) => {
        transparent_pointer!($Pointer);

        impl<T: Clone> $Pointer<T> {
            pub fn unwrap_or_clone(this: Self) -> T {
                T::clone(&*this)
            }

            pub fn make_mut(this: &mut Self) -> &mut T {
                *this = Self::new(T::clone(&**this));
                std::intrinsics::transmute::<&mut Self, &mut T>(this)
            }
        }

        #[structural]
        impl<T> Clone for $Pointer<T> {
            fn clone(&self) -> Self {
                std::intrinsics::read::<Self>(self)
            }
        }

        impl<T> From<Box<T>> for $Pointer<T> {
            fn from(boxed: Box<T>) -> Self {
                std::intrinsics::transmute::<Box<T>, Self>(boxed)
            }
        }
    };
}

shared_pointer!(Rc);
