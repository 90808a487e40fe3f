//! The steps that take a database from one schema to another.

use super::planner::Planner;
use super::{PlanError, Unknown};
use crate::schema::{Index, Schema, TableSchema};
use crate::value::Name;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Plan {
    pub old: Rc<Schema>,
    pub new: Rc<Schema>,
    /// In the order in which they run.
    pub steps: Vec<Step>,
    /// The opaque types that the plan takes to be unchanged, because both modules name them alike.
    pub assumptions: Vec<Unknown>,
}

/// `Display` gives its kind and names, such as `AddIndex player_score_idx_btree`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub kind: StepKind,
    /// What it adds, removes or changes: a table, view, index, constraint, sequence or schedule, or a filter's SQL.
    pub name: Name,
    /// For [`StepKind::ChangeColumnAccessorName`].
    pub column: Option<Name>,
    /// The table that it touches, if any.
    pub table: Option<Name>,
}

/// The server's names for its steps, in the order in which it runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepKind {
    RemoveIndex,
    RemoveConstraint,
    RemoveSequence,
    RemoveSchedule,
    RemoveView,
    RemoveRowLevelSecurity,
    RemoveTable,
    ChangeColumns,
    ReschemaEventTable,
    AddColumns,
    ChangeIndexSourceName,
    ChangeTableAccessorName,
    ChangeColumnAccessorName,
    AddTable,
    AddIndex,
    AddConstraint,
    AddSequence,
    AddSchedule,
    AddView,
    AddRowLevelSecurity,
    ChangeAccess,
    ChangePrimaryKey,
    UpdateView,
    DisconnectAllUsers,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.kind)?;
        for name in [&self.name].into_iter().chain(&self.column).filter(|name| !name.is_empty()) {
            // A filter's SQL may have several lines, and a step has one.
            write!(f, " {}", name.escape_debug().to_string().replace("\\'", "'"))?;
        }
        Ok(())
    }
}

impl Plan {
    pub fn between(old: &Rc<Schema>, new: &Rc<Schema>) -> Result<Plan, PlanError> {
        let Planner { mut steps, refusals, unknown, assumptions } = Planner::compare(old, new);
        if let Some(unknown) = unknown {
            return Err(PlanError::Opaque(unknown));
        }
        if !refusals.is_empty() {
            return Err(PlanError::Refused(refusals));
        }
        steps.sort();
        steps.dedup();
        Ok(Plan { old: old.clone(), new: new.clone(), steps, assumptions })
    }

    pub fn breaks_clients(&self) -> bool {
        self.steps.iter().any(|step| step.kind == StepKind::DisconnectAllUsers)
    }

    /// The step's table before the migration.
    pub fn old_table(&self, step: &Step) -> Option<&Rc<TableSchema>> {
        self.old.table(step.table.as_deref()?)
    }

    /// The step's table after the migration.
    pub fn new_table(&self, step: &Step) -> Option<&Rc<TableSchema>> {
        self.new.table(step.table.as_deref()?)
    }

    /// What the server writes to the database's log as it begins the step.
    pub fn host_log(&self, step: &Step) -> Option<String> {
        let (name, table) = (&step.name, step.table.as_deref().unwrap_or_default());
        Some(match step.kind {
            StepKind::RemoveIndex => format!("Dropping index `{name}` on table `{table}`"),
            StepKind::RemoveConstraint => format!("Dropping constraint `{name}` on table `{table}`"),
            StepKind::RemoveSequence => format!("Dropping sequence `{name}` from table `{table}`"),
            StepKind::RemoveRowLevelSecurity => format!("Removing row-level security `{name}`"),
            StepKind::RemoveTable => format!("Dropping table `{name}`"),
            StepKind::ChangeColumns => format!("Changing columns of table `{name}`"),
            StepKind::ReschemaEventTable => format!("Changing schema of event table `{name}`"),
            StepKind::ChangeIndexSourceName => {
                let from = &index_named(self.old_table(step)?, name)?.source_name;
                let to = &index_named(self.new_table(step)?, name)?.source_name;
                format!("Changing index source name for `{name}` on table `{table}` from `{from}` to `{to}`")
            }
            StepKind::ChangeTableAccessorName => {
                format!("Changing table accessor name for `{name}` to `{}`", self.new_table(step)?.accessor)
            }
            StepKind::ChangeColumnAccessorName => {
                let column = self.new_table(step)?.columns.iter().find(|it| Some(&it.name) == step.column.as_ref())?;
                format!("Changing column accessor name for `{name}`.`{}` to `{}`", column.name, column.accessor)
            }
            StepKind::AddTable => format!("Creating table `{name}`"),
            StepKind::AddIndex => format!("Creating index `{name}` on table `{table}`"),
            StepKind::AddConstraint => format!("Adding constraint `{name}` on table `{table}`"),
            StepKind::AddSequence => format!("Adding sequence `{name}` to table `{table}`"),
            StepKind::AddRowLevelSecurity => format!("Adding row-level security `{name}`"),
            StepKind::ChangePrimaryKey => format!("Changing primary key for table `{name}`"),
            StepKind::DisconnectAllUsers => "Disconnecting all users".into(),
            _ => return None,
        })
    }
}

pub(super) fn index_named<'a>(table: &'a TableSchema, name: &str) -> Option<&'a Index> {
    table.indexes.iter().find(|index| &*index.name == name)
}
