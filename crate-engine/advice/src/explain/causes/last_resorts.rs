//! Remedies that help with many causes, by giving something up.

use crate::explain::case::Case;
use crate::explain::remedy::Remedy;
use rehearsal_database::schema::TableSchema;
use rehearsal_host::Action;
use rehearsal_host::program::Change;

pub fn delete_data(case: &Case) -> Option<Remedy> {
    case.republish("Delete all data and start afresh", |publish| {
        publish.delete_data = true;
        // A new database starts with no environment.
        let kept =
            case.before.environment().into_iter().flat_map(|stored| stored.iter()).filter(|_| !publish.replace_env);
        for (key, value) in kept.filter(|(key, _)| !publish.unset_env.contains(key)) {
            publish.env.entry(key.clone()).or_insert_with(|| value.clone());
        }
        publish.unset_env.clear();
    })
}

/// Deletes all rows of a table first. It does so even if there are none here, since the real table may have some.
pub fn clear(title: impl Into<String>, table: &TableSchema) -> Remedy {
    let action = match table.schedule {
        _ if table.is_event => return Remedy::new(title),
        Some(_) => Action::Empty(table.name.to_string()),
        None => Action::sql(&format!("DELETE FROM {}", sql_name(&table.name))),
    };
    let costs = Vec::from_iter(only_by_a_reducer(table));
    Remedy { costs, empties: Some(table.name.clone()), ..Remedy::first(title, action) }
}

/// The cost of deleting rows from a scheduled table, which Rehearsal does with a step of its own.
pub fn only_by_a_reducer(table: &TableSchema) -> Option<String> {
    let cost = "SQL cannot write to a scheduled table, so on the real server a reducer has to delete the rows.";
    table.schedule.as_ref().map(|_| cost.into())
}

/// Quoted where the name would otherwise be read as a keyword.
pub fn sql_name(name: &str) -> String {
    let is_keyword = sqlparser::keywords::ALL_KEYWORDS.binary_search(&&*name.to_uppercase()).is_ok();
    if is_keyword { format!("\"{name}\"") } else { name.into() }
}

/// Drops a table and creates it anew, for a change that the server never makes in place.
///
/// The first publish calls the table `player_interim` with `name =`, which drops `player`. The second is the module as
/// it was written, which drops `player_interim` and creates `player`. The accessor stays, so no code has to change.
pub fn recreate_table(case: &Case, table: &str) -> Vec<Remedy> {
    let Some((old, new)) = case.table(table) else { return Vec::new() };
    let mut split = clear(format!("Split the publish in two: drop `{table}`, then create it anew"), old);
    split.costs.extend(
        (!new.is_event)
            .then(|| "A row written to the table between the two publishes makes the second one fail.".into()),
    );
    let renamed = case.changing(Change::NameTable { table: new, name: &format!("{table}_interim") }, split.clone());
    let on_the_way = |it: Remedy| Remedy { interim: it.source, is_only_told: it.is_only_told, ..split.clone() };
    renamed.into_iter().map(on_the_way).collect()
}

pub fn keep_published_view(case: &Case, name: &str) -> Vec<Remedy> {
    let views = [case.publish().and(case.old_schema()), case.schema()].map(|schema| schema?.view(name));
    let [Some(published), Some(view)] = views else { return Vec::new() };
    let remedy = Remedy::new(format!("Keep the published `{name}`"))
        .costing(format!("Takes out your change to `{name}`. Any other change goes ahead."));
    case.changing(Change::RestoreView { view, published }, remedy)
}

#[cfg(test)]
mod tests {
    use crate::explain::Deletion;
    use crate::explain::testing::*;

    #[test]
    fn they_come_last_and_say_what_is_lost() {
        let with_a_key = ("{ publish = \"v1\" }", "{ publish = \"v1\", env = { KEY = \"kept\" } }");
        let fixes = single_fixes(&example("column-needs-default", &[with_a_key]));
        let steps = |fix: usize| serde_json::to_value(&fixes[fix].steps).unwrap();
        let split = serde_json::json!([
            { "sql": "DELETE FROM player" },
            { "publish": "v2_interim", "break_clients": true },
            { "publish": "v2", "break_clients": true },
        ]);
        assert_eq!(steps(1), split);
        assert_eq!(steps(2), serde_json::json!([{ "publish": "v2", "env": { "KEY": "kept" }, "delete_data": true }]));
        for fix in &fixes[1..] {
            assert_eq!(fix.costs[..2], ["Deletes 2 rows of `player`.", "Disconnects alice."]);
        }
    }

    #[test]
    fn they_say_that_they_delete_rows_even_if_there_are_none_here() {
        let fixes = single_fixes(&recorded("reports/empty-table-columns-still-fixed", 3));
        assert_eq!((fixes.len(), &*fixes[0].deletes), (3, &[][..]));
        for fix in &fixes[1..] {
            assert_eq!(fix.deletes, [Deletion { table: "flight".into(), rows: 0 }]);
            assert_eq!(fix.costs[0], "Deletes every row of `flight`, though there are none here.");
        }
        assert_eq!(fixes[1].steps[0].action.to_string(), "sql DELETE FROM flight");
    }
}
