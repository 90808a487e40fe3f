//! What subscribers are sent.

use crate::state::Database;
use crate::{Cells, Sent};
use rehearsal_database::sql::{self, Effort, Input, Subscription};
use rehearsal_database::store::Table;
use rehearsal_database::value::Row;
use std::collections::BTreeMap;

/// By client, table and row: how many more times the row was inserted than deleted.
#[derive(Default)]
pub(crate) struct Outbox(BTreeMap<String, BTreeMap<String, BTreeMap<Cells, i64>>>);

impl Outbox {
    /// Sends each subscriber what a transaction changed in its queries.
    pub fn broadcast(&mut self, before: &Database, after: &Database, effort: &mut Effort) -> sql::Result<()> {
        for (name, client) in &after.clients {
            let identity = client.sender.identity;
            let old = |input: &Input| before.rows_behind(input, identity);
            let new = |input: &Input| after.rows_behind(input, identity);
            for subscription in client.subscriptions.iter().map(|subscribed| &subscribed.plan) {
                // Nothing is sent from a table that was dropped or rebuilt.
                if subscription.query.inputs().all(|input| after.has_table(input.relation.id)) {
                    for (row, sign) in subscription.changes(&old, &new, effort)? {
                        effort.give(&row)?;
                        self.send(after, name, subscription, &row, sign);
                    }
                }
            }
        }
        Ok(())
    }

    /// `sign` is 1 for an insert and -1 for a delete.
    pub fn send(&mut self, database: &Database, client: &str, subscription: &Subscription, row: &Row, sign: i64) {
        // An enum may have gained variants since the client subscribed.
        let schema =
            database.table_by_id(subscription.relation.id).map_or(&subscription.relation.schema, Table::schema);
        let table = self.0.entry(client.into()).or_default().entry(schema.name.to_string()).or_default();
        *table.entry(schema.cells(row)).or_default() += sign;
    }

    pub fn discard(&mut self, client: &str) {
        self.0.remove(client);
    }

    pub fn into_sent(self) -> BTreeMap<String, BTreeMap<String, Sent>> {
        let mut all: BTreeMap<String, BTreeMap<String, Sent>> = BTreeMap::new();
        for (client, tables) in self.0 {
            for (table, rows) in tables {
                for (row, count) in rows.into_iter().filter(|(_, count)| *count != 0) {
                    let sent = all.entry(client.clone()).or_default().entry(table.clone()).or_default();
                    let side = if count > 0 { &mut sent.insert } else { &mut sent.delete };
                    side.extend(std::iter::repeat_n(row, count.unsigned_abs() as usize));
                }
            }
        }
        all
    }
}
