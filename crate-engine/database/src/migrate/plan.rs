//! The steps that take a database from one schema to another.

use super::planner::Planner;
use super::{PlanError, Recursion, Unknown};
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
    /// The changes that the server lets through by mistake, and whose effect on stored rows Rehearsal cannot tell.
    pub hazards: Vec<Unknown>,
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
    /// Compares two schemas, without looking at any row.
    ///
    /// # Errors
    ///
    /// If the server would offer no plan, or if Rehearsal cannot tell whether it would.
    pub fn between(old: &Rc<Schema>, new: &Rc<Schema>) -> Result<Plan, PlanError> {
        if let Some(crash) = Planner::crash(old, new) {
            return Err(PlanError::Crash(crash.into()));
        }
        let Planner { mut steps, refusals, unknown, assumptions, hazards } = Planner::compare(old, new);
        if let Some(unknown) = unknown {
            return Err(PlanError::Opaque(unknown));
        }
        if !refusals.is_empty() {
            return Err(PlanError::Refused(refusals));
        }
        steps.sort();
        steps.dedup();
        let plan = Plan { old: old.clone(), new: new.clone(), steps, assumptions, hazards };
        match plan.steps.iter().find_map(|step| plan.printed_recursion(step)) {
            Some(recursion) => Err(PlanError::Unprintable(recursion.into())),
            None => Ok(plan),
        }
    }

    /// A type that contains itself, among those that the step's text spells out.
    fn printed_recursion(&self, step: &Step) -> Option<Recursion> {
        let of_view = |schema: &Schema| {
            let view = schema.view(&step.name)?;
            Recursion::among(view.parameters.iter().chain(&view.columns), &view.name, schema)
        };
        match step.kind {
            StepKind::AddTable | StepKind::AddColumns => {
                Recursion::among(&self.new_table(step)?.columns, &step.name, &self.new)
            }
            StepKind::AddView => of_view(&self.new),
            StepKind::RemoveView => of_view(&self.old),
            _ => None,
        }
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
}

pub(super) fn index_named<'a>(table: &'a TableSchema, name: &str) -> Option<&'a Index> {
    table.indexes.iter().find(|index| &*index.name == name)
}
