//! Why a plan fails while it runs.

use super::server_debug::ServerDebug;
use super::{Layout, Unknown};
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
    #[error("Adding schedules is not yet implemented")]
    AddSchedule { table: Name },
    #[error("Removing schedules is not yet implemented")]
    RemoveSchedule { table: Name },
    /// Not the server's failure: Rehearsal cannot tell how the step ends.
    #[error(transparent)]
    Unknown(Unknown),
}

impl Failure {
    pub fn unknown(&self) -> Option<&Unknown> {
        match self {
            Failure::Unknown(unknown) => Some(unknown),
            _ => None,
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
