//! What the compiled library spends on bulk work, in fuel. The machine charges for the call itself.

/// Allocating, and later freeing.
pub const ALLOCATION: u64 = 150;
/// The same for a string or a list inside a clone, with the calls that copy and drop it.
pub const CLONED_BUFFER: u64 = 300;
/// Copying or comparing one item of a list.
pub const ITEM: u64 = 4;
/// Decoding, classifying or converting one byte of text.
pub const TEXT_BYTE: u64 = 12;
/// Changing the case of one byte of a text that is not all ASCII, and what a byte outside ASCII adds to that.
pub const RECASED_BYTE: u64 = 60;
pub const RECASED_WIDE_BYTE: u64 = 130;
/// Copying or comparing one byte.
pub const COPIED_BYTE: u64 = 1;
/// A borrowed part of a string is free when compiled, but a copy here: this keeps the work cap in force.
pub const BORROWED_BYTES_PER_FUEL: u64 = 8;
/// One comparison in a sort or search, with its move.
pub const COMPARISON: u64 = 25;
/// Hashing a key and probing for it.
pub const HASH_LOOKUP: u64 = 300;
/// Hashing one value, or a few bytes of text.
pub const HASHED_PART: u64 = 30;
/// Feeding one byte to a cryptographic hash.
pub const DIGEST_BYTE: u64 = 70;
/// A float function that is not one instruction.
pub const TRANSCENDENTAL: u64 = 80;
/// A float function of two or three arguments.
pub const TRANSCENDENTAL_OF_TWO: u64 = 220;
/// Finding out whether a product of 64 bits or more overflows.
pub const CHECKED_WIDE_PRODUCT: u64 = 50;
/// Preparing to search a string.
pub const SEARCH: u64 = 100;
/// Setting up a `format!`, and allocating its result.
pub const FORMAT: u64 = 350;
/// One write through a formatter.
pub const WRITE: u64 = 40;
/// Writing one character of padding.
pub const PADDING: u64 = 60;
/// Printing a number.
pub const INTEGER_DIGITS: u64 = 150;
pub const FLOAT_DIGITS: u64 = 1_100;
pub const LOG_LINE: u64 = 300;

/// What the interpreter spends beyond the usual for a native and its fuel, in about nanoseconds.
pub mod effort {
    /// Making a list of a few bytes, or reading one.
    pub const FEW_BYTES: u64 = 90;
    /// One step of a power or a root, in 128 bits.
    pub const WIDE_STEP: u64 = 6;
    /// One digit of a float that is printed to a precision.
    pub const EXACT_DIGIT: u64 = 40;
    pub const JSON_BYTE: u64 = 50;
    /// One byte of a string that a table is given, which it hashes, or compares at each step through an index.
    pub const STORED_BYTE: u64 = 4;
    /// Entering the machine from a sort.
    pub const CALLBACK: u64 = 40;
}

/// The fuel for `count` things at `each`.
pub fn of(count: usize, each: u64) -> u64 {
    (count as u64).saturating_mul(each)
}

/// The fuel for `{:?}` to tell whether a character is printable. It walks Unicode's ranges from the start of the plane.
pub fn of_escaping(character: char) -> u64 {
    match character.len_utf8() {
        1 => 55,
        2 => 500,
        3 => 4_000,
        _ => 10_000,
    }
}
