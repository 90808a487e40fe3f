//! Why the server refuses a module outright.

use super::{BadName, Lifecycle};
use crate::value::{Location, Name};
use std::fmt;

/// Everything that is wrong with a module's declarations. `Display` gives the server's message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    pub errors: Vec<ValidationError>,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Errors occurred:")?;
        self.errors.iter().try_for_each(|error| writeln!(f, "{}\n", error.problem))
    }
}

impl std::error::Error for Invalid {}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ValidationError {
    pub problem: Problem,
    pub at: Option<Location>,
}

/// The variants are in the order in which the server lists them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Problem {
    #[error("name `{name}` is used for multiple entities")]
    DuplicateName { name: Name },
    #[error("name `{name}` is used for multiple types")]
    DuplicateTypeName { name: String },
    #[error("Multiple reducers defined for lifecycle event {event:?}")]
    DuplicateLifecycle { event: Lifecycle },
    #[error("module contains invalid identifier: {0}")]
    BadName(BadName),
    #[error("Direct index does not support type `{ty}` in column `{column}` in index `{index}`")]
    DirectIndexType { index: Name, column: Name, ty: String },
    #[error("def `{index}` has duplicate columns: [{}]", column_ids(columns))]
    RepeatedIndexColumn { index: Name, columns: Vec<usize> },
    #[error(
        "invalid sequence column type: table `{table}` column `{column}` with type `{ty}` in sequence `{sequence}`"
    )]
    SequenceType { sequence: Name, table: Name, column: Name, ty: String },
    #[error("View {view} has invalid return type {ty}")]
    ViewReturnType { view: Name, ty: String },
    #[error("Primary key column {column} for view {view} not found")]
    ViewKeyNotFound { view: Name, column: Name },
    #[error("View {view} has parameters and cannot have a primary key")]
    ViewKeyWithParameters { view: Name },
    #[error("View {view} has a float parameter `{parameter}`, which views can't take yet")]
    ViewFloatParameter { view: Name, parameter: Name },
    #[error("Table {view} has invalid product_type_ref &{number}")]
    ViewRowNotStruct { view: Name, number: usize },
    #[error(
        "A scheduled table must have columns `scheduled_id: u64` and `scheduled_at: ScheduledAt`, \
         but table `{table}` has columns {columns}"
    )]
    ScheduleColumns { table: Name, columns: String },
    /// The parameter at this position after the context is a pattern, such as `_`.
    #[error(
        "error at {} `{function}` argument {position}: internal codegen error: all reducer parameters require names",
        format!("{kind:?}").to_lowercase()
    )]
    NamelessParameter { kind: Callable, function: Name, position: usize },
    #[error("error at typespace ref `&{number}`: type {ty} contains identifier error {error}")]
    BadMemberName { number: usize, ty: String, error: BadName },
    #[error("Schedule {schedule} refers to a scheduled reducer or procedure {function} that does not exist")]
    ScheduledFunctionMissing { schedule: Name, function: Name },
    #[error("Scheduled reducer {function} expected to have type (0: &{row}), but has type {actual}")]
    ScheduledFunctionParameters { function: Name, row: usize, actual: String },
    #[error("Table name is reserved for system use: {table}")]
    ReservedTableName { table: Name },
    #[error("Name {name} is used for multiple reducers, procedures and/or views")]
    DuplicateFunctionName { name: Name },
    #[error("HTTP handler name {name} is used for multiple HTTP handlers")]
    DuplicateHandlerName { name: Name },
    #[error("scheduled table {table} must not be an event table")]
    ScheduledEventTable { table: Name },
    #[error("invalid environment declaration: {0}")]
    Environment(String),
    /// A fault that only a compiled module's description can have.
    #[error("{0}")]
    Flaw(String),
}

/// The kinds of function that have parameters, in the order in which the server lists their errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Callable {
    Reducer,
    Procedure,
    View,
}

fn column_ids(columns: &[usize]) -> String {
    columns.iter().map(|column| format!("ColId({column})")).collect::<Vec<_>>().join(", ")
}
