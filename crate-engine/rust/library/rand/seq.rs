//! Choosing from, and shuffling, sequences.

use super::distributions::{Distribution, Weight, WeightedError, WeightedIndex};
use super::{Rng, RngCore};

fn below<R: RngCore>(rng: &mut R, count: usize) -> usize {
    rng.gen_range(0..count)
}

/// Distinct places in a list, by whichever method the real crate picks for these sizes.
fn distinct_places<R: RngCore>(rng: &mut R, length: usize, amount: usize) -> Vec<usize> {
    if length >= 500_000 || (amount >= 163 && length >= 270 * amount) {
        std::intrinsics::unsupported_if_reached("choosing several items from so long a list");
    }
    if amount >= 163 || (amount > 11 && (length as f32) < (10.0 + 1.6 * amount as f32) * amount as f32) {
        let mut places: Vec<usize> = (0..length).collect();
        for at in 0..amount {
            places.swap(at, at + below(rng, length - at));
        }
        places.truncate(amount);
        return places;
    }
    let mut places = Vec::<usize>::new();
    for fresh in length - amount..length {
        let drawn = below(rng, fresh + 1);
        match places.iter().position(|place| *place == drawn) {
            Some(at) if amount < 50 => places.insert(at, fresh),
            Some(_) => places.push(fresh),
            None => places.push(drawn),
        }
    }
    if amount >= 50 {
        places.as_mut_slice().shuffle(rng);
    }
    places
}

pub trait SliceRandom {
    type Item;

    fn choose<R: RngCore>(&self, rng: &mut R) -> Option<&Self::Item>;
    fn choose_mut<R: RngCore>(&mut self, rng: &mut R) -> Option<&mut Self::Item>;
    fn choose_multiple<R: RngCore>(&self, rng: &mut R, amount: usize) -> std::vec::IntoIter<&Self::Item>;
    fn shuffle<R: RngCore>(&mut self, rng: &mut R);
    fn partial_shuffle<R: RngCore>(&mut self, rng: &mut R, amount: usize) -> (&mut [Self::Item], &mut [Self::Item]);

    fn choose_weighted<R: RngCore, F: Fn(&Self::Item) -> W, W: Weight>(
        &self,
        rng: &mut R,
        weigh: F,
    ) -> Result<&Self::Item, WeightedError>;
}

impl<T> SliceRandom for [T] {
    type Item = T;

    fn choose<R: RngCore>(&self, rng: &mut R) -> Option<&T> {
        if self.is_empty() { None } else { Some(&self[below(rng, self.len())]) }
    }

    fn choose_mut<R: RngCore>(&mut self, rng: &mut R) -> Option<&mut T> {
        let length = self.len();
        if length == 0 { None } else { Some(&mut self[below(rng, length)]) }
    }

    fn choose_multiple<R: RngCore>(&self, rng: &mut R, amount: usize) -> std::vec::IntoIter<&T> {
        let places = distinct_places(rng, self.len(), amount.min(self.len()));
        places.into_iter().map(|at| &self[at]).collect::<Vec<&T>>().into_iter()
    }

    fn shuffle<R: RngCore>(&mut self, rng: &mut R) {
        for at in (1..self.len()).rev() {
            self.swap(at, below(rng, at + 1));
        }
    }

    fn partial_shuffle<R: RngCore>(&mut self, rng: &mut R, amount: usize) -> (&mut [T], &mut [T]) {
        let kept = self.len().saturating_sub(amount);
        for at in (kept..self.len()).rev() {
            self.swap(at, below(rng, at + 1));
        }
        let (rest, shuffled) = self.split_at_mut(kept);
        (shuffled, rest)
    }

    fn choose_weighted<R: RngCore, F: Fn(&T) -> W, W: Weight>(&self, rng: &mut R, weigh: F) -> Result<&T, WeightedError> {
        let weights: Vec<W> = self.iter().map(|item| weigh(item)).collect();
        let at: usize = WeightedIndex::<W::Number>::new(weights)?.sample(rng);
        Ok(&self[at])
    }
}

pub trait IteratorRandom: Iterator {
    fn choose<R: RngCore>(mut self, rng: &mut R) -> Option<Self::Item> {
        let (mut chosen, mut seen) = (None, 0usize);
        loop {
            let (known, most) = self.size_hint();
            let is_exact = most == Some(known);
            if is_exact && seen == 0 {
                return if known == 0 { None } else { self.nth(below(rng, known)) };
            }
            if known > 1 {
                let at = below(rng, known + seen);
                if at < known {
                    chosen = self.nth(at);
                }
                if is_exact {
                    return chosen;
                }
                seen += known;
                for _ in if at < known { at + 1 } else { 0 }..known {
                    self.next();
                }
            } else {
                let Some(item) = self.next() else { return chosen };
                seen += 1;
                if below(rng, seen) == 0 {
                    chosen = Some(item);
                }
            }
        }
    }

    fn choose_multiple<R: RngCore>(self, rng: &mut R, amount: usize) -> Vec<Self::Item> {
        let mut chosen = Vec::<Self::Item>::new();
        for (seen, item) in self.enumerate() {
            if seen < amount {
                chosen.push(item);
                continue;
            }
            let at = below(rng, seen + 1);
            if at < amount {
                chosen[at] = item;
            }
        }
        chosen
    }
}

impl<I: Iterator> IteratorRandom for I {}
