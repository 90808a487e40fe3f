//! A module's declarations, with every name as the source spells it.

use crate::value::{Location, Member, Name, Type, TypeName, Value};

/// What a module declares, before the server validates it. Each list keeps its order in the [`Schema`](super::Schema).
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub case_policy: CasePolicy,
    /// Whether it was built with an SDK before 2.0. Clients may then call its scheduled functions, and its views have no
    /// primary keys.
    pub is_1x: bool,
    pub tables: Vec<TableDeclaration>,
    pub reducers: Vec<FunctionDeclaration>,
    pub procedures: Vec<FunctionDeclaration>,
    pub views: Vec<ViewDeclaration>,
    /// The HTTP handlers.
    pub handlers: Vec<FunctionDeclaration>,
    pub routes: Vec<Route>,
    pub environment: Vec<EnvironmentVariable>,
    pub filters: Vec<RowFilter>,
    /// Its types in the order of their numbers, if it says. Otherwise they are numbered as the Rust SDK would.
    pub numbered_types: Option<Vec<Type>>,
    /// What the server says against its [description](super::Described), where no declaration can show the fault.
    pub flaws: Vec<String>,
}

/// How accessors become canonical names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CasePolicy {
    #[default]
    SnakeCase,
    None,
}

#[derive(Clone, Debug, Default)]
pub struct TableDeclaration {
    pub accessor: Name,
    /// What `name = ".."` gives.
    pub name: Option<Name>,
    /// The struct, which must have the same name and place wherever else it is used as a type.
    pub row_name: Option<TypeName>,
    pub columns: Vec<ColumnDeclaration>,
    /// Every index, including those that the macro adds for unique columns.
    pub indexes: Vec<IndexDeclaration>,
    pub is_public: bool,
    pub is_event: bool,
    pub schedule: Option<ScheduleDeclaration>,
    /// The `#[table(..)]` attribute.
    pub at: Option<Location>,
}

#[derive(Clone, Debug)]
pub struct ColumnDeclaration {
    /// The field's name, with its `r#` if it has one.
    pub name: Name,
    pub ty: Type,
    /// A primary key is unique whatever `is_unique` says.
    pub is_primary_key: bool,
    pub is_unique: bool,
    pub is_auto_inc: bool,
    /// The names of its unique constraint and its sequence, if the module does not leave them to the server.
    pub constraint_name: Option<Name>,
    pub sequence_name: Option<Name>,
    pub default: Option<ColumnDefault>,
    /// The field, from its visibility or name to the end of its type.
    pub at: Option<Location>,
}

impl ColumnDeclaration {
    /// A column without attributes.
    pub fn new(name: impl Into<Name>, ty: Type) -> Self {
        let (is_primary_key, is_unique, is_auto_inc, constraint_name, sequence_name, default, at) = Default::default();
        Self {
            name: name.into(),
            ty,
            is_primary_key,
            is_unique,
            is_auto_inc,
            constraint_name,
            sequence_name,
            default,
            at,
        }
    }
}

#[derive(Clone, Debug)]
pub enum ColumnDefault {
    Value(Value),
    /// Rehearsal could not evaluate it, for this reason.
    Unknown(String),
}

#[derive(Clone, Debug, Default)]
pub struct IndexDeclaration {
    /// Empty if it has none.
    pub accessor: Name,
    /// What `name = ".."` gives.
    pub name: Option<Name>,
    /// The name by which the module finds it, unless that is made of its table's and columns' accessors.
    pub source_name: Option<Name>,
    pub kind: IndexKind,
    pub columns: Vec<usize>,
    pub at: Option<Location>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IndexKind {
    #[default]
    BTree,
    Hash,
    Direct,
}

impl IndexKind {
    /// The word that declares it.
    pub fn keyword(self) -> &'static str {
        match self {
            IndexKind::BTree => "btree",
            IndexKind::Hash => "hash",
            IndexKind::Direct => "direct",
        }
    }
}

#[derive(Clone, Debug)]
pub struct ScheduleDeclaration {
    /// Absent if the module leaves it to the server.
    pub name: Option<Name>,
    /// The accessor of the reducer or procedure.
    pub function: Name,
    pub at_column: usize,
}

/// A reducer, a procedure or an HTTP handler.
#[derive(Clone, Debug, Default)]
pub struct FunctionDeclaration {
    /// The function's name in the source.
    pub accessor: Name,
    /// What `name = ".."` gives.
    pub name: Option<Name>,
    /// Those after the context. One that is a pattern has an empty name.
    pub parameters: Vec<Member>,
    /// What a procedure returns.
    pub returns: Option<Type>,
    pub lifecycle: Option<Lifecycle>,
    /// Whether the module keeps it from clients. The server does that to scheduled and lifecycle functions anyway.
    pub is_private: bool,
    pub at: Option<Location>,
}

/// The requests that go to an HTTP handler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// In capitals. Absent if any method will do.
    pub method: Option<Name>,
    pub path: Name,
    /// The handler's position.
    pub handler: usize,
}

/// `Debug` gives the server's spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifecycle {
    Init,
    OnConnect,
    OnDisconnect,
}

#[derive(Clone, Debug)]
pub struct ViewDeclaration {
    pub accessor: Name,
    /// What `name = ".."` gives.
    pub name: Option<Name>,
    pub is_public: bool,
    pub is_anonymous: bool,
    /// Those after the context. One that is a pattern has an empty name.
    pub parameters: Vec<Member>,
    pub shape: ViewShape,
    /// The `T` of `Vec<T>`, `Option<T>` or `impl Query<T>`.
    pub row: Type,
    /// The field that `primary_key = ..` names.
    pub primary_key: Option<Name>,
    /// The whole function, with its attribute.
    pub at: Option<Location>,
}

/// What a view returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewShape {
    Vec,
    Option,
    Query,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnvironmentVariable {
    pub name: Name,
    /// The values that it may have, unless any string will do.
    pub allowed: Option<Vec<String>>,
    pub is_optional: bool,
    pub at: Option<Location>,
}

/// A rule of row-level security.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowFilter {
    pub sql: Name,
    pub at: Option<Location>,
}
