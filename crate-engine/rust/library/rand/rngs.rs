//! `StdRng`: the words of ChaCha12's key stream, one after another.

use super::{CryptoRng, RngCore, SeedableRng};

#[derive(Clone, PartialEq, Eq)]
pub struct StdRng {
    seed: [u8; 32],
    words_drawn: u64,
}

#[native = "spacetimedb::stream_word"]
fn stream_word(seed: &[u8; 32], position: u64) -> u32;

#[native = "spacetimedb::stretch_seed"]
fn stretch_seed(seed: u64) -> [u8; 32];

impl SeedableRng for StdRng {
    type Seed = [u8; 32];

    fn from_seed(seed: [u8; 32]) -> StdRng {
        StdRng { seed, words_drawn: 0 }
    }

    fn seed_from_u64(seed: u64) -> StdRng {
        StdRng { seed: stretch_seed(seed), words_drawn: 0 }
    }
}

impl RngCore for StdRng {
    fn next_u32(&mut self) -> u32 {
        self.words_drawn += 1;
        stream_word(&self.seed, self.words_drawn - 1)
    }

    fn next_u64(&mut self) -> u64 {
        two_words(self)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        fill_by_words(self, bytes)
    }
}

impl CryptoRng for StdRng {}

pub(crate) fn two_words<R: RngCore>(rng: &mut R) -> u64 {
    let low = rng.next_u32() as u64;
    (rng.next_u32() as u64) << 32 | low
}

pub(crate) fn fill_by_words<R: RngCore>(rng: &mut R, bytes: &mut [u8]) {
    let mut word = 0u32;
    for at in 0..bytes.len() {
        word = if at % 4 == 0 { rng.next_u32() } else { word >> 8 };
        bytes[at] = word as u8;
    }
}
