//! The types and values that a database holds, and their spellings: cells, SATS-JSON and the server's messages.

pub mod bsatn;
mod identity;
mod integer;
mod json;
mod location;
mod print;
mod sample;
mod types;
mod values;

pub use ethnum::{I256, U256};
pub use identity::identity_from_claims;
pub use integer::IntType;
pub use json::arguments_from_json;
pub use location::{Location, Place};
pub use print::cells;
pub use types::{Composite, Member, Type, TypeName};
pub use values::{Row, Value, compare_bits, is_same_row, weight};

/// The name of a table, column, function or anything else that a module declares.
pub type Name = std::rc::Rc<str>;
