//! What the compiled library spends on bulk work, in fuel. The machine charges for the call itself.

/// Allocating, and later freeing.
pub const ALLOCATION: u64 = 150;
/// Copying or comparing one item of a list.
pub const ITEM: u64 = 4;
/// Decoding, classifying or converting one byte of text.
pub const TEXT_BYTE: u64 = 12;
/// Copying or comparing one byte.
pub const COPIED_BYTE: u64 = 1;
/// A borrowed part of a string is free when compiled, but a copy here: this keeps the work cap in force.
pub const BORROWED_BYTES_PER_FUEL: u64 = 32;
/// One comparison in a sort or search, with its move.
pub const COMPARISON: u64 = 25;
/// Hashing a key and probing for it.
pub const HASH_LOOKUP: u64 = 300;
/// Feeding one byte to a cryptographic hash.
pub const DIGEST_BYTE: u64 = 70;
/// A float function that is not one instruction.
pub const TRANSCENDENTAL: u64 = 80;

/// The fuel for `count` things at `each`.
pub fn of(count: usize, each: u64) -> u64 {
    (count as u64).saturating_mul(each)
}
