//! A user's project as they keep it: a module somewhere in a tree of files, and secrets that must not be shown.

mod mask;
mod tree;

pub use mask::Mask;
pub use tree::{Search, Tree};
