//! Runs a plan's steps on a store. To roll back is to have kept a clone of it.

use super::catalog::Catalog;
use super::plan::index_named;
use super::{Crash, Failure, Plan, Step, StepKind, Unknown, columns};
use crate::schema::{ColumnRule, IndexKind, TableSchema, ViewSchema};
use crate::store::{Store, Table, UniqueViolation};
use crate::value::Name;
use std::rc::Rc;

impl Plan {
    /// Runs the plan's next step.
    ///
    /// Views and row-level security are not in a store, so the caller carries out their steps once this has passed.
    /// `views` are the database's views at this moment, each as it was declared when it was created.
    ///
    /// # Errors
    ///
    /// Where the server's step fails. The store may then be half changed.
    pub fn run<'a>(
        &'a self,
        step: &Step,
        store: &mut Store,
        views: impl Iterator<Item = &'a ViewSchema>,
    ) -> Result<(), Failure> {
        let tables = store.tables().map(|table| &**table.schema()).collect();
        self.check_names(step, &Catalog { tables, views: Vec::from_iter(views), module: &self.new })?;
        match (step.kind, &step.table, self.new_table(step)) {
            (_, None, _) => {}
            (StepKind::AddTable, _, Some(new)) => store.add(new.clone()),
            (StepKind::AddSchedule, Some(table), _) => return Err(Failure::AddSchedule { table: table.clone() }),
            (StepKind::RemoveSchedule, Some(table), _) => return Err(Failure::RemoveSchedule { table: table.clone() }),
            (StepKind::RemoveTable, Some(name), _) => match store.named(name) {
                Some(table) if !table.is_empty() => {
                    return Err(Failure::TableNotEmpty { table: table.schema().clone(), row_count: table.len() });
                }
                _ => store.remove(name),
            },
            (_, Some(name), new) => {
                let new_id = (step.kind == StepKind::AddColumns).then(|| store.take_table_id());
                let table = store.position(name).and_then(|position| store.table_mut(position));
                let table = table.ok_or_else(|| part_changes_table(self, step))?;
                let new = new.unwrap_or(table.schema()).clone();
                alter(self, step, table, &new)?;
                table.id = new_id.unwrap_or(table.id);
            }
        }
        Ok(())
    }

    /// Gets a store ready for the new module, after the last step.
    ///
    /// # Errors
    ///
    /// `Unknown`, if the steps have not led to the module's tables. That happens when an index, a constraint or a
    /// sequence passes to another table under the same name, since the plan matches them by name alone.
    pub fn finish(&self, store: &mut Store) -> Result<(), Failure> {
        fn parts(table: &TableSchema) -> Vec<&Name> {
            let rules = table.constraints.iter().chain(&table.sequences).map(|rule| &rule.name);
            let mut names: Vec<_> = table.indexes.iter().map(|index| &index.name).chain(rules).collect();
            names.sort();
            names
        }
        let is_astray =
            |new: &&Rc<TableSchema>| store.named(&new.name).is_none_or(|it| parts(it.schema()) != parts(new));
        if let Some(table) = self.new.tables.iter().find(is_astray) {
            let reason = format!(
                "the plan leaves `{}` with other indexes or sequences than the module declares, \
                 and the server would refuse every later publish",
                table.name
            );
            return Err(Failure::Unknown(Unknown { reason, at: table.at.clone() }));
        }
        store.arrange(&self.new);
        Ok(())
    }

    fn check_names(&self, step: &Step, catalog: &Catalog<'_>) -> Result<(), Failure> {
        match (step.kind, self.new_table(step)) {
            (StepKind::AddView, _) => self.new.view(&step.name).map_or(Ok(()), |view| catalog.admit_view(view)),
            (StepKind::AddTable, Some(new)) => catalog.admit_table(new),
            (StepKind::AddColumns | StepKind::ReschemaEventTable, Some(new)) => catalog.admit_columns(new),
            (StepKind::ChangeTableAccessorName, Some(new)) => catalog.admit_accessor(new),
            (StepKind::AddIndex | StepKind::ChangeIndexSourceName, Some(new)) => {
                index_named(new, &step.name).map_or(Ok(()), |index| catalog.admit_index(index))
            }
            _ => Ok(()),
        }
    }

    /// Whether the plan copies this table's rows into a new one, where they are the transaction's own.
    fn rewrites(&self, table: &Table) -> bool {
        self.steps.iter().any(|step| step.kind == StepKind::AddColumns && step.name == table.schema().name)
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
            table.append_cells(columns::added_cells(table, new)?);
            schema.columns = new.columns.clone();
        }
        StepKind::ReschemaEventTable | StepKind::ChangeColumnAccessorName => schema.columns = new.columns.clone(),
        StepKind::ChangeIndexSourceName => {
            let index = schema.indexes.iter_mut().find(|index| index.name == step.name);
            if let Some((index, renamed)) = index.zip(index_named(new, &step.name)) {
                index.source_name = renamed.source_name.clone();
            }
        }
        StepKind::ChangeTableAccessorName => schema.accessor = new.accessor.clone(),
        StepKind::AddIndex => schema.indexes.extend(index_named(new, &step.name).cloned()),
        StepKind::AddConstraint => schema.constraints.extend(rule_named(&new.constraints, step).cloned()),
        StepKind::AddSequence => schema.sequences.extend(rule_named(&new.sequences, step).cloned()),
        StepKind::ChangeAccess => schema.is_public = new.is_public,
        StepKind::ChangePrimaryKey => schema.primary_key = new.primary_key,
        _ => {}
    }
    match step.kind {
        StepKind::AddColumns => table.build_arrays(&schema),
        StepKind::AddIndex => index_named(new, &step.name).into_iter().for_each(|it| table.build_array(it, new)),
        _ => {}
    }
    table.alter(Rc::new(schema));
    match step.kind {
        StepKind::AddIndex => check_new_index(plan, table, new),
        StepKind::AddConstraint => check_new_constraint(plan, table),
        _ => Ok(()),
    }
}

pub(super) fn rule_named<'a>(rules: &'a [ColumnRule], step: &Step) -> Option<&'a ColumnRule> {
    rules.iter().find(|rule| rule.name == step.name)
}

/// The failure of a step whose table has been dropped already, or has not been added yet.
pub(super) fn part_changes_table(plan: &Plan, step: &Step) -> Failure {
    let has_part = |table: &&Rc<TableSchema>| {
        index_named(table, &step.name).is_some() || rule_named(&table.sequences, step).is_some()
    };
    let at = plan.new.tables.iter().find(has_part).and_then(|table| table.at.clone());
    Failure::from(Crash::PartChangesTable { part: step.name.clone(), at })
}

/// The server builds the index, the table's last, as unique if its column is about to be.
fn check_new_index(plan: &Plan, table: &Table, new: &TableSchema) -> Result<(), Failure> {
    let Some((index, added)) = table.schema().indexes.iter().enumerate().next_back() else { return Ok(()) };
    let (&[column], true) = (&*added.columns, added.columns.iter().all(|&it| new.is_unique(it))) else { return Ok(()) };
    let groups = table.duplicates(index);
    let Some(row) = groups.iter().min_by_key(|group| group.second_seen).and_then(|group| group.rows.get(1)) else {
        // The committed rows' index turns into a tree, and the transaction's empty one stays an array.
        if added.kind == IndexKind::Direct && !table.is_array(index) && !plan.rewrites(table) {
            let (table, index, at) = (new.name.clone(), added.name.clone(), added.at.clone());
            return Err(Failure::from(Crash::LargeDirectKey { table, index, at }));
        }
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
    Err(Failure::DuplicatesUnderNewConstraint {
        table: schema.clone(),
        table_id: table.id,
        column,
        groups,
        is_rewritten: plan.rewrites(table),
    })
}
