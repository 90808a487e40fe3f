//! What no recording can show: the steps that only Rehearsal has, injected faults, and random sequences of steps.

pub(super) mod faults;
mod simulation;
mod steps;

use super::Server;
use crate::store::{KeyRange, Table};
use crate::value::Row;
use std::rc::Rc;

/// All of a database, down to its indexes, sequences, read sets and timers, in a form that shares no tree with it.
#[derive(Debug, Default, PartialEq)]
struct Contents {
    /// Each table as a scan and each of its indexes give it.
    rows: Vec<Vec<Row>>,
    the_rest: String,
}

fn contents(server: &Server) -> Contents {
    let Some(database) = &server.database else { return Contents::default() };
    let views = &database.views;
    let instances = views.instances.iter().map(|(key, it)| (key, &it.client, &it.read_set, it.last_used));
    let clients = server.describe().database.map(|described| described.clients);
    let settings = (Rc::as_ptr(&database.module), &database.environment, &database.filters, &database.timers);
    let the_rest = format!("{:?}", (settings, &views.catalog, instances.collect::<Vec<_>>(), clients));
    let mut contents = Contents { rows: Vec::new(), the_rest };
    for table in database.store.tables().chain(views.instances.values().map(|it| &it.rows)).chain([&database.variables])
    {
        let indexes = (0..table.schema().indexes.len()).map(|index| table.range(index, KeyRange::equal(&[])));
        contents.rows.extend(indexes.chain([table.scan()]).map(Vec::from_iter));
        let mut without_rows = Table::clone(table);
        without_rows.clear();
        contents.the_rest += &format!("{without_rows:?}");
    }
    contents
}
