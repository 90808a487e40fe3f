//! A database's schema, rows and keys before, during and after a publish.

use crate::protocol::{Comparison, Part};
use crate::wording::count;
use rehearsal_engine::host::{ColumnInfo, DatabaseInfo};
use std::collections::BTreeMap;

/// Every table, view and key. A column is listed only if it changes in a table that was there before.
pub(super) fn compare(databases: [Option<&DatabaseInfo>; 3]) -> Vec<Comparison> {
    let mut states: BTreeMap<(Part, String), [Option<String>; 3]> = BTreeMap::new();
    for (time, database) in databases.into_iter().enumerate() {
        for (part, name, state) in database.map(parts).unwrap_or_default() {
            states.entry((part, name)).or_default()[time] = Some(state);
        }
    }
    let lasting = |column: &str| {
        let table = column.split('.').next().unwrap_or_default();
        states.get(&(Part::Table, table.into())).is_some_and(|times| times.iter().all(Option::is_some))
    };
    let comparisons = states.iter().map(|((part, name), times)| {
        let [before, during, after] = times.clone();
        Comparison { part: *part, name: name.clone(), before, during, after }
    });
    comparisons.filter(|it| it.part != Part::Column || (it.changed() && lasting(&it.name))).collect()
}

fn parts(database: &DatabaseInfo) -> Vec<(Part, String, String)> {
    let rows = |name: &String| count(database.row_counts.get(name).copied().unwrap_or_default(), "row");
    let mut parts = Vec::new();
    for table in &database.module.tables {
        parts.push((Part::Table, table.name.clone(), rows(&table.name)));
        let column = |column: &ColumnInfo| {
            (Part::Column, format!("{}.{}", table.name, column.name), crate::wording::column(column))
        };
        parts.extend(table.columns.iter().map(column));
    }
    for view in &database.module.views {
        let state = if database.drift.lost.contains(&view.name) {
            "lost".into()
        } else if database.instances.iter().any(|instance| instance.view == view.name) {
            rows(&view.name)
        } else {
            "not read yet".into()
        };
        parts.push((Part::View, view.name.clone(), state));
    }
    parts.extend(database.env.iter().map(|(key, value)| (Part::Key, key.clone(), value.clone())));
    parts
}
