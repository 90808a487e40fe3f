//! What `HashSet` and `BTreeSet` have in common.

/// The methods of a set whose field `map` has its items as keys. Its `arrange` puts a list of items in the set's order.
macro_rules! set_over_map {
    ($Set:ident $(<$S:ident>)?, $map:ident, $Key:ident) => {
        pub type Iter<T> = super::$map::Keys<T, ()>;
        pub type IntoIter<T> = super::$map::IntoKeys<T, ()>;
        pub type Combination<T> = std::vec::IntoIter<&T>;

        impl<T $(, $S)?> $Set<T $(, $S)?> {
            pub fn len(&self) -> usize { self.map.len() }
            pub fn is_empty(&self) -> bool { self.map.is_empty() }
            pub fn clear(&mut self) { self.map.clear() }
            pub fn iter(&self) -> Iter<T> { self.map.keys() }
            pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut is_kept: F) { self.map.retain(|item, _| is_kept(item)) }
        }

        impl<T: $Key $(, $S)?> $Set<T $(, $S)?> {
            pub fn contains<Q: $Key>(&self, item: &Q) -> bool where T: Borrow<Q> { self.map.contains_key::<Q>(item) }
            pub fn get<Q: $Key>(&self, item: &Q) -> Option<&T> where T: Borrow<Q> { Some(self.map.get_key_value::<Q>(item)?.0) }
            pub fn insert(&mut self, item: T) -> bool { self.map.insert(item, ()).is_none() }
            pub fn remove<Q: $Key>(&mut self, item: &Q) -> bool where T: Borrow<Q> { self.map.remove_entry::<Q>(item).is_some() }
            pub fn take<Q: $Key>(&mut self, item: &Q) -> Option<T> where T: Borrow<Q> { Some(self.map.remove_entry::<Q>(item)?.0) }

            pub fn replace(&mut self, item: T) -> Option<T> {
                let old = self.take::<T>(&item);
                self.insert(item);
                old
            }

            pub fn is_subset(&self, other: &Self) -> bool { self.len() <= other.len() && self.iter().all(|item| other.contains::<T>(item)) }
            pub fn is_superset(&self, other: &Self) -> bool { other.is_subset(self) }
            pub fn is_disjoint(&self, other: &Self) -> bool { self.intersection(other).len() == 0 }

            pub fn difference(&self, other: &Self) -> Combination<T> {
                self.iter().filter(|item| !other.contains::<T>(*item)).collect::<Vec<&T>>().into_iter()
            }

            pub fn intersection(&self, other: &Self) -> Combination<T> {
                if other.len() < self.len() { return other.intersection(self); }
                self.iter().filter(|item| other.contains::<T>(*item)).collect::<Vec<&T>>().into_iter()
            }

            pub fn union(&self, other: &Self) -> Combination<T> { arrange(self.iter().chain(other.difference(self)).collect::<Vec<&T>>()).into_iter() }

            pub fn symmetric_difference(&self, other: &Self) -> Combination<T> {
                arrange(self.difference(other).chain(other.difference(self)).collect::<Vec<&T>>()).into_iter()
            }
        }

        set_operator!($Set $(<$S>)?, $Key, Sub sub difference);
        set_operator!($Set $(<$S>)?, $Key, BitAnd bitand intersection);
        set_operator!($Set $(<$S>)?, $Key, BitOr bitor union);
        set_operator!($Set $(<$S>)?, $Key, BitXor bitxor symmetric_difference);

        impl<T $(, $S)?> Default for $Set<T $(, $S)?> {
            fn default() -> Self { $Set { map: Default::default() } }
        }

        impl<T: Clone $(, $S)?> Clone for $Set<T $(, $S)?> {
            fn clone(&self) -> Self { $Set { map: self.map.clone() } }
        }

        impl<T: $Key $(, $S)?> PartialEq for $Set<T $(, $S)?> {
            fn eq(&self, other: &Self) -> bool { self.map == other.map }
        }

        impl<T: $Key $(, $S)?> Eq for $Set<T $(, $S)?> {}

        impl<T: std::fmt::Debug $(, $S)?> std::fmt::Debug for $Set<T $(, $S)?> {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.debug_set().entries(self.iter()).finish() }
        }

        impl<T: $Key $(, $S)?> Extend<T> for $Set<T $(, $S)?> {
            fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
                for item in items { self.insert(item); }
            }
        }

        impl<T: $Key + Copy $(, $S)?> Extend<&T> for $Set<T $(, $S)?> {
            fn extend<I: IntoIterator<Item = &T>>(&mut self, items: I) {
                for item in items { self.insert(*item); }
            }
        }

        impl<T: $Key $(, $S)?> FromIterator<T> for $Set<T $(, $S)?> {
            fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self { $Set { map: items.into_iter().map(|item| (item, ())).collect() } }
        }

        impl<T: $Key, const N: usize> From<[T; N]> for $Set<T> {
            fn from(items: [T; N]) -> Self { Self::from_iter(items) }
        }

        impl<T $(, $S)?> IntoIterator for $Set<T $(, $S)?> {
            type Item = T;
            type IntoIter = IntoIter<T>;
            fn into_iter(self) -> IntoIter<T> { self.map.into_keys() }
        }

        impl<T $(, $S)?> IntoIterator for &$Set<T $(, $S)?> {
            type Item = &T;
            type IntoIter = Iter<T>;
            fn into_iter(self) -> Iter<T> { self.iter() }
        }
    };
}

macro_rules! set_operator {
    ($Set:ident $(<$S:ident>)?, $Key:ident, $Op:ident $op:ident $method:ident) => {
        impl<T: $Key + Clone $(, $S)?> std::ops::$Op<&$Set<T $(, $S)?>> for &$Set<T $(, $S)?> {
            type Output = $Set<T $(, $S)?>;
            fn $op(self, other: &$Set<T $(, $S)?>) -> Self::Output { self.$method(other).cloned().collect() }
        }
    };
}
