//! The one check that the server makes before a plan's first step: that no new sequence would repeat a stored value.

use super::apply::{part_changes_table, rule_named};
use super::{Crash, Failure, Plan, StepKind, Unknown};
use crate::schema::{Column, ColumnRule};
use crate::store::{Store, Table};
use crate::value::{Row, Type, Value};

impl Plan {
    /// Looks at the columns that gain `auto_inc`, as the server does before the first step.
    ///
    /// # Errors
    ///
    /// If such a column has a positive value in `store`, or if looking for one crashes the server.
    pub fn precheck(&self, store: &Store) -> Result<(), Failure> {
        for step in self.steps.iter().filter(|step| step.kind == StepKind::AddSequence) {
            let table = step.table.as_deref().and_then(|name| store.named(name));
            let table = table.ok_or_else(|| part_changes_table(self, step))?;
            let Some(new) = self.new_table(step) else { continue };
            if let Some(sequence) = rule_named(&new.sequences, step)
                && let Some(column) = new.columns.get(sequence.column)
            {
                check_index_fits(table, sequence.column, column)?;
                check_sequence_is_unused(table, sequence, column)?;
            }
        }
        Ok(())
    }
}

fn indexes_on(table: &Table, column: usize) -> Vec<usize> {
    let indexes = table.schema().indexes.iter().enumerate();
    indexes.filter(|(_, index)| index.columns == [column]).map(|(position, _)| position).collect()
}

/// The search goes through the old index at the column's position, with keys of the new type. Only an event table's
/// column can have changed type.
fn check_index_fits(table: &Table, position: usize, new: &Column) -> Result<(), Failure> {
    let schema = table.schema();
    let old = schema.columns.get(position).filter(|old| old.ty != new.ty);
    let Some((old, index)) = old.zip(schema.indexes.iter().find(|index| index.columns == [position])) else {
        return Ok(());
    };
    Err(match old.ty {
        Type::Int(old) => Failure::from(Crash::RetypedIndex {
            table: schema.name.clone(),
            column: new.clone(),
            old,
            kind: index.kind,
            is_unique: schema.is_unique(position),
        }),
        _ => Failure::Unknown(Unknown {
            reason: format!("the server searches the index `{}` by another type, which may crash it", index.name),
            at: new.at.clone(),
        }),
    })
}

fn check_sequence_is_unused(table: &Table, sequence: &ColumnRule, column: &Column) -> Result<(), Failure> {
    let is_in_range = |row: &Row| row.get(sequence.column).and_then(Value::as_i128).is_some_and(|value| value >= 1);
    let rows: Vec<Row> = table.scan().filter(is_in_range).collect();
    if rows.is_empty() {
        return Ok(());
    }
    // In an array, the search ends one past `u64::MAX`. That wraps to 0, so it finds nothing.
    let is_blind = |&index: &usize| table.is_array(index) && matches!(column.ty, Type::Int(int) if int.bits() == 64);
    match &*indexes_on(table, sequence.column) {
        [only] if is_blind(only) => Ok(()),
        several if several.iter().any(is_blind) => Err(Failure::Unknown(Unknown {
            reason: format!("whether the server sees the values of `{}` depends on which index it takes", column.name),
            at: column.at.clone(),
        })),
        _ => Err(Failure::SequenceInUse {
            table: table.schema().clone(),
            sequence: sequence.name.clone(),
            column: sequence.column,
            rows,
        }),
    }
}
