//! What the real bindings spend around a host call, in fuel. The host's own work costs the module nothing.

/// Entering a function: decoding the caller, and setting up the context.
pub const REDUCER_CALL: u64 = 900;
pub const VIEW_CALL: u64 = 1_300;
/// Decoding a call's arguments, when it has any.
pub const ARGUMENTS: u64 = 500;

pub const HOST_CALL: u64 = 60;
pub const INSERT: u64 = 220;
pub const FIND: u64 = 280;
pub const SCAN: u64 = 330;
pub const NEXT_ROW: u64 = 40;
pub const DELETE: u64 = 210;
pub const ENVIRONMENT_VALUE: u64 = 700;
/// The real query builder makes a tree of each comparison, and formats every node of it.
pub const QUERY_COMPARISON: u64 = 2_700;

/// Encoding or decoding any one value.
pub const WRITE_VALUE: u64 = 55;
pub const READ_VALUE: u64 = 35;
/// What a string or list adds: its length, and for a reader, an allocation.
pub const WRITE_BUFFER: u64 = 50;
pub const READ_BUFFER: u64 = 200;
/// Checking that a string is UTF-8 is quick only for ASCII. This is for each other byte, and the most for any byte.
pub const CHECKED_WIDE_BYTE: u64 = 60;
pub const CHECKED_BYTE: u64 = 25;
/// One byte of a `Vec<u8>`, which is copied as a block.
pub const BLOCK_BYTE: u64 = 2;

/// A sixteenth of a ChaCha block.
pub const RANDOM_WORD: u64 = 150;
pub const WIDE_OPERATOR: u64 = 150;
pub const WIDE_DIGITS: u64 = 3_000;
pub const IDENTITY_FROM_CLAIMS: u64 = 6_000;
pub const TIMESTAMP_TEXT: u64 = 1_500;
pub const TOKEN_CLAIM: u64 = 3_000;
