//! From text to an owned syntax tree.

pub mod ast;
mod builder;
mod cfg;
mod chunks;
mod comments;
mod config;
pub mod export;
mod gauge;
mod lexeme;
pub mod limits;
mod malformed;
mod modules;
mod origins;
mod parser;
pub mod proc_macros;
mod source_map;
pub mod synthesize;
pub mod tokens;

pub use builder::Builder;
pub use comments::without_comments;
pub use config::{Config, Configs, Extern};
pub use lexeme::{Lexeme, Lexemes};
pub use modules::{fill_modules, load_crate, resolve_path};
pub use origins::{parse_tokens, probe_tokens};
pub use parser::Parser;
pub use source_map::SourceMap;

use ast::Span;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
    /// rustc would refuse this too. Otherwise it is past a limit, or something that Rehearsal lacks.
    pub is_certain: bool,
}

impl SyntaxError {
    pub fn certain(message: impl Into<String>, span: Span) -> SyntaxError {
        SyntaxError { message: message.into(), span, is_certain: true }
    }

    pub fn unsupported(message: impl Into<String>, span: Span) -> SyntaxError {
        SyntaxError { message: message.into(), span, is_certain: false }
    }
}
