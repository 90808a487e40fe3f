//! A column becomes unique while rows share a value in it.

use super::last_resorts::{only_by_a_reducer, sql_name};
use super::table_not_empty::in_the_way;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::{LONGEST_TEXT, count};
use rehearsal_database::schema::{Column, TableSchema};
use rehearsal_database::value::{Row, Type};
use rehearsal_host::Action;
use rehearsal_host::program::Change;
use rehearsal_session::Step;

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
        case.cell(&group.first()?.get(position)?.cell(&column.ty)),
    );
    let repeats: Vec<&Row> = groups.iter().flat_map(|group| group.iter().skip(1)).collect();
    let deletion = match statement(old, &repeats) {
        Some(statement) => Step { private: case.exposure.rows.clone(), ..Action::sql(&statement).into() },
        None => Action::Deduplicate { table: table.into(), column: column.name.to_string() }.into(),
    };
    let title = "Keep one row of each value, and delete the others first";
    let delete = Remedy { costs: Vec::from_iter(only_by_a_reducer(old)), ..Remedy::first(title, deletion) };
    let finding = Finding::error("duplicate-values", format_args!("{table}.{}", column.name), message).at(&column.at);
    Some(
        finding
            .facts(in_the_way(case, old, group.iter().cloned()))
            .remedies(index_only(case, column))
            .remedies([delete]),
    )
}

fn index_only(case: &Case, column: &Column) -> Vec<Remedy> {
    let title = format!("Index `{}` without making it unique", column.accessor);
    case.changing(Change::DropUnique { column }, Remedy::new(title))
}

/// SQL that deletes these rows by a unique column, which can be taken to a real server.
///
/// `None` if it would be too long, no such column has literals, or the table is scheduled and so takes no SQL.
fn statement(table: &TableSchema, rows: &[&Row]) -> Option<String> {
    if rows.len() > ROWS_IN_A_STATEMENT || table.schedule.is_some() {
        return None;
    }
    let by_key = |position: usize| {
        let column = table.columns.get(position)?;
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
        let statement = format!("DELETE FROM {} WHERE {}", sql_name(&table.name), tests.join(" OR "));
        (statement.len() < LONGEST_TEXT).then_some(statement)
    };
    table.constraints.iter().find_map(|unique| by_key(unique.column))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;
    use crate::privacy::Veil;
    use rehearsal_session::Marks;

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

    const PUBLISH: &str = r#"{ publish = "v2""#;

    #[test]
    fn private_rows_are_withheld_and_mark_the_statement() {
        let import = r#"{ import = "player", data = "id,name,level\n7,Kit,1", private_rows = ["player"] }"#;
        let diagnoses =
            example_behind(&Veil::full(), "unique-over-duplicates", &[(PUBLISH, &format!("{import}, {PUBLISH}"))]);
        assert!(diagnoses[0].message.ends_with("2 rows have the value `***`."));
        assert_eq!(diagnoses[0].evidence[0].text, "id = ***, name = ***, level = ***");
        let deletion = &single_fixes(&diagnoses)[1].steps[0];
        assert_eq!(deletion.action.to_string(), "sql DELETE FROM player WHERE id = 3");
        assert_eq!(deletion.private, Marks::of_table("player"));
    }

    #[test]
    fn thousands_of_rows_go_in_a_step_that_spells_none() {
        let rows: String = (10..3_010).map(|id| format!("\\n{id},Kit,1")).collect();
        let import = format!(r#"{{ import = "player", data = "id,name,level{rows}" }}, {PUBLISH}"#);
        let diagnoses = example("unique-over-duplicates", &[(PUBLISH, &import)]);
        let fix = &single_fixes(&diagnoses)[1];
        assert_eq!(serde_json::json!(fix.steps[0]), serde_json::json!({ "deduplicate": "player", "by": "name" }));
        assert_eq!((&*fix.costs[0], fix.result.passed()), ("Deletes 3,000 rows of `player`.", true));
        assert!(serde_json::to_string(&single_fixes(&diagnoses)).unwrap().len() < 4_000);
    }
}
