//! Turns the source of a SpacetimeDB module in Rust into a [`Program`](rehearsal_host::program::Program), without rustc.
//! It checks the source, reads the schema that it declares, and interprets its reducers and views.
//!
//! **It never guesses.** A compile error is reported only where rustc is certain to agree. Whatever it cannot be sure of
//! or cannot run is `Unsupported`, which marks only the functions that reach it.
//!
//! ```
//! use rehearsal_host::program::{BuildFailure, BuildOptions, Language};
//! use rehearsal_rust::Rust;
//!
//! let rust = Rust::default();
//! let build = |body: &str| {
//!     let source = format!(
//!         "#[spacetimedb::reducer]
//!          fn greet(_ctx: &spacetimedb::ReducerContext, name: String) {{ {body}; }}"
//!     );
//!     rust.build(&source.as_str().into(), &BuildOptions::default()).program
//! };
//!
//! // Rehearsal's library has this method.
//! assert!(build("name.to_uppercase()").is_ok_and(|program| program.first_lack("greet").is_none()));
//! // Only the real `String` has this one. The module loads, and `greet` cannot run.
//! assert!(build("name.as_ptr()").is_ok_and(|program| program.first_lack("greet").is_some()));
//! // Neither has this one, so rustc would refuse the module.
//! assert!(matches!(build("name.to_upper_case()"), Err(BuildFailure::Errors(_))));
//! ```
//!
//! The first of those goes through the stages below. Each module imports only from those that are declared before it.
//!
//! | module | what it does with `greet` |
//! |---|---|
//! | `syntax` | Parses it into an owned tree, which is kept until its text changes. |
//! | `expand` | Turns `#[reducer]` into an export beside the plain function. |
//! | `defs`, `resolve` | Number the function, and find that `String` means the one in `library/`. |
//! | `items` | Works out its signature, when that is first asked for. |
//! | `check`, with `traits` | Finds `to_uppercase` on `str`, and writes out the dereference that leads there. |
//! | `lower` | Makes instructions of the checked body, when it is first reached. |
//! | `module` | Declares the reducer to the host, and has `vm` and `natives` run each call. |

mod syntax;

mod cargo;
mod expand;
mod library;
mod problem;
mod types;

mod defs;

mod resolve;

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

use defs::ModuleId;
use krate::{AdtInfo, Cache, Entry, Krate};
pub use module::Rust;
use problem::Problem;
use vm::Statics;
