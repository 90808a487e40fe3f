//! A client starts or stops following a query.

use super::connect::{connect, connected};
use super::statement::{read, rows_to_give};
use super::turn::Turn;
use crate::execute::{DURING_VIEW_CALL, Fault, Result, unlisted_view};
use crate::state::{Database, Subscribed};
use rehearsal_database::sql::{Health, Subscription};

pub(super) fn subscribe(turn: &mut Turn<'_>, text: &str, name: &str) -> Result {
    connect(turn, name)?;
    let (mut database, mut client) = (turn.begin()?, connected(turn, name)?);
    let subscribed = database.plan_for(text, &client.sender)?;
    require_usable(&database, &subscribed.plan, DURING_VIEW_CALL, "Internal error evaluating queries")?;
    let rows = read(&mut turn.executor, &mut database, &subscribed.plan.query, &client.sender)?;
    rows.iter().for_each(|row| turn.outbox.send(&database, name, &subscribed.plan, row, 1));
    client.subscriptions.push(subscribed);
    database.clients.insert(name.into(), client);
    turn.database = Some(database);
    Ok(())
}

/// The subscription ends, even if the client then gets an error in place of its rows.
pub(super) fn unsubscribe(turn: &mut Turn<'_>, text: &str, name: &str) -> Result {
    let (mut client, now) = (connected(turn, name)?, turn.executor.runtime.clock);
    let position = client.subscriptions.iter().rposition(|subscribed| subscribed.text == text);
    let position = position.ok_or_else(|| Fault::rejected("not subscribed to that query"))?;
    let committed = turn.committed()?;
    committed.release_views(&client, now);
    let (Subscribed { plan, .. }, reader) = (client.subscriptions.remove(position), client.sender.clone());
    committed.clients.insert(name.into(), client);
    let database = turn.begin()?;
    require_usable(&database, &plan, "DatastoreError", "the plan's index does not exist")?;
    for row in rows_to_give(&mut turn.executor, &database, &plan.query, &reader)? {
        turn.outbox.send(&database, name, &plan, &row, -1);
    }
    Ok(())
}

/// A plan can outlive a view or an index that it names. `no_view` and `no_index` are the step's own words for that.
fn require_usable(database: &Database, plan: &Subscription, no_view: &str, no_index: &str) -> Result {
    database.unrestored.forbid(|name| plan.query.inputs().any(|input| &*input.relation.schema.name == name))?;
    if let Some((id, view)) = database.lost_view_in(plan) {
        return Err(unlisted_view(no_view, id, view));
    }
    match plan.health() {
        Health::Sound => Ok(()),
        Health::Unknown => Err(Subscription::in_doubt().into()),
        Health::Deaf => Err(Fault::rejected(no_index)),
    }
}
