/// An iterator over `items[front..back]`, whose `$take` gives the item at an index.
macro_rules! list_iterator {
    ($Iter:ident, $Items:ty, $Item:ty, |$items:ident, $index:ident| $take:expr) => {
        #[list_iterator]
        pub struct $Iter<T> {
            pub(crate) items: $Items,
            pub(crate) front: usize,
            pub(crate) back: usize,
        }

        impl<T> $Iter<T> {
            pub fn as_slice(&self) -> &[T] {
                self.items.window(self.front, self.back)
            }
        }

        impl<T> Iterator for $Iter<T> {
            type Item = $Item;

            fn next(&mut self) -> Option<$Item> {
                let $index = self.front;
                if $index == self.back {
                    return None;
                }
                self.front = $index + 1;
                let $items = self.items;
                Some($take)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                std::iter::exactly(self.back - self.front)
            }
            fn count(self) -> usize {
                self.back - self.front
            }
            fn last(mut self) -> Option<$Item> {
                self.next_back()
            }

            fn nth(&mut self, n: usize) -> Option<$Item> {
                self.front += n.min(self.back - self.front);
                self.next()
            }

            fn fold<S, G: FnMut(S, $Item) -> S>(self, mut state: S, mut g: G) -> S {
                let $Iter { items: $items, front, back } = self;
                for $index in front..back {
                    state = g(state, $take);
                }
                state
            }
        }

        impl<T> DoubleEndedIterator for $Iter<T> {
            fn next_back(&mut self) -> Option<$Item> {
                if self.front == self.back {
                    return None;
                }
                self.back -= 1;
                let $index = self.back;
                let $items = self.items;
                Some($take)
            }

            fn nth_back(&mut self, n: usize) -> Option<$Item> {
                self.back -= n.min(self.back - self.front);
                self.next_back()
            }
        }

        impl<T> ExactSizeIterator for $Iter<T> {}

        impl<T: std::fmt::Debug> std::fmt::Debug for $Iter<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.debug_tuple(stringify!($Iter)).field(&self.as_slice()).finish()
            }
        }
    };
}

list_iterator!(Iter, &[T], &T, |items, index| &items[index]);
list_iterator!(IterMut, &mut [T], &mut T, |items, index| &mut items[index]);

impl<T> Clone for Iter<T> {
    fn clone(&self) -> Self {
        Iter { items: self.items, front: self.front, back: self.back }
    }
}

/// Lets `&$ty` and `&mut $ty` be iterated over, by their `iter` and `iter_mut`.
macro_rules! iterates_as_slice {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<T, $($generics)*> IntoIterator for &$ty {
            type Item = &T;
            type IntoIter = std::slice::Iter<T>;
            fn into_iter(self) -> std::slice::Iter<T> { self.iter() }
        }

        impl<T, $($generics)*> IntoIterator for &mut $ty {
            type Item = &mut T;
            type IntoIter = std::slice::IterMut<T>;
            fn into_iter(self) -> std::slice::IterMut<T> { self.iter_mut() }
        }
    )*};
}

iterates_as_slice!([] [T], [] Vec<T>, [const N: usize] [T; N], [] std::collections::VecDeque<T>);
