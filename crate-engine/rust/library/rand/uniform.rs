//! Numbers from a range.

use super::RngCore;
use super::distributions::{Distribution, Standard};
use std::num::{Float, Integer};
use std::ops::{Range, RangeInclusive};

/// Whether the range is used once or kept in a `Uniform`: the two reject different draws.
pub enum Use {
    Once,
    Kept,
}

pub trait SampleUniform: PartialOrd + Copy {
    fn between<R: RngCore>(low: Self, high: Self, is_inclusive: bool, usage: Use, rng: &mut R) -> Self;
}

impl<T: Integer> SampleUniform for T {
    fn between<R: RngCore>(low: T, high: T, is_inclusive: bool, usage: Use, rng: &mut R) -> T {
        let bits = <T>::BITS;
        let span = (high - low + is_inclusive as T) as u128 & u128::MAX >> (128 - bits);
        if span == 0 {
            return Distribution::<T>::sample(&Standard, rng);
        }
        if bits == 128 {
            return low + below_wide(span, usage, rng) as T;
        }
        let width = if bits == 64 { 64u32 } else { 32 };
        let most = u128::MAX >> (128 - width);
        let accepted = match usage {
            Use::Once if bits > 16 => (span << (span.leading_zeros() + width - 128)) - 1,
            _ => most - (most - span + 1) % span,
        };
        loop {
            let product = span * if width == 64 { rng.next_u64() as u128 } else { rng.next_u32() as u128 };
            if product & most <= accepted {
                return low + (product >> width) as T;
            }
        }
    }
}

fn below_wide<R: RngCore>(span: u128, usage: Use, rng: &mut R) -> u128 {
    let accepted = match usage {
        Use::Once => (span << span.leading_zeros()) - 1,
        Use::Kept => u128::MAX - (u128::MAX - span + 1) % span,
    };
    loop {
        let draw: u128 = Distribution::<u128>::sample(&Standard, rng);
        if draw * span <= accepted {
            let half = u64::MAX as u128;
            let middle = (draw >> 64) * (span & half) + ((draw & half) * (span & half) >> 64);
            let carry = (draw & half) * (span >> 64) + (middle & half);
            return (draw >> 64) * (span >> 64) + (middle >> 64) + (carry >> 64);
        }
    }
}

impl<T: Float> SampleUniform for T {
    fn between<R: RngCore>(low: T, high: T, is_inclusive: bool, usage: Use, rng: &mut R) -> T {
        let largest = 1.0 - <T>::EPSILON;
        let mut scale = if is_inclusive { (high - low) / largest } else { high - low };
        if !scale.is_finite() {
            match usage {
                _ if is_inclusive => panic!("Uniform::new_inclusive: range overflow"),
                Use::Once => panic!("UniformSampler::sample_single: range overflow"),
                Use::Kept => panic!("Uniform::new: range overflow"),
            }
        }
        let is_kept = matches!(usage, Use::Kept);
        while if is_inclusive { scale * largest + low > high } else { is_kept && scale * largest + low >= high } {
            scale = <T>::from_bits(scale.to_bits() - 1);
        }
        loop {
            let steps = if size_of::<T>() == 4 { (rng.next_u32() >> 9) as T } else { (rng.next_u64() >> 12) as T };
            let value = steps * <T>::EPSILON * scale + low;
            if is_inclusive || value < high {
                return value;
            }
        }
    }
}

impl SampleUniform for char {
    fn between<R: RngCore>(low: char, high: char, is_inclusive: bool, _: Use, rng: &mut R) -> char {
        let closed_up = |c: char| if c as u32 >= 0xd800 { c as u32 - 0x800 } else { c as u32 };
        let code = u32::between(closed_up(low), closed_up(high), is_inclusive, Use::Kept, rng);
        std::intrinsics::transmute::<u32, char>(if code >= 0xd800 { code + 0x800 } else { code })
    }
}

pub trait SampleRange<T> {
    fn sample_single<R: RngCore>(self, rng: &mut R) -> T;
}

impl<T: SampleUniform> SampleRange<T> for Range<T> {
    fn sample_single<R: RngCore>(self, rng: &mut R) -> T {
        assert!(self.start < self.end, "cannot sample empty range");
        T::between(self.start, self.end, false, Use::Once, rng)
    }
}

impl<T: SampleUniform> SampleRange<T> for RangeInclusive<T> {
    fn sample_single<R: RngCore>(self, rng: &mut R) -> T {
        assert!(self.start <= self.end, "cannot sample empty range");
        T::between(self.start, self.end, true, Use::Once, rng)
    }
}

#[derive(Clone, Copy)]
pub struct Uniform<T> {
    low: T,
    high: T,
    is_inclusive: bool,
}

impl<T: SampleUniform> Uniform<T> {
    pub fn new(low: T, high: T) -> Uniform<T> {
        assert!(low < high, "Uniform::new called with `low >= high`");
        Uniform { low, high, is_inclusive: false }
    }

    pub fn new_inclusive(low: T, high: T) -> Uniform<T> {
        assert!(low <= high, "Uniform::new_inclusive called with `low > high`");
        Uniform { low, high, is_inclusive: true }
    }
}

impl<T: SampleUniform> From<Range<T>> for Uniform<T> {
    fn from(range: Range<T>) -> Uniform<T> {
        Uniform::new(range.start, range.end)
    }
}

impl<T: SampleUniform> From<RangeInclusive<T>> for Uniform<T> {
    fn from(range: RangeInclusive<T>) -> Uniform<T> {
        Uniform::new_inclusive(range.start, range.end)
    }
}

impl<T: SampleUniform> Distribution<T> for Uniform<T> {
    fn sample<R: RngCore>(&self, rng: &mut R) -> T {
        T::between(self.low, self.high, self.is_inclusive, Use::Kept, rng)
    }
}
