//! The names that the keys of an environment may have.

const MAX_KEY_BYTES: usize = 256;

/// Whether the server accepts this as the name of a key.
pub fn is_valid_key(key: &str) -> bool {
    (1..=MAX_KEY_BYTES).contains(&key.len())
        && !key.starts_with(|first: char| first.is_ascii_digit())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
