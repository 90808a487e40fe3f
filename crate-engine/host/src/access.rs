//! What a client could ask of a table, found by planning the request and not by running it.

use super::Server;
use crate::state::Sender;
use rehearsal_database::sql;

/// The server's answer to `SELECT * FROM table`. Each refusal holds the server's message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    Full,
    /// The query runs, and a subscription to it is refused.
    QueryOnly(String),
    Denied(String),
}

impl Server {
    /// The server's message, if it would refuse to compile a client's subscription.
    pub fn subscription_error(&self, client: &str, query: &str) -> Option<String> {
        let refusal = self.database.as_ref()?.binder(&Sender::named(client)).subscription(query).err()?;
        if let sql::Error::Refused(message) = refusal { Some(message) } else { None }
    }

    /// `None` if there is no database, or Rehearsal cannot tell.
    pub fn access(&self, client: &str, table: &str) -> Option<Access> {
        let binder = self.database.as_ref()?.binder(&Sender::named(client));
        let query = format!("SELECT * FROM \"{table}\"");
        match (binder.statement(&query), binder.subscription(&query)) {
            (Err(sql::Error::Refused(message)), _) => Some(Access::Denied(message)),
            (Ok(_), Err(sql::Error::Refused(message))) => Some(Access::QueryOnly(message)),
            (Ok(_), Ok(_)) => Some(Access::Full),
            _ => None,
        }
    }
}
