//! What `HashMap` and `BTreeMap` have in common.

use std::fmt::{self, Debug, Formatter};

/// The methods of a map whose field `table` is the `Table<K, V>` of the calling module, which also has the iterators.
///
/// A table numbers its entries. Its `find` gives the number of a key's entry, or else a vacancy to pass to `insert_at`.
macro_rules! map_over_table {
    ($Map:ident $(<$S:ident>)?, $Key:ident) => {
        pub type Keys<K, V> = super::map::Keys<Iter<K, V>>;
        pub type Values<K, V> = super::map::Values<Iter<K, V>>;
        pub type ValuesMut<K, V> = super::map::Values<IterMut<K, V>>;
        pub type IntoIter<K, V> = std::vec::IntoIter<(K, V)>;
        pub type IntoKeys<K, V> = super::map::Keys<IntoIter<K, V>>;
        pub type IntoValues<K, V> = super::map::Values<IntoIter<K, V>>;

        impl<K, V $(, $S)?> $Map<K, V $(, $S)?> {
            pub fn len(&self) -> usize { self.table.len() }
            pub fn is_empty(&self) -> bool { self.table.len() == 0 }
            pub fn clear(&mut self) { self.table = Table::new(); }
            pub fn iter(&self) -> Iter<K, V> { self.table.iter() }
            pub fn iter_mut(&mut self) -> IterMut<K, V> { self.table.iter_mut() }
            pub fn keys(&self) -> Keys<K, V> { super::map::Keys(self.iter()) }
            pub fn values(&self) -> Values<K, V> { super::map::Values(self.iter()) }
            pub fn values_mut(&mut self) -> ValuesMut<K, V> { super::map::Values(self.iter_mut()) }
            pub fn into_keys(self) -> IntoKeys<K, V> { super::map::Keys(self.into_iter()) }
            pub fn into_values(self) -> IntoValues<K, V> { super::map::Values(self.into_iter()) }
            pub fn retain<F: FnMut(&K, &mut V) -> bool>(&mut self, is_kept: F) { self.table.retain(is_kept) }
        }

        impl<K: $Key, V $(, $S)?> $Map<K, V $(, $S)?> {
            pub fn get<Q: $Key>(&self, key: &Q) -> Option<&V> where K: Borrow<Q> {
                if let Ok(at) = self.table.find::<Q>(key) { Some(&self.table.at(at).1) } else { None }
            }

            pub fn get_mut<Q: $Key>(&mut self, key: &Q) -> Option<&mut V> where K: Borrow<Q> {
                if let Ok(at) = self.table.find::<Q>(key) { Some(self.table.value_mut(at)) } else { None }
            }

            pub fn get_key_value<Q: $Key>(&self, key: &Q) -> Option<(&K, &V)> where K: Borrow<Q> {
                Some(super::map::parts(self.table.at(self.table.find::<Q>(key).ok()?)))
            }

            pub fn contains_key<Q: $Key>(&self, key: &Q) -> bool where K: Borrow<Q> { self.table.find::<Q>(key).is_ok() }

            pub fn insert(&mut self, key: K, value: V) -> Option<V> {
                match self.table.find::<K>(&key) {
                    Ok(at) => Some(std::mem::replace(self.table.value_mut(at), value)),
                    Err(vacancy) => {
                        self.table.insert_at(vacancy, (key, value));
                        None
                    }
                }
            }

            pub fn remove<Q: $Key>(&mut self, key: &Q) -> Option<V> where K: Borrow<Q> { Some(self.remove_entry::<Q>(key)?.1) }

            pub fn remove_entry<Q: $Key>(&mut self, key: &Q) -> Option<(K, V)> where K: Borrow<Q> {
                let at = self.table.find::<Q>(key).ok()?;
                Some(self.table.remove_at(at))
            }

            #[makes_entry]
            pub fn entry(&mut self, key: K) -> Entry<K, V> {
                match self.table.find::<K>(&key) {
                    Ok(at) => Entry::Occupied(OccupiedEntry { table: &mut self.table, at }),
                    Err(vacancy) => Entry::Vacant(VacantEntry { table: &mut self.table, vacancy, key }),
                }
            }
        }

        impl<K: $Key + Borrow<Q>, Q: $Key, V $(, $S)?> std::ops::Index<&Q> for $Map<K, V $(, $S)?> {
            type Output = V;
            fn index(&self, key: &Q) -> &V { self.get::<Q>(key).expect("no entry found for key") }
        }

        impl<K, V $(, $S)?> Default for $Map<K, V $(, $S)?> {
            fn default() -> Self { Self::with_table(Table::new()) }
        }

        impl<K: Clone, V: Clone $(, $S)?> Clone for $Map<K, V $(, $S)?> {
            fn clone(&self) -> Self { Self::with_table(self.table.clone()) }
        }

        impl<K: std::fmt::Debug, V: std::fmt::Debug $(, $S)?> std::fmt::Debug for $Map<K, V $(, $S)?> {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.debug_map().entries(self.iter()).finish() }
        }

        impl<K: $Key, V $(, $S)?> Extend<(K, V)> for $Map<K, V $(, $S)?> {
            fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
                for (key, value) in entries { self.insert(key, value); }
            }
        }

        impl<K: $Key + Copy, V: Copy $(, $S)?> Extend<(&K, &V)> for $Map<K, V $(, $S)?> {
            fn extend<I: IntoIterator<Item = (&K, &V)>>(&mut self, entries: I) {
                for (key, value) in entries { self.insert(*key, *value); }
            }
        }

        impl<K: $Key, V, const N: usize> From<[(K, V); N]> for $Map<K, V> {
            fn from(entries: [(K, V); N]) -> Self { Self::from_iter(entries) }
        }

        impl<K, V $(, $S)?> IntoIterator for $Map<K, V $(, $S)?> {
            type Item = (K, V);
            type IntoIter = IntoIter<K, V>;
            fn into_iter(self) -> IntoIter<K, V> { self.table.into_entries().into_iter() }
        }

        impl<K, V $(, $S)?> IntoIterator for &$Map<K, V $(, $S)?> {
            type Item = (&K, &V);
            type IntoIter = Iter<K, V>;
            fn into_iter(self) -> Iter<K, V> { self.iter() }
        }

        impl<K, V $(, $S)?> IntoIterator for &mut $Map<K, V $(, $S)?> {
            type Item = (&K, &mut V);
            type IntoIter = IterMut<K, V>;
            fn into_iter(self) -> IterMut<K, V> { self.iter_mut() }
        }

        pub enum Entry<K, V> {
            Occupied(OccupiedEntry<K, V>),
            Vacant(VacantEntry<K, V>),
        }

        impl<K, V> Entry<K, V> {
            pub fn key(&self) -> &K {
                match self { Entry::Occupied(entry) => entry.key(), Entry::Vacant(entry) => entry.key() }
            }

            #[fused = "or_insert_in"]
            pub fn or_insert(self, default: V) -> &mut V {
                match self { Entry::Occupied(entry) => entry.into_mut(), Entry::Vacant(entry) => entry.insert(default) }
            }

            #[fused = "or_insert_with_in"]
            pub fn or_insert_with<F: FnOnce() -> V>(self, default: F) -> &mut V {
                match self { Entry::Occupied(entry) => entry.into_mut(), Entry::Vacant(entry) => entry.insert(default()) }
            }

            pub fn or_insert_with_key<F: FnOnce(&K) -> V>(self, default: F) -> &mut V {
                let key = self.key();
                self.or_insert_with(|| default(key))
            }

            #[fused = "or_default_in"]
            pub fn or_default(self) -> &mut V where V: Default { self.or_insert_with(V::default) }

            fn or_insert_in(table: &mut Table<K, V>, key: K, default: V) -> &mut V where K: $Key {
                match table.find::<K>(&key) {
                    Ok(at) => return table.value_mut(at),
                    Err(vacancy) => VacantEntry { table, vacancy, key }.insert(default),
                }
            }

            fn or_insert_with_in<F: FnOnce() -> V>(table: &mut Table<K, V>, key: K, default: F) -> &mut V where K: $Key {
                match table.find::<K>(&key) {
                    Ok(at) => return table.value_mut(at),
                    Err(vacancy) => VacantEntry { table, vacancy, key }.insert(default()),
                }
            }

            fn or_default_in(table: &mut Table<K, V>, key: K) -> &mut V where K: $Key, V: Default {
                Self::or_insert_with_in(table, key, V::default)
            }

            pub fn and_modify<F: FnOnce(&mut V)>(mut self, change: F) -> Self {
                if let Entry::Occupied(entry) = &mut self { change(entry.get_mut()); }
                self
            }
        }

        pub struct OccupiedEntry<K, V> {
            table: &mut Table<K, V>,
            at: usize,
        }

        impl<K, V> OccupiedEntry<K, V> {
            pub fn key(&self) -> &K { &self.table.at(self.at).0 }
            pub fn get(&self) -> &V { &self.table.at(self.at).1 }
            pub fn get_mut(&mut self) -> &mut V { self.table.value_mut(self.at) }
            pub fn into_mut(self) -> &mut V { self.table.value_mut(self.at) }
            pub fn insert(&mut self, value: V) -> V { std::mem::replace(self.get_mut(), value) }
            pub fn remove(self) -> V { self.remove_entry().1 }
            pub fn remove_entry(self) -> (K, V) { self.table.remove_at(self.at) }
        }

        pub struct VacantEntry<K, V> {
            table: &mut Table<K, V>,
            vacancy: usize,
            key: K,
        }

        impl<K, V> VacantEntry<K, V> {
            pub fn key(&self) -> &K { &self.key }
            pub fn into_key(self) -> K { self.key }

            pub fn insert(self, value: V) -> &mut V {
                let at = self.table.insert_at(self.vacancy, (self.key, value));
                self.table.value_mut(at)
            }
        }
    };
}

/// To the machine, a borrowed pair is a pair of borrows.
#[intrinsic = "transmute"]
pub(crate) fn parts<K, V>(entry: &(K, V)) -> (&K, &V);

pub(crate) fn parts_mut<K, V>(entry: &mut (K, V)) -> (&K, &mut V) {
    (&entry.0, &mut entry.1)
}

macro_rules! halves {
    ($($Half:ident $Item:ident $field:tt)*) => {$(
        #[derive(Clone)]
        pub struct $Half<I>(pub(crate) I);

        impl<K, V, I: Iterator<Item = (K, V)>> Iterator for $Half<I> {
            type Item = $Item;
            fn next(&mut self) -> Option<$Item> { Some(self.0.next()?.$field) }
            fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() }
            fn fold<S, G: FnMut(S, $Item) -> S>(self, init: S, mut g: G) -> S { self.0.fold(init, move |state, entry| g(state, entry.$field)) }
        }

        impl<K, V, I: DoubleEndedIterator + Iterator<Item = (K, V)>> DoubleEndedIterator for $Half<I> {
            fn next_back(&mut self) -> Option<$Item> { Some(self.0.next_back()?.$field) }
        }

        impl<K, V, I: Iterator<Item = (K, V)>> ExactSizeIterator for $Half<I> {}

        impl<K, V, I: Clone + Iterator<Item = (K, V)>> Debug for $Half<I> where $Item: Debug {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result { f.debug_list().entries($Half(I::clone(&self.0))).finish() }
        }
    )*};
}

halves!(Keys K 0 Values V 1);
