//! Values feed a hasher the same bytes as on wasm32, because modules store hashes and seed games with them.

use std::marker::PhantomData;
use std::num::Integer;

pub trait Hash {
    fn hash<H: Hasher>(&self, state: &mut H);

    fn hash_slice<H: Hasher>(items: &[Self], state: &mut H) {
        for item in items {
            Self::hash(item, state);
        }
    }
}

pub trait Hasher {
    fn finish(&self) -> u64;
    fn write(&mut self, bytes: &[u8]);
    fn write_u8(&mut self, value: u8) {
        self.write(&[value])
    }
    fn write_u16(&mut self, value: u16) {
        self.write(&value.to_le_bytes())
    }
    fn write_u32(&mut self, value: u32) {
        self.write(&value.to_le_bytes())
    }
    fn write_u64(&mut self, value: u64) {
        self.write(&value.to_le_bytes())
    }
    fn write_u128(&mut self, value: u128) {
        self.write(&value.to_le_bytes())
    }
    fn write_usize(&mut self, value: usize) {
        self.write(&value.to_le_bytes())
    }
    fn write_i8(&mut self, value: i8) {
        self.write_u8(value as u8)
    }
    fn write_i16(&mut self, value: i16) {
        self.write_u16(value as u16)
    }
    fn write_i32(&mut self, value: i32) {
        self.write_u32(value as u32)
    }
    fn write_i64(&mut self, value: i64) {
        self.write_u64(value as u64)
    }
    fn write_i128(&mut self, value: i128) {
        self.write_u128(value as u128)
    }
    fn write_isize(&mut self, value: isize) {
        self.write_usize(value as usize)
    }
}

pub trait BuildHasher {
    type Hasher: Hasher;
    fn build_hasher(&self) -> Self::Hasher;

    fn hash_one<T: Hash>(&self, value: T) -> u64 {
        let mut hasher = self.build_hasher();
        T::hash(&value, &mut hasher);
        hasher.finish()
    }
}

macro_rules! hash_integers {
    ($($T:ident $write:ident)*) => {$(
        #[structural]
        impl Hash for $T {
            fn hash<H: Hasher>(&self, state: &mut H) { state.$write(*self) }
            fn hash_slice<H: Hasher>(items: &[$T], state: &mut H) { state.write(&little_endian(items)) }
        }
    )*};
}

hash_integers! {
    u8 write_u8 u16 write_u16 u32 write_u32 u64 write_u64 u128 write_u128 usize write_usize
    i8 write_i8 i16 write_i16 i32 write_i32 i64 write_i64 i128 write_i128 isize write_isize
}

#[native = "int::little_endian"]
fn little_endian<T: Integer>(items: &[T]) -> Vec<u8>;

#[structural]
impl Hash for bool {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u8(*self as u8)
    }
}

#[structural]
impl Hash for char {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(*self as u32)
    }
}

#[structural]
impl Hash for () {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[structural]
impl Hash for str {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.as_bytes());
        state.write_u8(0xff);
    }
}

#[structural]
impl<T: Hash> Hash for [T] {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        T::hash_slice(self, state);
    }
}

#[structural]
impl<T: Hash> Hash for &T {
    fn hash<H: Hasher>(&self, state: &mut H) {
        T::hash(*self, state)
    }
}

impl<T: Hash> Hash for &mut T {
    fn hash<H: Hasher>(&self, state: &mut H) {
        T::hash(&**self, state)
    }
}

#[derive(Clone, Debug, Default)]
pub struct DefaultHasher {
    written: Vec<u8>,
}

impl DefaultHasher {
    pub fn new() -> DefaultHasher {
        DefaultHasher { written: Vec::new() }
    }
}

impl Hasher for DefaultHasher {
    fn finish(&self) -> u64 {
        sip_hash(&self.written)
    }
    fn write(&mut self, bytes: &[u8]) {
        self.written.extend_from_slice(bytes)
    }
}

#[native = "digest::sip_hash"]
fn sip_hash(bytes: &[u8]) -> u64;

#[derive(Clone, Debug, Default)]
pub struct RandomState;

impl RandomState {
    pub fn new() -> RandomState {
        RandomState
    }
}

impl BuildHasher for RandomState {
    type Hasher = DefaultHasher;

    #[unsupported = "the keys of a `RandomState` depend on the compiled module's memory"]
    fn build_hasher(&self) -> DefaultHasher;
}

pub struct BuildHasherDefault<H>(PhantomData<H>);

impl<H> BuildHasherDefault<H> {
    pub const fn new() -> Self {
        BuildHasherDefault(PhantomData)
    }
}

impl<H> Default for BuildHasherDefault<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H> Clone for BuildHasherDefault<H> {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl<H: Default + Hasher> BuildHasher for BuildHasherDefault<H> {
    type Hasher = H;
    fn build_hasher(&self) -> H {
        H::default()
    }
}
