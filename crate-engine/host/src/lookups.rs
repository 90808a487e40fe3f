//! Which rows a view asks for, whether or not they are there.

use super::Server;
use crate::program::{Callee, Caller, Context, Lookup, Meter};
use crate::state::Sender;
use rehearsal_database::store::KeyRange;
use rehearsal_database::value::Value;
use std::collections::BTreeSet;

impl Server {
    /// Runs a view without any effect, and gives each search of an index that it made before it ended, in whatever way.
    /// It is empty if there is no such view.
    pub fn lookups_of(&self, view: &str, client: &str, args: &[Value]) -> BTreeSet<Lookup> {
        let Some(database) = &self.database else { return BTreeSet::new() };
        let schema = database.schema();
        let Some(position) = schema.views.iter().position(|it| &*it.name == view) else { return BTreeSet::new() };
        let caller =
            Caller { sender: Sender::named(client).identity, timestamp: self.runtime.clock, ..Caller::default() };
        let (store, environment) = (database.store.clone(), database.environment.clone());
        let mut context = Context::for_view(schema.clone(), store, environment, caller).tracing();
        let meter = Meter { budget: self.budget(), work_left: self.work_cap(), progress: None };
        database.module.program.clone().instantiate().call(Callee::View(position), args, &mut context, &meter);

        let reads = context.finish().reads;
        let mut lookups = reads.ranges.unwrap_or_default();
        for (table, read) in reads.tables.iter().enumerate() {
            for (index, keys) in read.keys.iter().enumerate() {
                lookups.extend(keys.iter().map(|key| Lookup::new(table, index, KeyRange::equal(key))));
            }
        }
        lookups
    }
}
