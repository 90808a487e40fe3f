//! The views that have been read: their rows, and what would make them run again.

use super::catalog::{Catalog, FIRST_ID};
use super::read_set::ReadSet;
use rehearsal_database::schema::Schema;
use rehearsal_database::store::Table;
use rehearsal_database::value::{U256, Value};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(crate) struct Views {
    pub catalog: Catalog,
    pub instances: imbl::OrdMap<InstanceKey, Instance>,
}

/// A view has an instance for each sender and each list of arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InstanceKey {
    /// The view's number in the catalog.
    pub view: u32,
    /// Absent for an anonymous view.
    pub sender: Option<U256>,
    pub args: Vec<Value>,
}

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    /// The name of the client that the sender is.
    pub client: Option<String>,
    pub rows: Table,
    pub read_set: Rc<ReadSet>,
    /// When it was last read. A first read that traps leaves a read set and no time: that instance is not materialized.
    pub last_used: Option<i64>,
    /// What its last run spent.
    pub fuel: u64,
    /// Its rows are out of date: its last run failed, or a write reached it and the server stopped before running it.
    pub is_stale: bool,
}

impl Views {
    /// The views of a new database. Their tables are numbered after the module's own, in the order of their names.
    pub fn new(schema: &Schema) -> Self {
        let (mut catalog, mut views) = (Catalog::new(), schema.views.clone());
        views.sort_by(|a, b| a.name.cmp(&b.name));
        for (table_id, view) in (FIRST_ID + schema.tables.len() as u32..).zip(&views) {
            catalog.add(view, table_id);
        }
        Self { catalog, instances: imbl::OrdMap::new() }
    }

    pub fn is_materialized(&self, key: &InstanceKey) -> bool {
        self.instances.get(key).is_some_and(|instance| instance.last_used.is_some())
    }

    pub fn materialized_of(&self, view: u32) -> impl Iterator<Item = (&InstanceKey, &Instance)> {
        let first_of = |view| InstanceKey { view, sender: None, args: Vec::new() };
        self.instances.range(first_of(view)..first_of(view + 1)).filter(|(_, instance)| instance.last_used.is_some())
    }

    /// Notes that a materialized instance has been read, or has just lost a subscriber.
    pub fn touch(&mut self, key: &InstanceKey, now: i64) {
        if let Some(Instance { last_used: Some(last_used), .. }) = self.instances.get_mut(key) {
            *last_used = now;
        }
    }

    pub fn remove(&mut self, view: u32) {
        self.catalog.remove(view);
        self.forget(|key, _| key.view == view);
    }

    pub fn forget(&mut self, is_doomed: impl Fn(&InstanceKey, &Instance) -> bool) {
        for key in self.select(is_doomed) {
            self.instances.remove(&key);
        }
    }

    pub fn select(&self, is_wanted: impl Fn(&InstanceKey, &Instance) -> bool) -> Vec<InstanceKey> {
        self.instances.iter().filter(|(key, instance)| is_wanted(key, instance)).map(|(key, _)| key.clone()).collect()
    }
}
