//! From Rust source to a program. Each module uses only those above it, but for the builder in `syntax`, which hands
//! attributes and derives to `expand` as it meets them.

pub mod syntax;

mod cargo;
mod expand;
mod library;
mod problem;
mod types;

mod items;

mod traits;

mod tree;

mod flow;
mod validity;

mod check;

mod vm;

mod natives;

mod lower;

mod krate;

mod editor;

mod module;

pub mod project;

use items::ModuleId;
use krate::{AdtInfo, Cache, Entry, Krate};
pub use module::Rust;
use problem::Problem;
use vm::Statics;
