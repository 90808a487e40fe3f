//! Who is asking: identities and connections.

use super::OWNER;
use super::subscriptions::Subscribed;
use super::turn::{CallFailure, Fault, Result, Turn, tolerate};
use rehearsal_database::schema::Lifecycle;
use rehearsal_database::value::U256;
use rehearsal_database::value::identity_from_claims;
use std::rc::Rc;

const ISSUER: &str = "playground";

#[derive(Clone)]
pub(crate) struct Sender {
    pub name: String,
    pub identity: U256,
}

#[derive(Clone)]
pub(crate) struct Client {
    pub sender: Sender,
    pub connection_id: u128,
    pub subscriptions: Vec<Subscribed>,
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

    pub fn client(&self, name: &str) -> Result<Client> {
        let found = self.server.database.as_ref().and_then(|database| database.clients.get(name));
        found.cloned().ok_or_else(|| Fault::rejected("not connected"))
    }
}
