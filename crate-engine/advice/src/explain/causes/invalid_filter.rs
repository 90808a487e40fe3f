//! A rule of row-level security cannot be applied. The server checks every rule again at every update.

use crate::explain::case::Case;
use crate::explain::edit::Arguments;
use crate::explain::finding::{Finding, Remedy};
use crate::explain::words::brief;
use rehearsal_database::schema::TableSchema;

pub fn find(case: &Case, sql: &str, error: &str) -> Finding {
    let filter = case.schema().and_then(|schema| schema.filters.iter().find(|filter| &*filter.sql == sql));
    let private = private_table(case, sql);
    let message = match private {
        Some(table) => format!(
            "A visibility filter selects from `{}`, which is private. Filters are for public tables.",
            table.name
        ),
        None => format!("The SQL of a visibility filter does not fit the new schema: {}", brief(error)),
    };
    let finding = Finding::error("invalid-filter", sql, message).at(filter.and_then(|filter| filter.at.as_ref()));
    finding.fact("Filter", sql).remedies(private.and_then(|table| make_public(case, table)))
}

/// Filters are added before a table's access changes, so the publish that makes one private gets through.
pub fn warn(case: &Case) -> Vec<Finding> {
    let filters = case.schema().into_iter().flat_map(|schema| &schema.filters);
    let findings = filters.filter_map(|filter| {
        let table = private_table(case, &filter.sql)?;
        let message =
            format!("`{}` is private and still has a visibility filter, so the next update will fail.", table.name);
        Some(Finding::warning("invalid-filter", &filter.sql, message).at(&filter.at).remedies(make_public(case, table)))
    });
    findings.collect()
}

/// The table whose rows a filter gives, if that is private.
fn private_table<'a>(case: &Case<'a>, sql: &str) -> Option<&'a TableSchema> {
    let words: Vec<&str> =
        sql.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty()).collect();
    let from = words.iter().position(|word| word.eq_ignore_ascii_case("from"))?;
    // `SELECT t.* FROM ..` names the table or its alias, and `SELECT * FROM t` has only one.
    let selected = words.get(1).filter(|_| from == 2).or(words.get(from + 1))?;
    let table = case.schema()?.tables.iter().find(|table| [&*table.name, &*table.accessor].contains(selected))?;
    (!table.is_public).then_some(table)
}

fn make_public(case: &Case, table: &TableSchema) -> Option<Remedy> {
    let patch = Arguments::of(case.source()?, "table", table.at.as_ref()?)?.push("public");
    let remedy = case.edit(format!("Make `{}` public", table.name), patch)?;
    Some(remedy.costing("Any client can read the rows that the filter lets through."))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_publish_before_the_one_that_fails_is_warned() {
        let diagnoses = recorded("migrate/rls-table-made-private", 4);
        check(
            &diagnoses,
            "
            invalid-filter (lib.rs:11): `advert` is private and still has a visibility filter, so the next update
              will fail.
            Fix: Make `advert` public => NoUpdateNeeded
            - Any client can read the rows that the filter lets through.",
        );
    }
}
