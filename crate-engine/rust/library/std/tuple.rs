//! The traits of tuples of up to twelve elements.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

macro_rules! tuple_traits {
    ($($T:ident $i:tt)*) => {
        #[structural]
        impl<$($T: Clone),*> Clone for ($($T,)*) {
            fn clone(&self) -> Self { ($($T::clone(&self.$i),)*) }
        }

        impl<$($T: Copy),*> Copy for ($($T,)*) {}

        impl<$($T: Default),*> Default for ($($T,)*) {
            fn default() -> Self { ($($T::default(),)*) }
        }

        #[structural]
        impl<$($T: PartialEq),*> PartialEq for ($($T,)*) {
            fn eq(&self, other: &Self) -> bool { $(self.$i == other.$i)&&* }
        }

        impl<$($T: Eq),*> Eq for ($($T,)*) {}

        #[structural]
        impl<$($T: PartialOrd),*> PartialOrd for ($($T,)*) {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                $(match $T::partial_cmp(&self.$i, &other.$i) {
                    Some(Ordering::Equal) => {}
                    order => return order,
                })*
                Some(Ordering::Equal)
            }
        }

        #[structural]
        impl<$($T: Ord),*> Ord for ($($T,)*) {
            fn cmp(&self, other: &Self) -> Ordering {
                $(match $T::cmp(&self.$i, &other.$i) {
                    Ordering::Equal => {}
                    order => return order,
                })*
                Ordering::Equal
            }
        }

        #[structural]
        impl<$($T: Hash),*> Hash for ($($T,)*) {
            fn hash<S: Hasher>(&self, state: &mut S) { $($T::hash(&self.$i, state);)* }
        }
    };
}

tuple_traits!(A 0);
tuple_traits!(A 0 B 1);
tuple_traits!(A 0 B 1 C 2);
tuple_traits!(A 0 B 1 C 2 D 3);
tuple_traits!(A 0 B 1 C 2 D 3 E 4);
tuple_traits!(A 0 B 1 C 2 D 3 E 4 F 5);
tuple_traits!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);
tuple_traits!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
tuple_traits!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8);
tuple_traits!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9);
tuple_traits!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10);
tuple_traits!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

macro_rules! tuple_is_array {
    ($N:literal: $($name:ident $T:ident)*) => {
        impl<T> From<[T; $N]> for ($($T,)*) {
            fn from([$($name),*]: [T; $N]) -> Self { ($($name,)*) }
        }

        impl<T> From<($($T,)*)> for [T; $N] {
            fn from(($($name,)*): ($($T,)*)) -> Self { [$($name),*] }
        }
    };
}

tuple_is_array!(2: a T b T);
tuple_is_array!(3: a T b T c T);
tuple_is_array!(4: a T b T c T d T);
