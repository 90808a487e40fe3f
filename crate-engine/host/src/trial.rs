//! Looking at a view's instances, and running one without any effect.

use super::clients::Sender;
use super::turn::Turn;
use super::views::InstanceKey;
use super::{Call, Server};
use rehearsal_database::store::Table;
use rehearsal_database::value::Value;

/// An instance of a view that has been read.
#[derive(Clone, Debug)]
pub struct Materialized {
    /// The client's name. An anonymous view has none.
    pub sender: Option<String>,
    pub args: Vec<Value>,
    pub rows: Table,
    /// What its last run spent.
    pub fuel: u64,
}

impl Server {
    pub fn instances_of(&self, view: &str) -> Vec<Materialized> {
        let Some(views) = self.database.as_ref().map(|database| &database.views) else { return Vec::new() };
        let instances = views.catalog.id_of(view).into_iter().flat_map(|id| views.materialized_of(id));
        instances
            .map(|(key, it)| Materialized {
                sender: it.client.clone(),
                args: key.args.clone(),
                rows: it.rows.clone(),
                fuel: it.fuel,
            })
            .collect()
    }

    /// Runs a view afresh for a client, and gives the call and the rows that it stored.
    /// `None` if the database has no such view, or the arguments are too few or too many.
    pub fn try_view(&self, view: &str, client: &str, args: &[Value]) -> Option<(Call, Table)> {
        let (mut turn, mut database) = (Turn::new(self), self.database.clone()?);
        let backing = database.views.catalog.backing(database.views.catalog.id_of(view)?)?.clone();
        if backing.view.parameters.len() != args.len() {
            return None;
        }
        let sender = (!backing.view.is_anonymous).then(|| Sender::named(client).identity);
        let key = InstanceKey { view: backing.view_id, sender, args: args.to_vec() };
        database.views.instances.remove(&key);
        // The call itself says how it ended.
        let _ = turn.run_view(&mut database, view, &key, Some(&client.to_owned()));
        let rows = database.views.instances.remove(&key).map_or_else(|| Table::new(backing.schema), |it| it.rows);
        Some((turn.report.calls.pop()?, rows))
    }
}
