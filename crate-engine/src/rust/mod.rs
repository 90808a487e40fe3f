//! From Rust source to a program. Each module uses only those above it.

pub mod syntax;

mod expand;
mod library;
mod problem;
mod types;

mod items;

mod traits;

mod check;
mod flow;
mod validity;

mod natives;
mod vm;

mod lower;

mod krate;

mod module;

use items::ModuleId;
use krate::{AdtInfo, Cache, Entry, Krate};
pub use module::Compiler;
use problem::Problem;
use vm::Statics;
