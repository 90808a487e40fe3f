//! Whether a table's stored rows can take its new columns. The server asks this again when it runs the step, and its
//! answer can differ from the plan's.

use super::upgrade::Upgrade;
use super::{Failure, Layout, Unknown};
use crate::schema::{Column, ColumnDefault, TableSchema};
use crate::store::Table;
use crate::value::{Type, Value};
use std::rc::Rc;

/// Gives the cells that each row gains.
pub(super) fn added_cells(table: &Table, new: &Rc<TableSchema>) -> Result<Vec<Value>, Failure> {
    check_overlooked_changes(table, new)?;
    check_row_layout(table, new)?;
    new.columns.iter().skip(table.schema().columns.len()).map(|column| default_of(column, table)).collect()
}

/// See [`Upgrade`] for how a plan overlooks a change.
fn check_overlooked_changes(table: &Table, new: &Rc<TableSchema>) -> Result<(), Failure> {
    let mut overlooked =
        (table.schema().columns.iter().zip(&new.columns).enumerate()).filter_map(|(column, (before, after))| {
            Some((column, before, after, Upgrade::reshaping(&before.ty, &after.ty)?))
        });
    overlooked.try_for_each(|(column, before, after, change)| {
        let [old_row, new_row] = kept_layouts(table, new);
        if old_row != new_row || !looks_compatible(&before.ty, &after.ty) {
            return Err(Failure::OverlookedChange { table: new.clone(), table_id: table.id, column, change });
        }
        if table.is_empty() {
            return Ok(());
        }
        let reason =
            format!("the server would read the stored values of `{}.{}` as another type", new.name, after.name);
        Err(Failure::Unknown(Unknown { reason, at: after.at.clone() }))
    })
}

/// The step's own comparison, which does not look at names, or inside a variant.
fn looks_compatible(old: &Type, new: &Type) -> bool {
    match (&*old.structure(), &*new.structure()) {
        (Type::Array(old), Type::Array(new)) => looks_compatible(old, new),
        (Type::Sum(old), Type::Sum(new)) => old.members.len() <= new.members.len(),
        (Type::Product(old), Type::Product(new)) => {
            old.members.len() == new.members.len()
                && old.members.iter().zip(&new.members).all(|(old, new)| looks_compatible(&old.ty, &new.ty))
        }
        (old, new) => old == new,
    }
}

/// The layouts of the columns that the table has already, before and after.
fn kept_layouts(table: &Table, new: &TableSchema) -> [Option<Layout>; 2] {
    let old = table.schema();
    [&**old, new].map(|schema| Layout::of_row(schema.columns.iter().take(old.columns.len()).map(|it| &it.ty)))
}

/// The plan has compared sizes and alignments, but not whether the row's size is fixed.
fn check_row_layout(table: &Table, new: &Rc<TableSchema>) -> Result<(), Failure> {
    let before = &table.schema().columns;
    let is_variable = |column: &Column| Layout::of(&column.ty).is_some_and(|layout| !layout.fixed);
    if before.iter().any(is_variable) || !new.columns.iter().take(before.len()).any(is_variable) {
        return Ok(());
    }
    match kept_layouts(table, new) {
        [Some(old), Some(layout)] => {
            Err(Failure::RowLayout { table: new.clone(), table_id: table.id, old, new: layout })
        }
        _ => {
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
