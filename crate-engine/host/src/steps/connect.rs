//! Clients come and go.

use super::turn::Turn;
use crate::execute::{CallFailure, Fault, Result, run_lifecycle, tolerate};
use crate::state::{Client, Sender};
use rehearsal_database::schema::Lifecycle;

/// Does nothing if the client is connected already.
pub(super) fn connect(turn: &mut Turn<'_>, name: &str) -> Result {
    let database = turn.begin()?;
    if database.clients.contains_key(name) {
        return Ok(());
    }
    let connection_id = turn.executor.runtime.take_id();
    let client = Client { sender: Sender::named(name), connection_id, subscriptions: Vec::new() };
    let connected = turn.transact(database, |executor, database| {
        database.clients.insert(name.into(), client.clone());
        run_lifecycle(executor, database, Lifecycle::OnConnect, &client.sender, Some(&client))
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
pub(super) fn disconnect(turn: &mut Turn<'_>, name: &str) -> Result {
    let (client, now) = (connected(turn, name)?, turn.executor.runtime.clock);
    let committed = turn.committed()?;
    committed.release_views(&client, now);
    committed.clients.remove(name);
    turn.executor.outcome.disconnected.push(name.into());
    turn.outbox.discard(name);
    let database = turn.begin()?;
    tolerate(turn.transact(database, |executor, database| {
        run_lifecycle(executor, database, Lifecycle::OnDisconnect, &client.sender, Some(&client))
    }))
}

/// In the order in which they connected.
pub(super) fn disconnect_all(turn: &mut Turn<'_>) -> Result {
    let mut clients: Vec<Client> = turn.committed()?.clients.values().cloned().collect();
    clients.sort_by_key(|client| client.connection_id);
    clients.iter().try_for_each(|client| disconnect(turn, &client.sender.name))
}

pub(super) fn connected(turn: &Turn<'_>, name: &str) -> Result<Client> {
    let found = turn.database.as_ref().and_then(|database| database.clients.get(name));
    found.cloned().ok_or_else(|| Fault::rejected("not connected"))
}
