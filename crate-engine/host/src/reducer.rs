//! Calling a reducer, and then the views that its writes reach.

use super::clients::{Client, Sender};
use super::database::Database;
use super::invoke::Invocation;
use super::read_set::Writes;
use super::turn::{Fault, Result, Turn};
use super::{Cause, Ending, FunctionKind, Verdict};
use crate::program::{Caller, Context};
use rehearsal_database::schema::{Function, Lifecycle};
use rehearsal_database::value::{U256, Value, arguments_from_json, cells};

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
        if let Some(path) = reducer.parameters.iter().find_map(|parameter| parameter.ty.opaque()) {
            return Err(Fault::unsupported(format!("the definition of `{path}` is not in the module")));
        }
        let aliases = Vec::from_iter(reducer.parameters.iter().map(|it| schema.case_policy.canonical(&it.name)));
        let args = arguments_from_json(&reducer.parameters, &aliases, args).map_err(|error| {
            self.blame(Cause::Arguments, Fault::rejected(format!("invalid arguments for reducer {name}: {error}")))
        })?;
        let connection = database.clients.get(client).cloned();
        self.transact(database, |turn, database| {
            turn.run_reducer(database, (position, reducer), &args, &sender, connection.as_ref())
        })?;
        Ok(Verdict::Committed)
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
        let invocation = Invocation {
            kind: FunctionKind::Reducer,
            function: &reducer.name,
            sender: Some(sender.name.clone()),
            args: cells(reducer.parameters.iter().map(|parameter| &parameter.ty), args),
        };
        let (schema, before) = (database.schema().clone(), database.store.clone());
        let caller = self.caller(sender.identity, connection);
        let context = Context::for_reducer(schema, before.clone(), database.environment.clone(), caller);
        let (returned, effects) = self.invoke(database, invocation, context, |module, context, meter| {
            module.call_reducer(position, args, context, meter)
        })?;
        database.store = effects.store;
        returned?.map_err(|message| self.fail_call(Ending::Error(message.clone()), message))?;

        for (table, row) in effects.scheduled {
            database.schedule(table, row, self.server.clock);
        }
        let touched = effects.touched.iter().enumerate().filter(|(_, touched)| **touched).map(|(position, _)| position);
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
