//! The queries that clients follow, and the plans that the server keeps for them.

use super::clients::{Client, Sender, Subscribed};
use super::database::Database;
use super::views::InstanceKey;
use rehearsal_database::sql::{self, Input, Subscription};
use rehearsal_database::value::Name;
use std::collections::BTreeSet;
use std::rc::Rc;

/// How long a view stays materialized with no reader, in microseconds.
const VIEW_LIFETIME: i64 = 10 * 60 * 1_000_000;

impl Database {
    /// The instance behind each view in each of a client's subscriptions.
    pub fn instances_held_by<'a>(&'a self, client: &'a Client) -> impl Iterator<Item = InstanceKey> {
        let inputs = client.subscriptions.iter().flat_map(|subscribed| subscribed.plan.query.inputs());
        inputs.filter_map(|input| self.instance_behind(input, client.sender.identity))
    }

    /// Restarts the time to expiry of the views that a client holds, as it is about to let some go.
    pub fn release_views(&mut self, client: &Client, now: i64) {
        for key in self.instances_held_by(client).collect::<Vec<_>>() {
            self.views.touch(&key, now);
        }
    }

    /// Forgets the instances that nobody subscribes to, and that nobody has read for their lifetime.
    pub fn expire_views(&mut self, now: i64) {
        let is_old = |last_used: Option<i64>| last_used.is_some_and(|time| now - time >= VIEW_LIFETIME);
        if self.views.instances.values().any(|instance| is_old(instance.last_used)) {
            let held: BTreeSet<_> = self.clients.values().flat_map(|client| self.instances_held_by(client)).collect();
            self.views.forget(|key, instance| is_old(instance.last_used) && !held.contains(key));
        }
    }

    /// Tells each subscription that the table with this number has lost an index.
    pub fn note_lost_index(&mut self, table: u32, index: &Name) {
        for mut client in self.clients.values().cloned().collect::<Vec<_>>() {
            client.subscriptions.iter_mut().for_each(|it| Rc::make_mut(&mut it.plan).lose_index(table, index));
            self.clients.insert(client.sender.name.clone(), client);
        }
    }

    /// A live subscription whose plan the server would use again, or else a new one.
    pub fn plan_for(&self, text: &str, sender: &Sender) -> sql::Result<Subscribed> {
        let live = |client: &Client, is_shared: bool| {
            client.subscriptions.iter().find(|it| it.is_shared == is_shared && it.text.trim() == text.trim()).cloned()
        };
        let shared = self.clients.values().find_map(|client| live(client, true));
        if let Some(live) = shared.or_else(|| live(self.clients.get(&sender.name)?, false)) {
            return Ok(Subscribed { text: text.into(), ..live });
        }
        let plan = self.binder(sender).subscription(text).map_err(|error| match error {
            sql::Error::Refused(message) => sql::Error::Refused(format!("{message}, executing: `{text}`")),
            unsupported => unsupported,
        })?;
        Ok(Subscribed {
            text: text.into(),
            is_shared: !self.is_owned_by(sender) && !plan.mentions_sender,
            plan: plan.into(),
        })
    }

    /// The number and name of a view that the plan reads, and that `st_view` no longer lists.
    pub fn lost_view_in(&self, plan: &Subscription) -> Option<(u32, String)> {
        plan.query.inputs().find_map(|Input { relation, .. }| {
            let id = relation.view.as_ref()?.id;
            self.views.catalog.name_of(id).is_none().then(|| (id, relation.schema.name.to_string()))
        })
    }
}
