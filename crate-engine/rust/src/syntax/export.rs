//! What SpacetimeDB's macros declare to the database, before any name in it is resolved.

use super::ast::{Ident, Span, Type};

#[derive(Debug)]
pub enum Export {
    Type(TypeExport),
    Table(TableExport),
    Function(FunctionExport),
    Handler(HandlerExport),
    /// The function under `#[router]`.
    Router {
        function: Ident,
        span: Span,
    },
    Environment {
        keys: Vec<KeyExport>,
        span: Span,
    },
    /// An enum that derives `EnvironmentValue`, with the text of each variant.
    EnvironmentValue {
        ident: Ident,
        values: Vec<String>,
    },
    /// The constant under `#[client_visibility_filter]`.
    Filter(Ident),
    /// The constant under `#[settings]`.
    CasePolicy(Ident),
    /// A declaration that bears on the schema in a way that Rehearsal does not model.
    Unsupported {
        what: &'static str,
        span: Span,
    },
}

/// A table's row, or a type that derives `SpacetimeType`.
#[derive(Debug)]
pub struct TypeExport {
    pub ident: Ident,
    /// The type's own name, or the one in `#[sats(name = ..)]`.
    pub name: String,
    /// The names of its fields or variants. The server is sent them as written, with any `r#`.
    pub members: Vec<String>,
}

#[derive(Debug)]
pub struct TableExport {
    pub accessor: Ident,
    pub explicit_name: Option<String>,
    pub row: Type,
    pub is_public: bool,
    pub is_event: bool,
    /// One for each field of `row`.
    pub columns: Vec<ColumnExport>,
    /// The generated accessors name an index by its place in this list.
    pub indexes: Vec<IndexExport>,
    pub schedule: Option<ScheduleExport>,
    /// The whole attribute.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct ColumnExport {
    pub is_primary_key: bool,
    /// Also true of a primary key.
    pub is_unique: bool,
    pub is_auto_inc: bool,
    /// The generated constant that holds the default.
    pub default: Option<Ident>,
    /// The field, from its visibility or name to the end of its type.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct IndexExport {
    pub accessor: Ident,
    pub explicit_name: Option<String>,
    pub algorithm: Algorithm,
    pub columns: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    BTree,
    Hash,
    Direct,
}

#[derive(Debug)]
pub struct ScheduleExport {
    /// Each exported function has a struct of its name, so its path resolves as a type.
    pub function: Type,
    pub at_column: usize,
}

#[derive(Debug)]
pub struct FunctionExport {
    pub function: Ident,
    /// A view's accessor, or any other function's name as written.
    pub source_name: String,
    pub explicit_name: Option<String>,
    pub role: Role,
    /// The parameters, the context first. One that is a pattern has no name.
    pub params: Vec<(Option<String>, Type)>,
    pub output: Option<Type>,
    /// From the attribute to the end of the function.
    pub span: Span,
}

#[derive(Debug)]
pub struct HandlerExport {
    /// As it is written, with any `r#`.
    pub name: String,
    /// What the function itself has been renamed to.
    pub function: String,
    pub context: Type,
    pub request: Type,
    pub response: Type,
    pub span: Span,
}

#[derive(Debug)]
pub enum Role {
    Reducer {
        lifecycle: Option<Hook>,
        /// The generated function that turns the reducer's result into a `Result<(), String>`, unless it plainly is one.
        finish: Option<Ident>,
    },
    View {
        primary_key: Option<ViewKey>,
    },
    Procedure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Init,
    ClientConnected,
    ClientDisconnected,
}

#[derive(Debug)]
pub struct ViewKey {
    pub column: String,
    /// A key in quotes is checked by the server, and any other by the compiler.
    pub is_quoted: bool,
    pub span: Span,
}

/// A field of the `#[env]` struct.
#[derive(Debug)]
pub struct KeyExport {
    pub name: Ident,
    pub ty: Type,
    /// From `#[env(values(..))]`.
    pub values: Option<Vec<String>>,
}
