//! Why a plan fails while it runs.

use super::server_debug::ServerDebug;
use super::{Clash, Crash, Layout, TypeChange, Unknown};
use crate::schema::TableSchema;
use crate::store::UniqueViolation;
use crate::value::{Name, Row};
use std::rc::Rc;

/// `Display` gives the server's message. Rows fit the schema that comes with them.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// A column that gains `auto_inc` has positive values already.
    #[error("Precheck failed: added sequence {sequence} already has values in range")]
    SequenceInUse { table: Rc<TableSchema>, sequence: Name, column: usize, rows: Vec<Row> },
    #[error(
        "Cannot remove table `{}`: table contains data. \
         Clear the table's rows (e.g. via a reducer) before removing it from your schema.",
        table.name
    )]
    TableNotEmpty { table: Rc<TableSchema>, row_count: usize },
    /// A column becomes unique and gains an index. `groups` are the sets of rows that share a value.
    #[error("DatastoreError: IndexError: {violation}")]
    DuplicatesUnderNewIndex { violation: UniqueViolation, column: usize, groups: Vec<Vec<Row>> },
    /// A column that has an index becomes unique. `is_rewritten` says that this migration added columns to the table.
    #[error("DatastoreError: {}", constraint_message(table, *table_id, *column, groups, *is_rewritten))]
    DuplicatesUnderNewConstraint {
        table: Rc<TableSchema>,
        table_id: u32,
        column: usize,
        groups: Vec<Vec<Row>>,
        is_rewritten: bool,
    },
    /// A new variant brings a string or an array into rows that had a fixed size.
    #[error(
        "DatastoreError: TableError: Cannot change the columns of table `{}` with id {table_id}: \
         Layout of new type {new:?} does not match layout of old type {old:?}",
        table.name
    )]
    RowLayout { table: Rc<TableSchema>, table_id: u32, old: Layout, new: Layout },
    /// The plan overlooked a change inside a column's type, and the step does not.
    #[error(
        "DatastoreError: TableError: Cannot change the columns of table `{}` with id {table_id}: \
         New type {} is incompatible with old type {}",
        table.name, change.new, change.old
    )]
    OverlookedChange { table: Rc<TableSchema>, table_id: u32, column: usize, change: TypeChange },
    #[error("failed to create table {table}")]
    CreatingTable { table: Name, clash: Clash },
    #[error("failed to create table for view {view}")]
    CreatingView { view: Name, clash: Clash },
    /// A table that exists is given a name that is taken.
    #[error("DatastoreError: IndexError: {0}")]
    Renaming(Clash),
    #[error("{0}")]
    Crash(Box<Crash>),
    #[error("Adding schedules is not yet implemented")]
    AddSchedule { table: Name },
    #[error("Removing schedules is not yet implemented")]
    RemoveSchedule { table: Name },
    /// Not the server's failure: Rehearsal cannot tell how the step ends.
    #[error(transparent)]
    Unknown(Unknown),
}

impl From<Crash> for Failure {
    fn from(crash: Crash) -> Self {
        Self::Crash(crash.into())
    }
}

impl Failure {
    /// The message with its chain of causes, which is how the server reports a failure to create a database.
    pub fn with_causes(&self) -> String {
        match self {
            Failure::CreatingTable { clash, .. } | Failure::CreatingView { clash, .. } => {
                format!("{self}: DatastoreError: IndexError: {clash}: IndexError: {clash}: {clash}")
            }
            _ => self.to_string(),
        }
    }
}

fn constraint_message(table: &TableSchema, id: u32, column: usize, groups: &[Vec<Row>], is_rewritten: bool) -> String {
    const SHOWN: usize = 10;
    let place = if is_rewritten { "current transaction" } else { "committed state" };
    let examples = groups.iter().take(SHOWN).filter_map(|rows| {
        let value = ServerDebug(rows.first()?.get(column)?, &table.columns.get(column)?.ty);
        Some(format!("\n  - {value:?} appears {} times", rows.len()))
    });
    format!(
        "Cannot add unique constraint on table {id} column(s) [ColId({column})] ({place}):\n\
         {} duplicate group(s) found.{}{}",
        groups.len(),
        examples.collect::<String>(),
        if groups.len() > SHOWN { "\n  ... and more" } else { "" },
    )
}
