//! A rule of row-level security cannot be applied. The server checks every rule again at every update.

use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::brief;
use rehearsal_database::schema::TableSchema;
use rehearsal_database::sql::FilterTables;
use rehearsal_host::program::Change;

pub fn find(case: &Case, sql: &str, error: &str) -> Finding {
    let filter = case.schema().and_then(|schema| schema.filters.iter().find(|filter| &*filter.sql == sql));
    let private = private_table(case, sql);
    let message = match private {
        Some(table) => format!(
            "A visibility filter selects from `{}`, which is private. Filters are for public tables.",
            table.name
        ),
        None => format!("The SQL of a visibility filter does not fit the new schema: {}", brief(&case.built(error))),
    };
    let finding = Finding::error("invalid-filter", sql, message).at(filter.and_then(|filter| filter.at.as_ref()));
    finding.fact("Filter", case.built(sql)).remedies(private.into_iter().flat_map(|table| make_public(case, table)))
}

/// The server checks the filters before it changes a table's access, so the publish that makes a filtered table private
/// passes, and only the next one fails.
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
    table_called(case, &FilterTables::of(sql)?.guarded).filter(|table| !table.is_public)
}

/// SQL knows a table by its name and by its accessor.
pub fn table_called<'a>(case: &Case<'a>, name: &str) -> Option<&'a TableSchema> {
    let schema = case.schema()?;
    schema.table(name).or_else(|| schema.tables.iter().find(|table| &*table.accessor == name)).map(|table| &**table)
}

fn make_public(case: &Case, table: &TableSchema) -> Vec<Remedy> {
    let remedy = Remedy::new(format!("Make `{}` public", table.name))
        .costing("Any client can read the rows that the filter lets through.");
    case.changing(Change::MakePublic { table }, remedy)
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
