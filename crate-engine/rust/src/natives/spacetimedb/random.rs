//! The generator behind `StdRng` and `ctx.rng()`: ChaCha with 12 rounds, as `rand` 0.8 uses it.

pub(super) type Seed = [u8; 32];

/// Spreads a number over a whole seed with PCG32, as `SeedableRng::seed_from_u64` does.
pub(super) fn stretch_seed(mut state: u64) -> Seed {
    let mut seed = [0; 32];
    for word in seed.as_chunks_mut::<4>().0 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(11_634_580_027_462_260_723);
        let mixed = (((state >> 18) ^ state) >> 27) as u32;
        *word = mixed.rotate_right((state >> 59) as u32).to_le_bytes();
    }
    seed
}

/// One word of the key stream.
pub(super) fn stream_word(seed: &Seed, position: u64) -> u32 {
    let mut bytes = [0; 64];
    bytes[..16].copy_from_slice(b"expand 32-byte k");
    bytes[16..48].copy_from_slice(seed);
    bytes[48..56].copy_from_slice(&(position / 16).to_le_bytes());
    let start: [u32; 16] = std::array::from_fn(|at| u32::from_le_bytes(bytes.as_chunks().0[at]));
    let mut state = start;
    for round in 0..12 {
        // Odd rounds mix diagonals, and even rounds columns.
        for column in 0..4 {
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (column + row * (round % 2)) % 4);
            for (sum, added, mixed, turn) in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)] {
                state[sum] = state[sum].wrapping_add(state[added]);
                state[mixed] = (state[mixed] ^ state[sum]).rotate_left(turn);
            }
        }
    }
    let at = (position % 16) as usize;
    state[at].wrapping_add(start[at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_published_key_stream_for_a_zero_key() {
        let words = [0, 1].map(|position| stream_word(&[0; 32], position).to_le_bytes());
        assert_eq!(hex::encode(words.as_flattened()), "9bf49a6a0755f953");
    }
}
