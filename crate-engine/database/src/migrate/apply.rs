//! Runs a plan on a copy of a store. To roll back is to drop the copy.

use super::plan::index_named;
use super::{Failure, Layout, Plan, Step, StepKind, Unknown};
use crate::schema::{Column, ColumnDefault, ColumnRule, TableSchema};
use crate::store::{Store, Table, UniqueViolation};
use crate::value::{Row, Value};
use std::rc::Rc;

/// A plan under way. Views and row-level security are not in a store: their steps are for the caller to carry out.
#[derive(Clone, Debug)]
pub struct Migration<'a> {
    plan: &'a Plan,
    store: Store,
}

impl Plan {
    /// Makes the checks that come before the first step.
    pub fn begin(&self, store: &Store) -> Result<Migration<'_>, Failure> {
        for step in self.steps.iter().filter(|step| step.kind == StepKind::AddSequence) {
            let table = step.table.as_deref().and_then(|name| store.named(name)).ok_or_else(|| missing_table(step))?;
            if let Some(sequence) = self.new_table(step).and_then(|new| rule_named(&new.sequences, step)) {
                check_sequence_is_unused(table, sequence)?;
            }
        }
        Ok(Migration { plan: self, store: store.clone() })
    }
}

impl Migration<'_> {
    /// The tables as the steps so far have left them.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Runs the plan's next step.
    pub fn run(&mut self, step: &Step) -> Result<(), Failure> {
        match (step.kind, &step.table, self.plan.new_table(step)) {
            (StepKind::AddView, ..) => drop(self.store.take_table_id()),
            (_, None, _) => {}
            (StepKind::AddTable, _, Some(new)) => self.store.add(new.clone()),
            (StepKind::AddSchedule, Some(table), _) => return Err(Failure::AddSchedule { table: table.clone() }),
            (StepKind::RemoveSchedule, Some(table), _) => return Err(Failure::RemoveSchedule { table: table.clone() }),
            (StepKind::RemoveTable, Some(name), _) => match self.store.named(name) {
                Some(table) if !table.is_empty() => {
                    return Err(Failure::TableNotEmpty { table: table.schema().clone(), row_count: table.len() });
                }
                _ => self.store.remove(name),
            },
            (_, Some(name), new) => {
                let new_id = (step.kind == StepKind::AddColumns).then(|| self.store.take_table_id());
                let table = self.store.position(name).and_then(|position| self.store.table_mut(position));
                let table = table.ok_or_else(|| missing_table(step))?;
                let new = new.unwrap_or(table.schema()).clone();
                alter(self.plan, step, table, &new)?;
                table.id = new_id.unwrap_or(table.id);
            }
        }
        Ok(())
    }

    /// The store after the last step.
    pub fn finish(mut self) -> Store {
        self.store.arrange(&self.plan.new);
        self.store
    }
}

/// Moves one table a step toward its new schema.
fn alter(plan: &Plan, step: &Step, table: &mut Table, new: &Rc<TableSchema>) -> Result<(), Failure> {
    let mut schema = TableSchema::clone(table.schema());
    match step.kind {
        StepKind::RemoveIndex => schema.indexes.retain(|index| index.name != step.name),
        StepKind::RemoveConstraint => schema.constraints.retain(|constraint| constraint.name != step.name),
        StepKind::RemoveSequence => schema.sequences.retain(|sequence| sequence.name != step.name),
        StepKind::ChangeColumns | StepKind::AddColumns => {
            check_row_layout(table, new)?;
            let added = new.columns.iter().skip(schema.columns.len());
            let defaults = added.map(|column| default_of(column, table)).collect::<Result<_, _>>()?;
            table.append_cells(defaults);
            schema.columns = new.columns.clone();
        }
        StepKind::ReschemaEventTable | StepKind::ChangeColumnAccessorName => schema.columns = new.columns.clone(),
        StepKind::ChangeIndexSourceName if index_named(new, &step.name).is_none() => {
            return Err(Failure::Unknown(moved_index(step, new)));
        }
        StepKind::ChangeTableAccessorName => schema.accessor = new.accessor.clone(),
        StepKind::AddIndex => schema.indexes.extend(index_named(new, &step.name).cloned()),
        StepKind::AddConstraint => schema.constraints.extend(rule_named(&new.constraints, step).cloned()),
        StepKind::AddSequence => schema.sequences.extend(rule_named(&new.sequences, step).cloned()),
        StepKind::ChangeAccess => schema.is_public = new.is_public,
        StepKind::ChangePrimaryKey => schema.primary_key = new.primary_key,
        _ => {}
    }
    table.alter(Rc::new(schema));
    match step.kind {
        StepKind::AddIndex => check_new_index(table, new),
        StepKind::AddConstraint => check_new_constraint(plan, table),
        _ => Ok(()),
    }
}

fn rule_named<'a>(rules: &'a [ColumnRule], step: &Step) -> Option<&'a ColumnRule> {
    rules.iter().find(|rule| rule.name == step.name)
}

fn missing_table(step: &Step) -> Failure {
    let reason = format!("the step `{step}` needs a table that is not there by then, which crashes the server");
    Failure::Unknown(Unknown { reason, at: None })
}

fn moved_index(step: &Step, table: &TableSchema) -> Unknown {
    let reason = format!("the index `{}` moves to another table, which the server's plan does not follow", step.name);
    Unknown { reason, at: table.at.clone() }
}

fn check_sequence_is_unused(table: &Table, sequence: &ColumnRule) -> Result<(), Failure> {
    let is_in_range = |row: &Row| row.get(sequence.column).and_then(Value::as_i128).is_some_and(|value| value >= 1);
    let rows: Vec<Row> = table.scan().filter(is_in_range).collect();
    if rows.is_empty() {
        return Ok(());
    }
    Err(Failure::SequenceInUse {
        table: table.schema().clone(),
        sequence: sequence.name.clone(),
        column: sequence.column,
        rows,
    })
}

/// The plan has compared sizes and alignments, but not whether the row's size is fixed.
fn check_row_layout(table: &Table, new: &Rc<TableSchema>) -> Result<(), Failure> {
    let before = &table.schema().columns;
    let kept = || new.columns.iter().take(before.len());
    let is_variable = |column: &Column| Layout::of(&column.ty).is_some_and(|layout| !layout.fixed);
    if before.iter().any(is_variable) || !kept().any(is_variable) {
        return Ok(());
    }
    match Layout::of_row(before.iter().map(|it| &it.ty)).zip(Layout::of_row(kept().map(|it| &it.ty))) {
        Some((old, layout)) => Err(Failure::RowLayout { table: new.clone(), table_id: table.id, old, new: layout }),
        None => {
            let reason = format!(
                "whether the rows of `{}` have a fixed size depends on a type that Rehearsal cannot see",
                new.name
            );
            Err(Failure::Unknown(Unknown { reason, at: new.at.clone() }))
        }
    }
}

fn default_of(column: &Column, table: &Table) -> Result<Value, Failure> {
    match &column.default {
        Some(ColumnDefault::Value(value)) => Ok(value.clone()),
        Some(ColumnDefault::Unknown(why)) if !table.is_empty() => {
            let reason = format!("the default of `{}.{}` is not known: {why}", table.schema().name, column.name);
            Err(Failure::Unknown(Unknown { reason, at: column.at.clone() }))
        }
        // No row will ever show it.
        _ => Ok(Value::Unit),
    }
}

/// The server builds the index, the table's last, as unique if its column is about to be.
fn check_new_index(table: &Table, new: &TableSchema) -> Result<(), Failure> {
    let Some((index, added)) = table.schema().indexes.iter().enumerate().next_back() else { return Ok(()) };
    let (&[column], true) = (&*added.columns, added.columns.iter().all(|&it| new.is_unique(it))) else { return Ok(()) };
    let groups = table.duplicates(index);
    let Some(row) = groups.iter().min_by_key(|group| group.second_seen).and_then(|group| group.rows.get(1)) else {
        return Ok(());
    };
    let violation = UniqueViolation { table: table.schema().clone(), index, row: row.clone() };
    Err(Failure::DuplicatesUnderNewIndex { violation, column, groups: groups.into_iter().map(|it| it.rows).collect() })
}

/// Checks the table's last constraint.
fn check_new_constraint(plan: &Plan, table: &Table) -> Result<(), Failure> {
    let schema = table.schema();
    let Some(&ColumnRule { column, .. }) = schema.constraints.last() else { return Ok(()) };
    let index = schema.indexes.iter().position(|index| index.columns == [column]);
    let groups: Vec<_> = index.into_iter().flat_map(|index| table.duplicates(index)).map(|it| it.rows).collect();
    if groups.is_empty() {
        return Ok(());
    }
    let is_rewritten = plan.steps.iter().any(|step| step.kind == StepKind::AddColumns && step.name == schema.name);
    Err(Failure::DuplicatesUnderNewConstraint {
        table: schema.clone(),
        table_id: table.id,
        column,
        groups,
        is_rewritten,
    })
}
