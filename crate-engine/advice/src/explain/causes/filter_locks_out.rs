//! A visibility filter that the publish accepts, and that makes the server refuse its table's readers.
//!
//! The publish checks a filter as the owner, who sees private tables and is exempt from filters. So
//! `SELECT l.* FROM lesson l JOIN enrolment e ON …` passes with `enrolment` private, and the owner's own queries work.
//! Every other client is then told that there is no table `enrolment`.

use super::invalid_filter::table_called;
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::readers::VISITOR;
use rehearsal_database::schema::TableSchema;
use rehearsal_database::sql::FilterTables;
use rehearsal_host::Access;
use rehearsal_host::program::Change;

pub const CODE: &str = "filter-locks-out";

pub fn warn(case: &Case) -> Vec<Finding> {
    // A filter on a private table has a warning of its own.
    let tables = case.schema().into_iter().flat_map(|schema| &schema.tables).filter(|table| table.is_public);
    let filters = case.schema().into_iter().flat_map(|schema| &schema.filters);
    let filters: Vec<_> = filters.filter_map(|filter| Some((filter, FilterTables::of(&filter.sql)?))).collect();
    let findings = tables.filter_map(|table| {
        let is_guarded = |by: &FilterTables| table_called(case, &by.guarded).is_some_and(|it| it.name == table.name);
        let own: Vec<_> = filters.iter().filter(|(_, tables)| is_guarded(tables)).collect();
        let private = |tables: &FilterTables| {
            tables.joined.iter().filter_map(|name| table_called(case, name)).find(|joined| !joined.is_public)
        };
        // A filter that names one table cannot be at fault.
        let (suspect, tables) = own.iter().min_by_key(|(_, it)| (private(it).is_none(), it.joined.is_empty()))?;
        let finding = explain(case, table, private(tables))?.at(&suspect.at);
        Some(finding.facts(own.iter().map(|(filter, _)| Fact::new("Filter", case.built(&filter.sql)))))
    });
    findings.collect()
}

/// `private` is a private table that one of the filters joins.
fn explain(case: &Case, table: &TableSchema, private: Option<&TableSchema>) -> Option<Finding> {
    let name = &table.name;
    let (message, refusal) = match (case.after.access(VISITOR, name)?, private) {
        (Access::Full, _) => return None,
        (Access::Denied(refusal), Some(private)) => {
            let why = format!("its visibility filter joins `{}`, which is private", private.name);
            (format!("Only the owner can read `{name}`, because {why}."), refusal)
        }
        (Access::Denied(refusal), None) => (
            format!("Only the owner can read `{name}`, because the server cannot apply its visibility filter."),
            refusal,
        ),
        (Access::QueryOnly(refusal), _) => {
            let why = "the server cannot keep the join in its visibility filter up to date";
            (format!("Only the owner can subscribe to `{name}`, because {why}."), refusal)
        }
    };
    let finding = Finding::warning(CODE, name, message).fact("Other clients get", refusal);
    Some(finding.remedies(private.into_iter().flat_map(|private| make_public(case, private))))
}

fn make_public(case: &Case, table: &TableSchema) -> Vec<Remedy> {
    let remedy = Remedy::new(format!("Make `{}` public", table.name))
        .costing(format!("Any client can read every row of `{}`, until it has a filter of its own.", table.name));
    case.changing(Change::MakePublic { table }, remedy)
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_join_to_a_private_table_locks_out_every_reader() {
        check(
            &recorded("reports/filter-joins-a-private-table", 5),
            "
            filter-locks-out (lib.rs:13): Only the owner can read `lesson`, because its visibility filter joins
              `enrolment`, which is private.
            Other clients get: no such table: `enrolment`. If the table exists, it may be marked private.
            Filter: SELECT l.* FROM lesson l JOIN enrolment e ON l.course = e.course WHERE e.who = :sender
            Fix: Make `enrolment` public => UpdatePerformedWithClientDisconnect
            - Disconnects every client.
            - Any client can read every row of `enrolment`, until it has a filter of its own.",
        );
    }

    #[test]
    fn a_join_without_an_index_takes_no_subscriber() {
        let with = |index: &str| {
            let module = format!(
                r#"#[table(accessor = lesson, public)] pub struct Lesson {{ {index} course: u32 }}
                #[table(accessor = enrolment, public)] pub struct Enrolment {{ who: Identity, {index} course: u32 }}
                #[client_visibility_filter]
                const MINE: Filter = Filter::Sql("SELECT l.* FROM lesson l JOIN enrolment e ON l.course = e.course");"#
            );
            played("{ publish = 'v1' }", &[&module])
        };
        let diagnosis = with("").remove(0);
        assert!(diagnosis.message.starts_with("Only the owner can subscribe to `lesson`"), "{}", diagnosis.message);
        assert_eq!(diagnosis.evidence[0].text, "Subscriptions require indexes on join columns");
        assert_eq!(with("#[index(btree)]"), []);
    }
}
