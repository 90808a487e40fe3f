//! The `once_cell` crate, whose types std has adopted.

pub mod sync {
    pub use std::sync::{LazyLock as Lazy, OnceLock as OnceCell};
}

pub mod unsync {
    pub use std::cell::{LazyCell as Lazy, OnceCell};
}
