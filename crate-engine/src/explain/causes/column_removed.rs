//! A column is gone. To the server, so is one that was renamed.

use super::column_needs_default::constant;
use crate::explain::case::Case;
use crate::explain::edit::{self, Members};
use crate::explain::finding::{Finding, Remedy};
use crate::explain::words::count;
use crate::schema::{Column, TableSchema};

pub fn find(case: &Case, old: &TableSchema, new: &TableSchema, column: &str) -> Option<Finding> {
    let (table, position) = (&new.name, old.column_position(column)?);
    let (gone, subject) = (old.columns.get(position)?, format!("{table}.{column}"));
    let finding = match successor(old, new, position) {
        Some(renamed) => {
            let message = format!(
                "The column `{column}` of `{table}` seems to be renamed to `{}`. The server knows columns by name, so it \
                 sees one removed, which it never does by itself.",
                renamed.name
            );
            let patches = edit::rename(case.source()?, &renamed.accessor, &gone.accessor);
            let remedy = case.edit(format!("Keep the name `{}`", gone.accessor), patches);
            Finding::error("column-renamed", subject, message).at(&renamed.at).remedies(remedy)
        }
        None => {
            let message =
                format!("The column `{column}` is gone from `{table}`, and the server never removes a column.");
            let remedy = put_back(case, old, new, position);
            Finding::error("column-removed", subject, message).at(&new.at).remedies(remedy)
        }
    };
    Some(finding.fact("In the way", format!("{} of `{table}`", count(case.row_count(table), "row"))))
}

/// The new column that has taken the place and the type of one that is gone.
pub fn successor<'a>(old: &TableSchema, new: &'a TableSchema, position: usize) -> Option<&'a Column> {
    let (before, after) = (old.columns.get(position)?, new.columns.get(position)?);
    let has = |table: &TableSchema, column: &Column| table.columns.iter().any(|it| it.name == column.name);
    (!has(new, before) && !has(old, after) && before.ty.same_shape(&after.ty)).then_some(after)
}

fn put_back(case: &Case, old: &TableSchema, new: &TableSchema, position: usize) -> Option<Remedy> {
    let (source, gone) = (case.source()?, old.columns.get(position)?);
    let field = Members::around(case.before.running_source()?, gone.at.as_ref()?)?.texts.get(position)?.clone();
    let fields = Members::around(source, new.columns.first()?.at.as_ref()?)?;
    let kept_before = old.columns.iter().take(position).filter(|it| new.column_position(&it.name).is_some()).count();
    let (before, after) = fields.texts.split_at_checked(kept_before)?;
    let value = constant(case, &gone.ty).unwrap_or_else(|| "Default::default()".into());
    let mut patches = edit::fill_literals(source, &new.row_name.as_ref()?.name, &gone.accessor, &value);
    patches.push(fields.write(before.iter().chain([&field]).chain(after)));
    let remedy = case.edit(format!("Put `{}` back, and leave it unused", gone.accessor), patches)?;
    Some(remedy.costing(format!("New rows get `{value}` there.")))
}
