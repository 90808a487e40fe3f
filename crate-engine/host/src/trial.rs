//! Looking at a view's instances, and running it for readers whom no step names.

use crate::execute::{Executor, Fault, Occasion, Runtime, run_view};
use crate::program::{Stop, Unsupported};
use crate::state::{Database, Instance, InstanceKey, Sender};
use crate::{Call, Ending, Progress, Server};
use rehearsal_database::sql::Statement;
use rehearsal_database::store::Table;
use rehearsal_database::value::{Name, U256, Value};
use std::ops::ControlFlow;

const READERS_BETWEEN_PROGRESS: usize = 1_000;

/// One client's way of reading a view. An anonymous view ignores the client.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reader {
    pub client: String,
    pub args: Vec<Value>,
}

/// An instance of a view that has been read.
#[derive(Clone, Debug)]
pub struct Materialized {
    /// The client's name. An anonymous view has none.
    pub sender: Option<String>,
    pub args: Vec<Value>,
    pub rows: Table,
    /// What its last run spent.
    pub fuel: u64,
    /// The tables whose writes run it again.
    pub follows: Vec<Name>,
}

/// One run of a view for a [`Reader`].
pub struct Reading {
    pub call: Call,
    /// The rows that the run gave.
    pub rows: Table,
    /// The instance that the database had for this reader before.
    pub stored: Option<Materialized>,
}

/// The identity of the client with this name.
pub fn identity_of(client: &str) -> U256 {
    Sender::named(client).identity
}

impl Server {
    /// The work that a run for one reader may do without taking from the work cap.
    ///
    /// A look-up by the sender costs a few thousand fuel. Without this, a database would reach the cap merely by
    /// having many users.
    pub const WORK_FOR_EACH_READER: u64 = 100_000;

    pub fn instances_of(&self, view: &str) -> Vec<Materialized> {
        let Some(database) = &self.database else { return Vec::new() };
        let instances =
            database.views.catalog.id_of(view).into_iter().flat_map(|id| database.views.materialized_of(id));
        instances.map(|(key, instance)| materialized(database, key, instance)).collect()
    }

    /// The names of the clients that are connected.
    pub fn clients(&self) -> impl Iterator<Item = &String> {
        self.database.iter().flat_map(|database| database.clients.keys())
    }

    /// The view and the arguments that a text such as `top(10)` names after `FROM`.
    ///
    /// # Errors
    ///
    /// The server's message, if the text is no view, or its arguments do not fit.
    pub fn view_named_in(&self, text: &str) -> Result<(Name, Vec<Value>), String> {
        let database = self.database.as_ref().ok_or("no database")?;
        let bound = database.binder(&Sender::owner()).statement(&format!("SELECT * FROM {text}"));
        let Statement::Query(query) = bound.map_err(|error| error.to_string())? else {
            return Err("not a view".into());
        };
        let view = query.inputs().find(|input| input.relation.view.is_some());
        view.map(|input| (input.relation.schema.name.clone(), input.args.clone())).ok_or_else(|| "not a view".into())
    }

    /// Runs a view afresh for each reader in turn, until `visit` breaks. Where it returns, it stays materialized.
    ///
    /// The runs share the work cap.
    ///
    /// # Errors
    ///
    /// If the database has no such view, or a reader's arguments do not fit.
    pub fn read_for_each(
        &mut self,
        view: &str,
        readers: impl IntoIterator<Item = Reader>,
        mut visit: impl FnMut(Reading) -> ControlFlow<()>,
    ) -> Result<(), Unsupported> {
        let lacking = |reason: String| Unsupported { reason, at: None };
        let mut runtime = self.runtime.clone();
        let mut database = self.database.clone().ok_or_else(|| lacking("there is no database".into()))?;
        let backing = database.views.catalog.id_of(view).and_then(|id| database.views.catalog.backing(id)).cloned();
        let backing = backing.ok_or_else(|| lacking(format!("the database has lost the view `{view}`")))?;
        let mut fuel = 0u64;
        for (done, Reader { client, args }) in (1..).zip(readers) {
            if args.len() != backing.view.parameters.len() {
                return Err(lacking(format!("`{view}` takes {} arguments", backing.view.parameters.len())));
            }
            let sender = (!backing.view.is_anonymous).then(|| identity_of(&client));
            let key = InstanceKey { view: backing.view_id, sender, args };
            let earlier = database.views.instances.remove(&key);
            let stored =
                earlier.as_ref().filter(|it| it.last_used.is_some()).map(|it| materialized(&database, &key, it));

            let call = run_alone(&mut runtime, &mut database, view, &key, &client)?;
            let rows = match database.views.instances.get_mut(&key) {
                Some(instance) => {
                    instance.last_used = Some(runtime.clock);
                    instance.rows.clone()
                }
                None => Table::new(backing.schema.clone()),
            };
            if call.ending != Ending::Returned {
                database.views.instances.remove(&key);
                database.views.instances.extend(earlier.map(|earlier| (key, earlier)));
            }

            fuel = fuel.saturating_add(call.fuel);
            if let Some(listener) = runtime.listener.as_ref().filter(|_| done % READERS_BETWEEN_PROGRESS == 0) {
                listener(&Progress { function: view.into(), fuel });
            }
            if visit(Reading { call, rows, stored }).is_break() {
                break;
            }
        }
        self.database = Some(database);
        Ok(())
    }

    /// Runs a view afresh for a client, without any effect, and gives the call and its rows.
    /// `None` if the database has no such view, or the arguments are too few or too many.
    pub fn try_view(&self, view: &str, client: &str, args: &[Value]) -> Option<(Call, Table)> {
        let (reader, mut found) = (Reader { client: client.into(), args: args.to_vec() }, None);
        let keep = |Reading { call, rows, .. }| {
            found = Some((call, rows));
            ControlFlow::Break(())
        };
        self.clone().read_for_each(view, [reader], keep).ok().and(found)
    }
}

/// Runs one instance as a step of its own, and takes its work from the runtime's cap.
fn run_alone(
    runtime: &mut Runtime,
    database: &mut Database,
    view: &str,
    key: &InstanceKey,
    client: &str,
) -> Result<Call, Unsupported> {
    let mut executor = Executor::new(runtime.clone());
    let result = run_view(&mut executor, database, view, key, Occasion::Read(client));
    let lack = if let Err(Fault::Unsupported(lack)) = result { Some(lack) } else { None };
    let Some(mut call) = executor.report.calls.pop() else {
        return Err(lack.unwrap_or_else(|| Unsupported { reason: format!("there is no view `{view}`"), at: None }));
    };
    // The function may have returned a query that Rehearsal cannot run.
    if let (Ending::Returned, Some(lack)) = (&call.ending, lack) {
        call.ending = Ending::Stopped(Stop::Unsupported(lack));
    }
    *runtime = executor.runtime;
    runtime.work_cap = runtime.work_cap.saturating_sub(call.work.saturating_sub(Server::WORK_FOR_EACH_READER));
    Ok(call)
}

fn materialized(database: &Database, key: &InstanceKey, instance: &Instance) -> Materialized {
    let followed = database.store.tables().filter(|table| instance.read_set.follows(table.id));
    Materialized {
        sender: instance.client.clone(),
        args: key.args.clone(),
        rows: instance.rows.clone(),
        fuel: instance.fuel,
        follows: followed.map(|table| table.schema().name.clone()).collect(),
    }
}
