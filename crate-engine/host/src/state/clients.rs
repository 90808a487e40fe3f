//! Who is asking: identities and connections.

use crate::OWNER;
use rehearsal_database::sql::Subscription;
use rehearsal_database::value::{U256, identity_from_claims};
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

#[derive(Clone)]
pub(crate) struct Subscribed {
    pub text: String,
    pub plan: Rc<Subscription>,
    /// Anyone who subscribes with the same text is given this plan, whatever has been published since it was made.
    pub is_shared: bool,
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

    /// The claims of the token with which it connects.
    pub fn token(&self) -> Rc<str> {
        serde_json::json!({ "iss": ISSUER, "sub": self.name, "aud": [] }).to_string().into()
    }
}
