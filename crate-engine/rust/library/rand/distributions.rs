//! Ways to turn a generator's words into values.

pub use super::uniform::Uniform;
use super::RngCore;
use super::uniform::SampleUniform;
use std::fmt::{self, Display, Formatter};
use std::num::Integer;
use std::ops::Add;

pub mod uniform {
    pub use crate::rand::uniform::{SampleRange, SampleUniform, Uniform};
}

pub trait Distribution<T> {
    fn sample<R: RngCore>(&self, rng: &mut R) -> T;

    fn sample_iter<R: RngCore>(self, rng: R) -> DistIter<Self, R, T> {
        DistIter { distribution: self, rng }
    }
}

impl<T, D: Distribution<T>> Distribution<T> for &D {
    fn sample<R: RngCore>(&self, rng: &mut R) -> T {
        <D as Distribution<T>>::sample(*self, rng)
    }
}

pub struct DistIter<D, R, T> {
    distribution: D,
    rng: R,
}

impl<D: Distribution<T>, R: RngCore, T> Iterator for DistIter<D, R, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        Some(<D as Distribution<T>>::sample(&self.distribution, &mut self.rng))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Standard;

impl<T: Integer> Distribution<T> for Standard {
    fn sample<R: RngCore>(&self, rng: &mut R) -> T {
        match <T>::BITS {
            128 => (rng.next_u64() as u128 | (rng.next_u64() as u128) << 64) as T,
            64 => rng.next_u64() as T,
            _ => rng.next_u32() as T,
        }
    }
}

impl Distribution<bool> for Standard {
    fn sample<R: RngCore>(&self, rng: &mut R) -> bool {
        rng.next_u32() >> 31 == 1
    }
}

impl Distribution<f32> for Standard {
    fn sample<R: RngCore>(&self, rng: &mut R) -> f32 {
        (rng.next_u32() >> 8) as f32 / (1u32 << 24) as f32
    }
}

impl Distribution<f64> for Standard {
    fn sample<R: RngCore>(&self, rng: &mut R) -> f64 {
        (rng.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}

impl Distribution<char> for Standard {
    fn sample<R: RngCore>(&self, rng: &mut R) -> char;
}

/// What a random tuple or array is made of. Were it any type that `Standard` gives, asking about a type that is not yet
/// inferred would search through tuples of tuples without end.
pub trait Scalar {
    fn draw<R: RngCore>(rng: &mut R) -> Self;
}

macro_rules! random_scalars {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<$($generics)*> Scalar for $ty {
            fn draw<R: RngCore>(rng: &mut R) -> $ty {
                Distribution::<$ty>::sample(&Standard, rng)
            }
        }
    )*};
}

random_scalars!([T: Integer] T, [] bool, [] f32, [] f64);

macro_rules! random_tuples {
    ($(($($T:ident)*))*) => {$(
        impl<$($T: Scalar),*> Distribution<($($T,)*)> for Standard {
            fn sample<R: RngCore>(&self, rng: &mut R) -> ($($T,)*) {
                ($($T::draw(rng),)*)
            }
        }
    )*};
}

random_tuples!((A B) (A B C) (A B C D));

impl<T: Scalar, const N: usize> Distribution<[T; N]> for Standard {
    fn sample<R: RngCore>(&self, rng: &mut R) -> [T; N] {
        std::array::from_fn(|_| T::draw(rng))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Alphanumeric;

impl Distribution<u8> for Alphanumeric {
    fn sample<R: RngCore>(&self, rng: &mut R) -> u8 {
        loop {
            match (rng.next_u32() >> 26) as u8 {
                draw @ 0..26 => return b'A' + draw,
                draw @ 26..52 => return b'a' + draw - 26,
                draw @ 52..62 => return b'0' + draw - 52,
                _ => {}
            }
        }
    }
}

pub trait DistString {
    fn append_string<R: RngCore>(&self, rng: &mut R, text: &mut String, length: usize);

    fn sample_string<R: RngCore>(&self, rng: &mut R, length: usize) -> String {
        let mut text = String::new();
        self.append_string(rng, &mut text, length);
        text
    }
}

impl DistString for Alphanumeric {
    fn append_string<R: RngCore>(&self, rng: &mut R, text: &mut String, length: usize) {
        for _ in 0..length {
            text.push(Distribution::<u8>::sample(self, rng) as char);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Bernoulli {
    /// The chance out of 2^64; `u64::MAX` is certainty, which draws nothing.
    threshold: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BernoulliError {
    InvalidProbability,
}

impl Bernoulli {
    pub fn new(chance: f64) -> Result<Bernoulli, BernoulliError> {
        if chance >= 0.0 && chance <= 1.0 {
            Ok(Bernoulli { threshold: (chance * 18446744073709551616.0) as u64 })
        } else {
            Err(BernoulliError::InvalidProbability)
        }
    }

    pub fn from_ratio(numerator: u32, denominator: u32) -> Result<Bernoulli, BernoulliError> {
        Bernoulli::new(numerator as f64 / denominator as f64)
    }
}

impl Distribution<bool> for Bernoulli {
    fn sample<R: RngCore>(&self, rng: &mut R) -> bool {
        self.threshold == u64::MAX || rng.next_u64() < self.threshold
    }
}

#[derive(Clone)]
pub struct WeightedIndex<W> {
    /// The sum of the weights up to each one, the last left out.
    boundaries: Vec<W>,
    total: Uniform<W>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeightedError {
    NoItem,
    InvalidWeight,
    AllWeightsZero,
    TooMany,
}

impl Display for WeightedError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            WeightedError::NoItem => "No weights provided in distribution",
            WeightedError::InvalidWeight => "A weight is invalid in distribution",
            WeightedError::AllWeightsZero => "All weights are zero in distribution",
            WeightedError::TooMany => "Too many weights (hit u32::MAX) in distribution",
        })
    }
}

impl std::error::Error for WeightedError {}

/// A weight, or a reference to one.
pub trait Weight {
    type Number: SampleUniform + Default + Add<Output = Self::Number>;

    fn number(self) -> Self::Number {
        std::intrinsics::transmute(self)
    }
}

impl<T: Integer> Weight for T {
    type Number = T;
}

impl<T: std::num::Float> Weight for T {
    type Number = T;
}

impl<T: Weight> Weight for &T {
    type Number = T::Number;
}

impl<W: SampleUniform + Default + Add<Output = W>> WeightedIndex<W> {
    pub fn new<I: IntoIterator<Item = X>, X: Weight<Number = W>>(weights: I) -> Result<Self, WeightedError> {
        let mut boundaries = Vec::<W>::new();
        let mut sum = W::default();
        for weight in weights {
            let weight: W = weight.number();
            if !(weight >= W::default()) {
                return Err(WeightedError::InvalidWeight);
            }
            sum = sum + weight;
            boundaries.push(sum);
        }
        match boundaries.pop() {
            None => Err(WeightedError::NoItem),
            Some(total) if total == W::default() => Err(WeightedError::AllWeightsZero),
            Some(total) => Ok(WeightedIndex { boundaries, total: Uniform::new(W::default(), total) }),
        }
    }
}

impl<W: SampleUniform> Distribution<usize> for WeightedIndex<W> {
    fn sample<R: RngCore>(&self, rng: &mut R) -> usize {
        let drawn: W = self.total.sample(rng);
        self.boundaries.partition_point(|boundary| *boundary <= drawn)
    }
}
