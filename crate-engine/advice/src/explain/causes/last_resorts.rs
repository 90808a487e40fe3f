//! Remedies that help with many causes, by giving something up.

use crate::explain::case::Case;
use crate::explain::edit::{self, Arguments, Code};
use crate::explain::finding::Remedy;
use rehearsal_database::schema::TableSchema;
use rehearsal_host::Action;
use rehearsal_host::program::Source;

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
pub fn recreate_table(case: &Case, table: &str) -> Option<Remedy> {
    let (source, (_, new)) = (case.source()?, case.table(table)?);
    let interim = with_table_name(source, new, &format!("{table}_interim"))?;
    Some(Remedy {
        preparation: Vec::from_iter((case.row_count(table) > 0).then(|| clear(table))),
        interim: Some(interim),
        costs: vec!["A row written to the table between the two publishes makes the second one fail.".into()],
        ..Remedy::new(format!("Split the publish in two: drop `{table}`, then create it anew"))
    })
}

pub fn with_table_name(source: &Source, table: &TableSchema, name: &str) -> Option<Source> {
    edit::apply(source, Arguments::of(source, "table", table.at.as_ref()?)?.set("name", &format!("{name:?}")))
}

pub fn keep_published_view(case: &Case, view: &str) -> Option<Remedy> {
    let (old_code, old) = Code::at(case.before.running_source()?, case.old_schema()?.view(view)?.at.as_ref()?)?;
    let (code, new) = Code::at(case.source()?, case.schema()?.view(view)?.at.as_ref()?)?;
    let title = format!("Keep the published `{view}`");
    let remedy = case.edit(title, [code.replace(new, old_code.text(old))])?;
    Some(remedy.costing(format!("Takes out your change to `{view}`. Any other change goes ahead.")))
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
