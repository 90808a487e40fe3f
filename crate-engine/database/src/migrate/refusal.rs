//! Why there is no plan.

use super::{Crash, Recursion};
use crate::value::{Location, Name, Type};
use std::fmt;

#[derive(Clone, Debug)]
pub enum PlanError {
    /// The server's `AutoMigrateError`. As there, one may come twice: moving a column displaces at least two.
    Refused(Vec<Refusal>),
    /// The answer depends on a type that Rehearsal cannot see.
    Opaque(Unknown),
    /// Comparing the schemas crashes the server.
    Crash(Box<Crash>),
    /// There is a plan, but the server cannot print this type in it, and so never offers it.
    Unprintable(Box<Recursion>),
}

/// Something that a verdict depends on, and that Rehearsal cannot tell.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Unknown {
    pub reason: String,
    pub at: Option<Location>,
}

/// A change that the server cannot make by itself. Names are canonical, and `Display` gives the server's message.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("Adding a column {column} to table {table} requires a default value annotation")]
    AddColumn { table: Name, column: Name },
    #[error("Removing a column {column} from table {table} requires a manual migration")]
    RemoveColumn { table: Name, column: Name },
    /// `column` is no longer where it was.
    #[error("Reordering table {table} requires a manual migration")]
    ReorderTable { table: Name, column: Name },
    #[error("Changing {} column {column} in table {table} {change}", change.subject())]
    ChangeColumnType { table: Name, column: Name, change: TypeChange },
    #[error("Changing a unique constraint {constraint} requires a manual migration")]
    ChangeUniqueConstraint { table: Name, constraint: Name },
    #[error("Changing the event flag of table {table} requires a manual migration")]
    ChangeEventFlag { table: Name },
    #[error(
        "Changing the accessor name on index {index} from {:?} to {:?} requires a manual migration",
        (!old.is_empty()).then_some(old),
        (!new.is_empty()).then_some(new)
    )]
    ChangeIndexAccessor { table: Name, index: Name, old: Name, new: Name },
}

impl Refusal {
    pub fn table(&self) -> &Name {
        match self {
            Refusal::AddColumn { table, .. }
            | Refusal::RemoveColumn { table, .. }
            | Refusal::ReorderTable { table, .. }
            | Refusal::ChangeColumnType { table, .. }
            | Refusal::ChangeUniqueConstraint { table, .. }
            | Refusal::ChangeEventFlag { table }
            | Refusal::ChangeIndexAccessor { table, .. } => table,
        }
    }
}

/// A difference between two types that stored values cannot follow.
#[derive(Clone, Debug)]
pub struct TypeChange {
    pub kind: TypeChangeKind,
    /// Whether `old` and `new` are inside the column's type, and not the whole of it.
    pub is_within: bool,
    pub old: Type,
    pub new: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeChangeKind {
    /// Another type altogether.
    Replaced,
    FewerVariants,
    /// The variant at this position has another name.
    RenamedVariant(usize),
    Size,
    Alignment,
    /// The server says "fewer fields" also when there are more.
    FieldCount,
    /// The field at this position has another name.
    RenamedField(usize),
}

impl TypeChange {
    pub(super) fn is_rename(&self) -> bool {
        matches!(self.kind, TypeChangeKind::RenamedVariant(_) | TypeChangeKind::RenamedField(_))
    }

    fn subject(&self) -> &'static str {
        if self.is_within && !self.is_rename() { "a type within" } else { "the type of" }
    }
}

impl fmt::Display for TypeChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = match self.kind {
            TypeChangeKind::Replaced => ("", ""),
            TypeChangeKind::FewerVariants => (", with fewer variants,", ""),
            TypeChangeKind::RenamedVariant(_) => (", with a renamed variant,", ""),
            TypeChangeKind::Size => (",", ", due to size mismatch"),
            TypeChangeKind::Alignment => (",", ", due to alignment mismatch"),
            TypeChangeKind::FieldCount => (", with fewer fields,", ""),
            TypeChangeKind::RenamedField(_) => (", with a renamed field,", ""),
        };
        write!(f, "from {} to {}{before} requires a manual migration{after}", self.old, self.new)
    }
}
