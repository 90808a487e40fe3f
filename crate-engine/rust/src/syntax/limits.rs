//! The limits on source code. Past one, the answer is `Unsupported`.

/// Bytes in all of a module's Rust files together.
pub const MAX_SOURCE_BYTES: usize = 8 << 20;
/// Bytes in one top-level item, which is parsed as one piece.
pub const MAX_ITEM_BYTES: usize = 2 << 20;
/// Top-level items in all of a module's files, once attributes are expanded. A table makes about twenty.
pub const MAX_TOP_LEVEL_ITEMS: usize = 50_000;
/// Columns in one table.
pub const MAX_COLUMNS: usize = 1024;
/// Brackets, generics, closures and the like inside one another.
pub const MAX_NESTING: usize = 128;
/// Operators in one expression. A method call or an `else if` counts as several.
pub const MAX_CHAIN: usize = 1024;
/// Files that `mod` declarations load.
pub const MAX_MODULE_FILES: usize = 2000;
/// Macro calls inside the expansions of macro calls. It is rustc's default too.
pub const MAX_EXPANSION_DEPTH: usize = 128;
/// Tokens that one macro call expands to.
pub const MAX_EXPANSION_TOKENS: usize = 250_000;
/// Tokens that all macro calls of one compile read and write.
pub const MAX_MACRO_WORK: usize = 10_000_000;
