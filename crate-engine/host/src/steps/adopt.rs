//! Taking a snapshot for the database. `init` does not run, and nothing is repaired on the way in.

use super::install::add_filter;
use super::publish::build;
use super::turn::Turn;
use crate::execute::{Fault, Result};
use crate::program::{Artifact, BuildOptions};
use crate::snapshot::{Layout, Snapshot, StoredTable};
use crate::state::{Catalog, Client, Database, Sender, Timers};
use crate::{Publish, Verdict};
use rehearsal_database::schema::Schema;
use rehearsal_database::store::{MAX_ROWS, Table};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Stands for a value that was not kept. `check` has a doubt wherever it could matter.
const WITHHELD: &str = "(not pulled)";

pub(super) fn adopt(turn: &mut Turn<'_>, snapshot: &Snapshot) -> Result<Verdict> {
    if snapshot.tables.values().fold(0, |sum: u64, table| sum.saturating_add(table.count)) > MAX_ROWS as u64 {
        return Err(Fault::unsupported(format!("a database can hold at most {MAX_ROWS} rows here")));
    }
    let mut server = turn.before.with_state(turn.executor.runtime.clone(), None);
    // A bundle that cannot be run here, such as one of 1.x, still has its schema.
    let runs =
        |it: &Artifact| it.source().is_none() || server.languages().build(it, &BuildOptions::default()).program.is_ok();
    let artifact =
        Some(snapshot.artifact()).filter(runs).unwrap_or_else(|| Artifact::Description(snapshot.description.clone()));
    let has_code = !matches!(artifact, Artifact::Description(_));
    server.define(Snapshot::MODULE, artifact);
    let module = build(&server, &mut turn.executor, &Publish { module: Snapshot::MODULE.into(), ..Publish::default() });
    let mut database = Database::new(module??);
    let schema = database.schema().clone();

    for (position, declared) in schema.tables.iter().enumerate() {
        if let Some((stored, table)) = snapshot.tables.get(&*declared.name).zip(database.store.table_mut(position)) {
            fill(table, stored)?;
        }
    }
    snapshot.tables.values().for_each(|table| database.store.number_tables_after(table.id));
    database.views.catalog = Catalog::of(snapshot, &schema);
    database.discrepancies = discrepancies(snapshot, &database).into();
    for filter in &schema.filters {
        add_filter(&mut database, &filter.sql, |error| Fault::unsupported(error))?;
    }
    database.environment = Rc::new(environment(snapshot, &schema));
    database.owner = Some(Sender::named(&snapshot.owner).identity);
    database.timers = Timers::of(&database.store, snapshot.taken_at);

    let runtime = &mut turn.executor.runtime;
    (runtime.clock, runtime.instances) = (snapshot.taken_at, Default::default());
    runtime.database = Sender::named(&snapshot.identity);
    // A module with no code could not see its clients off.
    for name in snapshot.clients.iter().filter(|_| has_code) {
        let client =
            Client { sender: Sender::named(name), connection_id: runtime.take_id(), subscriptions: Vec::new() };
        database.clients.insert(name.clone(), client);
    }
    turn.database = Some(database);
    Ok(Verdict::Created)
}

fn fill(table: &mut Table, stored: &StoredTable) -> Result {
    let loaded = Table::of_bsatn(table.schema().clone(), stored.rows.clone(), stored.count as usize);
    let misfit = || Fault::unsupported(format!("the rows of `{}` do not fit the deployed module", table.schema().name));
    *table = loaded.ok_or_else(misfit)?;
    table.id = stored.id;
    stored.next_numbers.iter().for_each(|(column, next)| table.number_after(*column, next.saturating_sub(1)));
    Ok(())
}

fn environment(snapshot: &Snapshot, schema: &Schema) -> BTreeMap<String, String> {
    let stand_in = |key: &str| {
        let declared = schema.environment.iter().find(|declared| *declared.name == *key);
        let allowed = declared.and_then(|declared| declared.allowed.as_ref()?.iter().next());
        allowed.map_or(WITHHELD.into(), |value| value.to_string())
    };
    let stored = snapshot.environment.iter();
    stored.map(|(key, value)| (key.clone(), value.clone().unwrap_or_else(|| stand_in(key)))).collect()
}

/// Each way in which the catalog differs from the module, but for the lost and renamed views that Rehearsal can play.
fn discrepancies(snapshot: &Snapshot, database: &Database) -> Vec<String> {
    let (schema, mut found) = (database.schema(), Vec::new());
    for declared in &schema.tables {
        let name = &declared.name;
        match snapshot.tables.get(&**name) {
            None => found.push(format!("the catalog lacks the table `{name}`")),
            Some(stored) => {
                let parts = stored.layout.differences(&Layout::of(declared));
                found.extend(parts.map(|part| format!("`{name}` has {part} in the catalog than in the module")));
            }
        }
    }
    let strays = snapshot.tables.keys().filter(|name| schema.table(name).is_none() && schema.view(name).is_none());
    found.extend(strays.map(|name| format!("the catalog has a table `{name}`, which the module does not declare")));
    if !database.views.catalog.differs_only_in_names() {
        found.push("`st_view` has a row that the server did not write".into());
    }
    found
}
