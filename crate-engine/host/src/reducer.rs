//! Calling a reducer, and then the views that its writes reach.

use super::clients::{Client, Sender};
use super::database::Database;
use super::invoke::Invocation;
use super::read_set::Writes;
use super::turn::{Fault, Result, Turn};
use super::{Cause, Ending, Verdict};
use crate::program::{Callee, Caller, Commit, Context, Returned};
use rehearsal_database::schema::{Function, Lifecycle, Schema};
use rehearsal_database::value::{U256, Value, arguments_from_json};

/// A reducer with its position in the module.
pub(crate) type Reducer<'a> = (usize, &'a Function);

impl Turn {
    pub fn call(&mut self, name: &str, args: &str, client: &str) -> Result<Verdict> {
        let (database, sender) = (self.begin()?, Sender::named(client));
        let schema = database.schema().clone();
        let (position, reducer) = schema.reducer(name).ok_or_else(|| Fault::rejected("no such reducer"))?;
        if let Some(event) = reducer.lifecycle {
            return Err(Fault::rejected(format!("can't directly call special {event:?} lifecycle reducer")));
        }
        if reducer.is_private && !sender.is_owner() {
            return Err(Fault::rejected("no such reducer"));
        }
        let args = self.arguments(&schema, "reducer", reducer, args)?;
        let connection = database.clients.get(client).cloned();
        self.transact(database, |turn, database| {
            turn.run_reducer(database, (position, reducer), &args, &sender, connection.as_ref())
        })?;
        Ok(Verdict::Committed)
    }

    /// Reads the JSON arguments of a reducer or a procedure, as `kind` calls it.
    pub fn arguments(&mut self, schema: &Schema, kind: &str, function: &Function, json: &str) -> Result<Vec<Value>> {
        if let Some(path) = function.parameters.iter().find_map(|parameter| parameter.ty.opaque()) {
            return Err(Fault::unsupported(format!("the definition of `{path}` is not in the module")));
        }
        let aliases = Vec::from_iter(function.parameters.iter().map(|it| schema.case_policy.canonical(&it.name)));
        arguments_from_json(&function.parameters, &aliases, json).map_err(|error| {
            let message = format!("invalid arguments for {kind} {}: {error}", function.name);
            self.blame(Cause::Arguments, Fault::rejected(message))
        })
    }

    /// Does nothing if the module has no reducer for the event.
    pub fn run_lifecycle(
        &mut self,
        database: &mut Database,
        event: Lifecycle,
        sender: &Sender,
        connection: Option<&Client>,
    ) -> Result {
        match database.schema().clone().lifecycle_reducer(event) {
            Some(reducer) => self.run_reducer(database, reducer, &[], sender, connection),
            None => Ok(()),
        }
    }

    pub fn run_reducer(
        &mut self,
        database: &mut Database,
        (position, reducer): Reducer<'_>,
        args: &[Value],
        sender: &Sender,
        connection: Option<&Client>,
    ) -> Result {
        let invocation = Invocation::of(Callee::Reducer(position), reducer, args, sender);
        let (schema, caller) = (database.schema().clone(), self.caller(sender.identity, connection));
        let context = Context::for_reducer(schema, database.store.clone(), database.environment.clone(), caller);
        let (returned, mut effects) = self.invoke(database, invocation, context)?;
        let fault = match returned {
            Ok(Returned::Value(_)) => return self.take_writes(database, effects.take_writes()),
            Ok(Returned::Error(message)) => self.fail_call(Ending::Error(message.clone()), message),
            Ok(Returned::Rows(_) | Returned::Query(_)) => Fault::wrong_return(&reducer.name),
            Err(fault) => fault,
        };
        // The transaction is about to be dropped, but the evidence shows the rows as they were at the failure.
        database.store = effects.store;
        Err(fault)
    }

    /// Makes a function's writes the transaction's, and runs the views that they reach.
    pub fn take_writes(&mut self, database: &mut Database, Commit { store, touched, scheduled }: Commit) -> Result {
        let before = std::mem::replace(&mut database.store, store);
        for (table, row) in scheduled {
            database.schedule(table, row, self.server.clock);
        }
        self.refresh_views(database, &Writes::between(&before, &database.store, touched))
    }

    pub fn caller(&self, sender: U256, connection: Option<&Client>) -> Caller {
        Caller {
            sender,
            connection_id: connection.map(|client| client.connection_id),
            token: connection.map(|client| client.sender.token()),
            timestamp: self.server.clock,
            database_identity: Sender::database().identity,
        }
    }
}
