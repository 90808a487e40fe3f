//! A unique column has moved, which even an event table does not allow.

use super::columns_reordered::restore_order;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use rehearsal_database::schema::TableSchema;

pub fn find(case: &Case, old: &TableSchema, new: &TableSchema, constraint: &str) -> Option<Finding> {
    let position = |table: &TableSchema| Some(table.constraints.iter().find(|it| &*it.name == constraint)?.column);
    let column = new.columns.get(position(new)?)?;
    let message = format!(
        "The unique column `{}` of `{}` has moved. The server ties its constraint to the column's position.",
        column.name, new.name
    );
    let order_of = |table: &TableSchema| table.columns.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let title = "Put the columns back in their order".into();
    let remedy = restore_order(case, title, &column.at, &order_of(old), &order_of(new));
    let finding = Finding::error("unique-constraint-changed", constraint, message).at(&column.at);
    let moved = position(old).zip(position(new)).map(|(from, to)| format!("from {} to {}", from + 1, to + 1));
    Some(moved.into_iter().fold(finding, |finding, moved| finding.fact("Position", moved)).remedies(remedy))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_key_cannot_move_in_an_event_table() {
        let diagnoses = recorded("migrate/event-table-key-moved", 5);
        check(
            &diagnoses,
            "
            unique-constraint-changed (lib.rs:7): The unique column `sensor` of `alarm` has moved. The server ties
              its constraint to the column's position.
            Position: from 1 to 2
            Fix: Put the columns back in their order => UpdatePerformed",
        );
    }
}
