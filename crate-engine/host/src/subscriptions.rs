//! The queries that clients follow, and the plans that the server keeps for them.

use super::clients::{Client, Sender};
use super::database::Database;
use super::materialize::DURING_VIEW_CALL;
use super::turn::{Fault, Result, Turn};
use super::views::InstanceKey;
use rehearsal_database::sql::{self, Health, Input, Subscription};
use rehearsal_database::value::Name;
use std::rc::Rc;

#[derive(Clone)]
pub(crate) struct Subscribed {
    pub text: String,
    pub plan: Rc<Subscription>,
    /// Anyone who subscribes with the same text is given this plan, whatever has been published since it was made.
    is_shared: bool,
}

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

    /// Tells each subscription that the table with this number has lost an index.
    pub fn note_lost_index(&mut self, table: u32, index: &Name) {
        for mut client in self.clients.values().cloned().collect::<Vec<_>>() {
            client.subscriptions.iter_mut().for_each(|it| Rc::make_mut(&mut it.plan).lose_index(table, index));
            self.clients.insert(client.sender.name.clone(), client);
        }
    }

    /// A live subscription whose plan the server would use again, or else a new one.
    fn plan_for(&self, text: &str, sender: &Sender) -> Result<Subscribed> {
        let live = |client: &Client, is_shared: bool| {
            client.subscriptions.iter().find(|it| it.is_shared == is_shared && it.text.trim() == text.trim()).cloned()
        };
        let shared = self.clients.values().find_map(|client| live(client, true));
        if let Some(live) = shared.or_else(|| live(self.clients.get(&sender.name)?, false)) {
            return Ok(Subscribed { text: text.into(), ..live });
        }
        let plan = self.binder(sender).subscription(text).map_err(|error| match error {
            sql::Error::Refused(message) => Fault::rejected(format!("{message}, executing: `{text}`")),
            unsupported => unsupported.into(),
        })?;
        Ok(Subscribed { text: text.into(), is_shared: !sender.is_owner() && !plan.mentions_sender, plan: plan.into() })
    }

    /// The number and name of a view that the plan reads, and that `st_view` no longer lists.
    fn lost_view_in(&self, plan: &Subscription) -> Option<(u32, String)> {
        plan.query.inputs().find_map(|Input { relation, .. }| {
            let id = relation.view.as_ref()?.id;
            self.views.catalog.name_of(id).is_none().then(|| (id, relation.schema.name.to_string()))
        })
    }
}

impl Turn {
    pub fn subscribe(&mut self, text: &str, name: &str) -> Result {
        self.connect(name)?;
        let (mut database, mut client) = (self.begin()?, self.client(name)?);
        let subscribed = database.plan_for(text, &client.sender)?;
        self.require_usable(&database, &subscribed.plan, DURING_VIEW_CALL, "Internal error evaluating queries")?;
        let rows = self.read(&mut database, &subscribed.plan.query, &client.sender)?;
        rows.iter().for_each(|row| self.outbox.send(&database, name, &subscribed.plan, row, 1));
        client.subscriptions.push(subscribed);
        database.clients.insert(name.into(), client);
        self.server.database = Some(database);
        Ok(())
    }

    /// The subscription ends, even if the client then gets an error in place of its rows.
    pub fn unsubscribe(&mut self, text: &str, name: &str) -> Result {
        let (mut client, now) = (self.client(name)?, self.server.clock);
        let position = client.subscriptions.iter().rposition(|subscribed| subscribed.text == text);
        let position = position.ok_or_else(|| Fault::rejected("not subscribed to that query"))?;
        let database = self.database()?;
        database.release_views(&client, now);
        let (Subscribed { plan, .. }, reader) = (client.subscriptions.remove(position), client.sender.clone());
        database.clients.insert(name.into(), client);
        let database = database.clone();
        self.require_usable(&database, &plan, "DatastoreError", "the plan's index does not exist")?;
        for row in self.rows_to_give(&database, &plan.query, &reader)? {
            self.outbox.send(&database, name, &plan, &row, -1);
        }
        Ok(())
    }

    /// A plan can outlive a view or an index that it names. Each kind of step has its own words for that.
    fn require_usable(&mut self, database: &Database, plan: &Subscription, no_view: &str, no_index: &str) -> Result {
        database.unrestored.forbid(|name| plan.query.inputs().any(|input| &*input.relation.schema.name == name))?;
        if let Some((id, view)) = database.lost_view_in(plan) {
            return Err(self.refuse_lost_view(no_view, id, view));
        }
        match plan.health() {
            Health::Sound => Ok(()),
            Health::Unknown => Err(Subscription::in_doubt().into()),
            Health::Deaf => Err(Fault::rejected(no_index)),
        }
    }
}
