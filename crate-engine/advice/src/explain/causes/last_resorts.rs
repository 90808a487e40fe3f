//! Remedies that help with many causes, by giving something up.

use crate::explain::case::Case;
use crate::explain::finding::Remedy;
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

pub fn clear(table: &str) -> Action {
    Action::sql(&format!("DELETE FROM {}", sql_name(table)))
}

/// Quoted where the name would otherwise be read as a keyword.
pub fn sql_name(name: &str) -> String {
    let is_keyword = sqlparser::keywords::ALL_KEYWORDS.binary_search(&&*name.to_uppercase()).is_ok();
    if is_keyword { format!("\"{name}\"") } else { name.into() }
}

/// The server never changes such a table in place, but it does drop an empty table and create a new one. Under another
/// name for one publish, the table is both, and no code that uses it has to change.
pub fn recreate_table(case: &Case, table: &str) -> Vec<Remedy> {
    let Some((_, new)) = case.table(table) else { return Vec::new() };
    let split = Remedy {
        preparation: Vec::from_iter((case.row_count(table) > 0).then(|| clear(table))),
        costs: vec!["A row written to the table between the two publishes makes the second one fail.".into()],
        ..Remedy::new(format!("Split the publish in two: drop `{table}`, then create it anew"))
    };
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
    use crate::explain::testing::example;

    #[test]
    fn they_come_last_and_say_what_is_lost() {
        let with_a_key = ("{ publish = \"v1\" }", "{ publish = \"v1\", env = { KEY = \"kept\" } }");
        let fixes = example("column-needs-default", &[with_a_key]).remove(0).fixes;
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
}
