//! The server's SQL: statements, subscription queries and row-level security.
//!
//! Text is parsed, then bound to a [`Catalog`] as a plan, and a plan runs on whatever tables it is given.

mod ast;
mod bind;
mod execute;
mod literal;
mod parse;
mod plan;
mod rename;
mod security;
mod server_plan;
mod subscription;

pub use bind::{Binder, Catalog};
pub use execute::Effort;
pub use plan::{Input, Query, Relation, Statement, View, Write};
pub use rename::rename_table;
pub use security::FilterTables;
pub use server_plan::Health;
pub use subscription::Subscription;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The server refuses, with this message.
    #[error("{0}")]
    Refused(String),
    /// Rehearsal cannot tell what the server would do.
    #[error("{0}")]
    Unsupported(String),
}

impl Error {
    pub fn refused(message: impl ToString) -> Self {
        Self::Refused(message.to_string())
    }
}

pub type Result<T> = std::result::Result<T, Error>;
