//! An index keeps its name and has another accessor.

use crate::explain::case::Case;
use crate::explain::edit::{self, Arguments};
use crate::explain::finding::{Finding, Remedy};
use crate::schema::{Index, TableSchema};

pub fn find(case: &Case, table: &TableSchema, index: &str, published: &str) -> Option<Finding> {
    let index = table.indexes.iter().find(|it| &*it.name == index)?;
    let message = format!(
        "The index `{published}` of `{}` is now called `{}`. The server names an index after its columns, so it sees \
         the same index with another accessor, and refuses that.",
        table.name, index.accessor
    );
    let keep =
        case.edit(format!("Keep the name `{published}`"), edit::rename(case.source()?, &index.accessor, published));
    let finding = Finding::error("index-accessor-changed", &index.name, message).at(&index.at).at(&table.at);
    Some(finding.remedies(make_new(case, table, index)).remedies(keep))
}

fn make_new(case: &Case, table: &TableSchema, index: &Index) -> Option<Remedy> {
    let name = format!("\"{}_{}\"", table.name, index.accessor);
    let patch = Arguments::around(case.source()?, index.at.as_ref()?)?.set("name", &name);
    Some(case.edit(format!("Make it a new index, with `name = {name}`"), patch)?.costing("The index is built again."))
}
