//! A column becomes unique while rows share a value in it.

use super::last_resorts::sql_name;
use super::table_not_empty::in_the_way;
use crate::explain::case::Case;
use crate::explain::finding::{Finding, Remedy};
use crate::explain::words::{brief, count};
use rehearsal_database::schema::{Column, TableSchema};
use rehearsal_database::value::{Row, Type};
use rehearsal_host::program::Change;
use rehearsal_host::{Action, Edit};

/// More rows than this are no longer a statement that anyone would read.
const ROWS_IN_A_STATEMENT: usize = 40;

pub fn find(case: &Case, table: &str, position: usize, groups: &[Vec<Row>]) -> Option<Finding> {
    let (old, new) = case.table(table)?;
    let (column, group) = (new.columns.get(position)?, groups.first()?);
    let others = match groups.len() - 1 {
        0 => String::new(),
        more => format!(", and rows share {}", count(more, "other value")),
    };
    let message = format!(
        "`{}` cannot become unique in `{table}`: {} have the value `{}`{others}.",
        column.name,
        count(group.len(), "row"),
        brief(&group.first()?.get(position)?.cell(&column.ty)),
    );
    let repeats: Vec<&Row> = groups.iter().flat_map(|group| group.iter().skip(1)).collect();
    let delete = Remedy::first("Keep one row of each value, and delete the others first", delete(old, &repeats));
    let finding = Finding::error("duplicate-values", format_args!("{table}.{}", column.name), message).at(&column.at);
    Some(finding.facts(in_the_way(old, group.iter().cloned())).remedies(index_only(case, column)).remedies([delete]))
}

fn index_only(case: &Case, column: &Column) -> Vec<Remedy> {
    let title = format!("Index `{}` without making it unique", column.accessor);
    case.changing(Change::DropUnique { column }, Remedy::new(title))
}

/// SQL where that can be written, because it can be taken to a real server.
pub fn delete(table: &TableSchema, rows: &[&Row]) -> Action {
    let by_key = |position: usize| {
        let column = table.columns.get(position).filter(|_| rows.len() <= ROWS_IN_A_STATEMENT)?;
        let test = |row: &&Row| {
            let literal = match (&column.ty, row.get(position)?) {
                (Type::String, value) => format!("'{}'", value.as_str()?.replace('\'', "''")),
                (Type::Int(_), value) => value.cell(&column.ty),
                (Type::Identity, value) => format!("0x{}", value.cell(&column.ty).trim_start_matches("0x")),
                _ => return None,
            };
            Some(format!("{} = {literal}", sql_name(&column.name)))
        };
        let tests: Vec<String> = rows.iter().map(test).collect::<Option<_>>()?;
        Some(Action::sql(&format!("DELETE FROM {} WHERE {}", sql_name(&table.name), tests.join(" OR "))))
    };
    let json = |row: &&Row| rehearsal_database::data::row_to_json(row, &table.columns);
    table.constraints.iter().find_map(|unique| by_key(unique.column)).unwrap_or_else(|| {
        Action::Edit(Edit { table: table.name.to_string(), delete: rows.iter().map(json).collect(), insert: vec![] })
    })
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_rows_in_the_way_are_shown() {
        let diagnoses = example("unique-over-duplicates", &[]);
        check(
            &diagnoses,
            r#"
            duplicate-values (lib.rs:8): `name` cannot become unique in `player`: 2 rows have the value `"Ada"`.
            In the way: id = 1, name = "Ada", level = 1
            In the way: id = 3, name = "Ada", level = 1
            Fix: Index `name` without making it unique => UpdatePerformed
            Fix: Keep one row of each value, and delete the others first => UpdatePerformed
            - Deletes 1 row of `player`."#,
        );
    }
}
