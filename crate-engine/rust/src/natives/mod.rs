//! The bodies of the library's `#[native]` functions.

pub(crate) mod bytes;
mod cell;
mod cmp;
pub(crate) mod cost;
mod digest;
mod duration;
mod float;
mod fmt;
mod hash_index;
mod int;
mod json;
mod leaves;
mod list;
mod mem;
mod pattern;
mod sort;
pub(crate) mod spacetimedb;
#[cfg(test)]
mod tests;
mod text;

use crate::vm::{Instantiation, Native};

/// The native that `#[native = "family::name"]` stands for.
pub fn find(path: &str) -> Option<Native> {
    let (family, name) = path.split_once("::")?;
    match family {
        "cell" => cell::find(name),
        "cmp" => cmp::find(name),
        "digest" => digest::find(name),
        "duration" => duration::find(name),
        "float" => float::find(name),
        "fmt" => fmt::find(name),
        "hash_index" => hash_index::find(name),
        "int" => int::find(name),
        "json" => json::find(name),
        "leaves" => leaves::find(name),
        "list" => list::find(name),
        "mem" => mem::find(name),
        "pattern" => pattern::find(name),
        "sort" => sort::find(name),
        "spacetimedb" => spacetimedb::find(name),
        "char" => text::find_for_char(name),
        "str" => text::find(name),
        _ => None,
    }
}
