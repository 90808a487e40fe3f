//! Who is asking: identities, connections and subscriptions.

use super::OWNER;
use super::database::Database;
use super::turn::{CallFailure, Fault, Result, Turn, tolerate};
use super::views::InstanceKey;
use crate::program::identity_from_claims;
use crate::schema::Lifecycle;
use crate::sql::{self, Subscription};
use crate::value::U256;
use std::rc::Rc;

const ISSUER: &str = "playground";

#[derive(Clone)]
pub(super) struct Sender {
    pub name: String,
    pub identity: U256,
}

#[derive(Clone)]
pub(super) struct Client {
    pub sender: Sender,
    pub connection_id: u128,
    /// Each with the text that it was made from.
    pub subscriptions: Vec<(String, Rc<Subscription>)>,
}

impl Sender {
    /// A name of 64 hex digits is that identity itself.
    pub fn named(name: &str) -> Self {
        let digits = hex::FromHex::from_hex(name.strip_prefix("0x").unwrap_or(name));
        let identity = digits.map_or_else(|_| identity_from_claims(ISSUER, name), U256::from_be_bytes);
        Self { name: name.into(), identity }
    }

    pub fn owner() -> Self {
        Self::named(OWNER)
    }

    pub fn database() -> Self {
        Self::named("database")
    }

    pub fn is_owner(&self) -> bool {
        self.identity == Self::owner().identity
    }

    /// The claims of the token with which it connects.
    pub fn token(&self) -> Rc<str> {
        serde_json::json!({ "iss": ISSUER, "sub": self.name, "aud": [] }).to_string().into()
    }
}

impl Database {
    /// The instance behind each view in each of a client's subscriptions.
    pub fn instances_held_by<'a>(&'a self, client: &'a Client) -> impl Iterator<Item = InstanceKey> {
        let inputs = client.subscriptions.iter().flat_map(|(_, subscription)| subscription.query.inputs());
        inputs.filter_map(|input| self.instance_behind(input, client.sender.identity))
    }

    /// Restarts the time to expiry of the views that a client holds, as it is about to let some go.
    fn release_views(&mut self, client: &Client, now: i64) {
        for key in self.instances_held_by(client).collect::<Vec<_>>() {
            self.views.touch(&key, now);
        }
    }
}

impl Turn {
    pub fn connect(&mut self, name: &str) -> Result {
        let database = self.begin()?;
        if database.clients.contains_key(name) {
            return Ok(());
        }
        self.server.last_id += 1;
        let client =
            Client { sender: Sender::named(name), connection_id: self.server.last_id, subscriptions: Vec::new() };
        let connected = self.transact(database, |turn, database| {
            database.clients.insert(name.into(), client.clone());
            turn.run_lifecycle(database, Lifecycle::OnConnect, &client.sender, Some(&client))
        });
        connected.map_err(|fault| {
            fault.reworded(|failure, _| match failure {
                CallFailure::Failed(why) => {
                    Fault::rejected(format!("Connection rejected by `client_connected` reducer: {why}"))
                }
                CallFailure::BudgetExceeded => {
                    Fault::rejected("Insufficient energy balance to run `client_connected` reducer")
                }
            })
        })
    }

    /// The client goes, even if its reducer fails.
    pub fn disconnect(&mut self, name: &str) -> Result {
        let (client, now) = (self.client(name)?, self.server.clock);
        let database = self.database()?;
        database.release_views(&client, now);
        database.clients.remove(name);
        let database = database.clone();
        self.outcome.disconnected.push(name.into());
        self.outbox.discard(name);
        tolerate(self.transact(database, |turn, database| {
            turn.run_lifecycle(database, Lifecycle::OnDisconnect, &client.sender, Some(&client))
        }))
    }

    /// In the order in which they connected.
    pub fn disconnect_all(&mut self) -> Result {
        let mut clients: Vec<Client> = self.database()?.clients.values().cloned().collect();
        clients.sort_by_key(|client| client.connection_id);
        clients.iter().try_for_each(|client| self.disconnect(&client.sender.name))
    }

    pub fn subscribe(&mut self, query: &str, name: &str) -> Result {
        self.connect(name)?;
        let (mut database, mut client) = (self.begin()?, self.client(name)?);
        let subscription = database.binder(&client.sender).subscription(query).map_err(|error| match error {
            sql::Error::Refused(message) => Fault::rejected(format!("{message}, executing: `{query}`")),
            unsupported => unsupported.into(),
        })?;
        let rows = self.read(&mut database, &subscription.query, &client.sender)?;
        rows.iter().for_each(|row| self.outbox.send(&database, name, &subscription, row, 1));
        client.subscriptions.push((query.into(), subscription.into()));
        database.clients.insert(name.into(), client);
        self.server.database = Some(database);
        Ok(())
    }

    pub fn unsubscribe(&mut self, query: &str, name: &str) -> Result {
        let (mut client, mut database) = (self.client(name)?, self.begin()?);
        let position = client.subscriptions.iter().rposition(|(text, _)| text == query);
        let position = position.ok_or_else(|| Fault::rejected("not subscribed to that query"))?;
        database.release_views(&client, self.server.clock);
        let (_, subscription) = client.subscriptions.remove(position);
        let tables = |input: &sql::Input| database.rows_behind(input, client.sender.identity);
        for row in subscription.query.run(&tables, &mut self.effort)? {
            self.outbox.send(&database, name, &subscription, &row, -1);
        }
        database.clients.insert(name.into(), client);
        self.server.database = Some(database);
        Ok(())
    }

    fn client(&self, name: &str) -> Result<Client> {
        let found = self.server.database.as_ref().and_then(|database| database.clients.get(name));
        found.cloned().ok_or_else(|| Fault::rejected("not connected"))
    }
}
