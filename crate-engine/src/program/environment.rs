//! The values that a module reads from its environment.

use std::collections::BTreeMap;
use std::rc::Rc;

pub type Environment = Rc<BTreeMap<String, String>>;

const MAX_KEY_BYTES: usize = 256;

/// Whether the server accepts this as the name of a key.
pub fn is_valid_key(key: &str) -> bool {
    (1..=MAX_KEY_BYTES).contains(&key.len())
        && !key.starts_with(|first: char| first.is_ascii_digit())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnvError {
    /// The module is told, and panics.
    InvalidKey,
    /// The server kills the instance.
    Undeclared,
}
