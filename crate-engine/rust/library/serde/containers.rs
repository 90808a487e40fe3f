use super::{Content, Deserialize, Error, Node, Serialize};
use std::collections::hash_map::HashKey;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

macro_rules! pointers {
    ($($ty:ty),*) => {$(
        impl<T: Serialize> Serialize for $ty {
            fn __to_node(&self) -> Node {
                T::__to_node(&**self)
            }
        }
    )*};
}

pointers!(&T, &mut T, Box<T>);

impl<T: Deserialize> Deserialize for Box<T> {
    fn __from_node(node: &Node) -> Result<Self, Error> {
        T::__from_node(node).map(Box::new)
    }
    fn __absent() -> Option<Self> {
        T::__absent().map(Box::new)
    }
}

impl<T: Serialize> Serialize for Option<T> {
    fn __to_node(&self) -> Node {
        if let Some(value) = self { T::__to_node(value) } else { Node::null() }
    }
}

impl<T: Deserialize> Deserialize for Option<T> {
    fn __from_node(node: &Node) -> Result<Self, Error> {
        if let Content::Null = node.content { Ok(None) } else { T::__from_node(node).map(Some) }
    }
    fn __absent() -> Option<Self> {
        Some(None)
    }
}

macro_rules! written_as_lists {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<T: Serialize, $($generics)*> Serialize for $ty {
            fn __to_node(&self) -> Node {
                Node::new(Content::List(self.iter().map(T::__to_node).collect()))
            }
        }
    )*};
}

written_as_lists!([] [T], [const N: usize] [T; N], [] Vec<T>, [] VecDeque<T>, [] BTreeSet<T>, [S] HashSet<T, S>);

macro_rules! read_from_lists {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<$($generics)*> Deserialize for $ty where T: Deserialize {
            fn __from_node(node: &Node) -> Result<Self, Error> {
                node.items("a sequence")?.iter().map(T::__from_node).collect()
            }
        }
    )*};
}

read_from_lists!([T] Vec<T>, [T] VecDeque<T>, [T: Ord] BTreeSet<T>, [T: HashKey, S] HashSet<T, S>);

impl<T: Deserialize, const N: usize> Deserialize for [T; N] {
    fn __from_node(node: &Node) -> Result<Self, Error> {
        let items = node.exactly(N, &format!("an array of length {N}"))?;
        items.iter().map(T::__from_node).collect::<Result<Vec<T>, Error>>().map(std::array::from_vec::<T, N>)
    }
}

macro_rules! maps {
    ($($Map:ident $(<$S:ident>)? $Key:ident),*) => {$(
        impl<K: Serialize, V: Serialize $(, $S)?> Serialize for $Map<K, V $(, $S)?> {
            fn __to_node(&self) -> Node {
                Node::new(Content::Map(self.iter().map(|(key, value)| (K::__to_node(key), V::__to_node(value))).collect()))
            }
        }

        impl<K: Deserialize + $Key, V: Deserialize $(, $S)?> Deserialize for $Map<K, V $(, $S)?> {
            fn __from_node(node: &Node) -> Result<Self, Error> {
                let mut map = Self::default();
                for (key, value) in node.entries("a map")? {
                    map.insert(K::__from_key(key)?, V::__from_node(value)?);
                }
                Ok(map)
            }
        }
    )*};
}

maps!(BTreeMap Ord, HashMap<S> HashKey);

macro_rules! tuples {
    ($($size:literal: $($T:ident $i:tt)*;)*) => {$(
        impl<$($T: Serialize),*> Serialize for ($($T,)*) {
            fn __to_node(&self) -> Node {
                Node::list([$($T::__to_node(&self.$i)),*])
            }
        }

        impl<$($T: Deserialize),*> Deserialize for ($($T,)*) {
            fn __from_node(node: &Node) -> Result<Self, Error> {
                let items = node.exactly($size, concat!("a tuple of size ", $size))?;
                Ok(($($T::__from_node(&items[$i])?,)*))
            }
        }
    )*};
}

tuples! {
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
}
