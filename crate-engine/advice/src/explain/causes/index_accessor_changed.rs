//! An index keeps its name and has another accessor.

use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use rehearsal_database::schema::{Index, TableSchema};
use rehearsal_host::program::Change;

pub fn find(case: &Case, table: &TableSchema, index: &str, published: &str) -> Option<Finding> {
    let index = table.indexes.iter().find(|it| &*it.name == index)?;
    let message = format!(
        "The index `{published}` of `{}` is now called `{}`. The server names an index after its columns, so it sees \
         the same index with another accessor, and refuses that.",
        table.name, index.accessor
    );
    let keep = case.keep_accessor(published, &index.accessor);
    let finding = Finding::error("index-accessor-changed", &index.name, message).at(&index.at).at(&table.at);
    Some(finding.remedies(make_new(case, table, index)).remedies(keep))
}

fn make_new(case: &Case, table: &TableSchema, index: &Index) -> Vec<Remedy> {
    let name = format!("{}_{}", table.name, index.accessor);
    let remedy = Remedy::new(format!("Make it a new index, named `{name}`")).costing("The index is built again.");
    case.changing(Change::NameIndex { index, name: &name }, remedy)
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_name_of_its_own_makes_it_a_new_index() {
        let diagnoses = recorded("migrate/index-accessor-renamed", 3);
        check(
            &diagnoses,
            r#"
            index-accessor-changed (lib.rs:3): The index `by_room` of `line` is now called `room_history`. The
              server names an index after its columns, so it sees the same index with another accessor, and refuses
              that.
            Fix: Make it a new index, with `name = "line_room_history"` => UpdatePerformed
            - The index is built again.
            Fix: Keep the name `by_room` => NoUpdateNeeded
            - Every `room_history` in the module's code becomes `by_room`."#,
        );
        check_edit(&diagnoses, "name = \"line_room_history\"");
    }
}
