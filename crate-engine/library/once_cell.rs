//! The `once_cell` crate, whose types std has adopted.

pub mod sync {
    pub use std::cell::{LazyCell as Lazy, OnceCell};
}

pub use self::sync as unsync;
