//! A new column has no value for the rows that are there.

use super::column_removed::successor;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::count;
use rehearsal_database::schema::TableSchema;
use rehearsal_host::program::{Change, Term};

pub fn find(case: &Case, old: &TableSchema, new: &TableSchema, column: &str) -> Option<Finding> {
    let position = new.column_position(column)?;
    // The server refuses a renamed column twice, as removed and as added. `column_removed` explains both.
    if successor(old, new, position).is_some() {
        return None;
    }
    let (table, added, rows) = (&new.name, new.columns.get(position)?, case.row_count(&new.name));
    let why = match rows {
        0 => "The server asks for one even though the table is empty".into(),
        rows => format!("The server needs a value for the {} that the table has", count(rows, "row")),
    };
    let message = format!("The new column `{column}` of `{table}` has no {}. {why}.", case.spell(Term::Default));
    let finding = Finding::error("column-needs-default", format_args!("{table}.{column}"), message).at(&added.at);
    if new.is_unique(position) || new.is_numbered(position) {
        let note = "A unique or `auto_inc` column cannot have a default. Add it as a plain column, and fill it first.";
        return Some(finding.fact("Note", note));
    }
    let default = Remedy::new(format!("Give `{column}` a default"));
    let optional = Remedy::new(format!("If its type can have no default, make `{column}` optional"))
        .costing(format!("The stored rows get {} there.", case.spell(Term::Absent)));
    Some(
        finding
            .remedies(case.changing(Change::AddDefault { column: added, has_rows: rows > 0 }, default))
            .remedies(case.changing(Change::MakeColumnOptional { table: new, column: added }, optional)),
    )
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_default_brings_the_disconnect_along() {
        let diagnoses = example("column-needs-default", &[]);
        check(
            &diagnoses,
            "
            column-needs-default (lib.rs:9): The new column `gold` of `player` has no `#[default(..)]`. The server
              needs a value for the 2 rows that the table has.
            Fix: Add `#[default(0)]` to `gold` => UpdatePerformedWithClientDisconnect
            - Disconnects alice.
            - The stored rows get `gold = 0`.",
        );
        check_edit(&diagnoses, "    #[default(0)]\n    gold: u32,");
    }

    #[test]
    fn one_fix_gives_every_new_column_a_default() {
        let diagnoses = recorded("migrate/add-column-without-default", 2);
        check(
            &diagnoses,
            "
            column-needs-default (lib.rs:7): The new column `nights` of `guest` has no `#[default(..)]`. The server
              asks for one even though the table is empty.
            Fix: Add `#[default(0)]` to `nights`, and add `#[default(None)]` to `notes` =>
              UpdatePerformedWithClientDisconnect
            - Disconnects every client.
            Fix: Add `#[default(0)]` to `nights` => AutoMigrateError
            - Another failure remains. The new column `notes` of `guest` has no `#[default(..)]`. The server asks
              for one even though the table is empty.",
        );
        check_edit(&diagnoses, "#[default(None)]");
    }

    #[test]
    fn a_list_becomes_optional_and_so_keeps_the_rows() {
        let module = |column: &str, literal: &str, uses: &str| {
            format!(
                "use spacetimedb::*; #[table(accessor = player)] pub struct Player {{ id: u32, {column} }}
                #[reducer] fn add(ctx: &ReducerContext) {{
                    let mut p = ctx.db.player().insert(Player {{ id: 1, {literal} }}); {uses} }}"
            )
        };
        let uses = "p.tags.push(1); let all: Vec<u8> = p.tags.clone(); p.tags = all; p.id = p.tags.len() as u32;";
        let (old, new) = (module("", "", ""), module("pub tags: Vec<u8>", "tags: vec![]", uses));
        let steps = "steps = [{ publish = 'v1' }, { call = 'add' }, { publish = 'v2' }]";
        let diagnoses = diagnose_step(&format!("{steps}\nmodules = {{ v1 = {old:?}, v2 = {new:?} }}"), 3);
        check(
            &diagnoses,
            "
            column-needs-default (lib.rs:1): The new column `tags` of `player` has no `#[default(..)]`. The server
              needs a value for the 1 row that the table has.
            Fix: Make `tags` an `Option<Vec<u8>>` with `#[default(None)]` => UpdatePerformedWithClientDisconnect
            - Disconnects every client.
            - The stored rows get `None` there.",
        );
        check_edit(&diagnoses, "#[default(None)] pub tags: Option<Vec<u8>>");
        check_edit(&diagnoses, "tags: Some(vec![]) }); p.tags.get_or_insert_default().push(1);");
        check_edit(&diagnoses, "p.tags = Some(all); p.id = p.tags.as_deref().unwrap_or_default().len()");
    }

    #[test]
    fn without_an_editor_the_remedies_are_told_and_not_offered() {
        let diagnosis = example_without_editor("column-needs-default").remove(0);
        assert!(diagnosis.message.starts_with("The new column `gold` of `player` has no default."));
        let first = &diagnosis.evidence[0];
        assert_eq!((&*first.label, &*first.text), ("Untried remedy", "Give `gold` a default."));
        assert_eq!(Vec::from_iter(diagnosis.fixes.iter().map(|fix| &*fix.title)), ["Delete all data and start afresh"]);
    }
}
