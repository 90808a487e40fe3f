//! The `rand` crate, version 0.8. A seeded generator gives the numbers that the real one does.

pub mod distributions;
pub mod rngs;
pub mod seq;
mod uniform;

use distributions::{Bernoulli, DistIter, Distribution, Standard};
use std::fmt::{self, Display, Formatter};
use uniform::SampleRange;

pub mod prelude {
    pub use super::distributions::Distribution;
    pub use super::rngs::StdRng;
    pub use super::seq::{IteratorRandom, SliceRandom};
    pub use super::{CryptoRng, Rng, RngCore, SeedableRng};
}

#[derive(Debug)]
pub struct Error {}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result;
}

impl std::error::Error for Error {}

pub trait RngCore {
    fn next_u32(&mut self) -> u32;
    fn next_u64(&mut self) -> u64;
    fn fill_bytes(&mut self, bytes: &mut [u8]);

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.fill_bytes(bytes);
        Ok(())
    }
}

impl<R: RngCore> RngCore for &mut R {
    fn next_u32(&mut self) -> u32 {
        R::next_u32(&mut **self)
    }

    fn next_u64(&mut self) -> u64 {
        R::next_u64(&mut **self)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        R::fill_bytes(&mut **self, bytes)
    }
}

pub trait CryptoRng {}

pub trait SeedableRng {
    type Seed;

    fn from_seed(seed: Self::Seed) -> Self;
    fn seed_from_u64(seed: u64) -> Self;
}

pub trait Fill {
    fn fill_from<R: RngCore>(&mut self, rng: &mut R);
}

impl Fill for [u8] {
    fn fill_from<R: RngCore>(&mut self, rng: &mut R) {
        rng.fill_bytes(self)
    }
}

impl<const N: usize> Fill for [u8; N] {
    fn fill_from<R: RngCore>(&mut self, rng: &mut R) {
        rng.fill_bytes(self)
    }
}

pub trait Rng: RngCore {
    fn r#gen<T>(&mut self) -> T
    where
        Standard: Distribution<T>,
    {
        Distribution::<T>::sample(&Standard, self)
    }

    fn gen_range<T, R: SampleRange<T>>(&mut self, range: R) -> T {
        range.sample_single(self)
    }

    fn gen_bool(&mut self, chance: f64) -> bool {
        Bernoulli::new(chance).unwrap().sample(self)
    }

    fn gen_ratio(&mut self, numerator: u32, denominator: u32) -> bool {
        Bernoulli::from_ratio(numerator, denominator).unwrap().sample(self)
    }

    fn sample<T, D: Distribution<T>>(&mut self, distribution: D) -> T {
        distribution.sample(self)
    }

    fn sample_iter<T, D: Distribution<T>>(self, distribution: D) -> DistIter<D, Self, T> {
        DistIter { distribution, rng: self }
    }

    fn fill<T: Fill>(&mut self, target: &mut T) {
        target.fill_from(self)
    }

    fn try_fill<T: Fill>(&mut self, target: &mut T) -> Result<(), Error> {
        target.fill_from(self);
        Ok(())
    }
}

impl<R: RngCore> Rng for R {}
