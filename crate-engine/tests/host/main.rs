//! What no recording can show: the steps that only Rehearsal has, provoked faults, and random sequences of steps.

#![cfg(test)]

mod binaries;
mod faults;
mod plans;
mod procedures;
mod saboteur;
mod simulation;
mod steps;
#[cfg(feature = "javascript")]
mod typescript;

use rehearsal_engine::host::{DatabaseInfo, Server};
use rehearsal_engine::store::{KeyRange, Table};
use rehearsal_engine::value::Row;

/// All of a database, down to its indexes, sequences, read sets and timers, in a form that shares no tree with it.
#[derive(Debug, PartialEq)]
struct Contents {
    /// Each table and each instance of a view, as a scan and each of its indexes give it.
    rows: Vec<Vec<Row>>,
    described: Option<DatabaseInfo>,
    the_rest: String,
}

fn contents(server: &Server) -> Contents {
    let views = server.schema().into_iter().flat_map(|schema| &schema.views).map(|view| &*view.name);
    let others = views.chain(["st_view", "st_var"]).filter_map(|name| server.tables_named(name, None));
    let others: Vec<Table> = others.flat_map(|(_, tables)| tables).collect();
    let tables = server.store().into_iter().flat_map(|store| store.tables()).chain(&others);
    Contents {
        rows: tables.flat_map(readings).collect(),
        described: server.describe().database,
        the_rest: format!("{server:?}"),
    }
}

/// A table's rows through each of its indexes, and then through a scan.
fn readings(table: &Table) -> Vec<Vec<Row>> {
    let indexes = (0..table.schema().indexes.len()).map(|index| table.range(index, KeyRange::equal(&[])));
    indexes.chain([table.scan()]).map(Vec::from_iter).collect()
}
