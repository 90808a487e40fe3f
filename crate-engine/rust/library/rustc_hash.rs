//! The `rustc-hash` crate. Its maps are std's, whose order does not depend on the hasher.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hasher};

pub type FxHashMap<K, V> = HashMap<K, V, FxBuildHasher>;
pub type FxHashSet<T> = HashSet<T, FxBuildHasher>;

#[derive(Clone, Copy, Default)]
pub struct FxBuildHasher;

impl BuildHasher for FxBuildHasher {
    type Hasher = FxHasher;

    fn build_hasher(&self) -> FxHasher {
        FxHasher {}
    }
}

#[derive(Clone, Default)]
pub struct FxHasher {}

impl Hasher for FxHasher {
    #[unsupported = "the value of an `FxHasher`, which depends on the crate's version"]
    fn finish(&self) -> u64;

    fn write(&mut self, _bytes: &[u8]) {}
}
