//! Calling a reducer, and then the views that its writes reach.

use super::fault::{Fault, Result};
use super::invoke::{Executor, FATAL, Invocation};
use super::materialize::refresh_views;
use crate::program::{Callee, Commit, Context, Returned};
use crate::state::{Client, Database, Sender};
use crate::{Cause, Ending};
use rehearsal_database::schema::{Function, Lifecycle};
use rehearsal_database::value::Value;

/// Does nothing if the module has no reducer for the event.
pub(crate) fn run_lifecycle(
    executor: &mut Executor,
    database: &mut Database,
    event: Lifecycle,
    sender: &Sender,
    connection: Option<&Client>,
) -> Result {
    let schema = database.schema().clone();
    let Some((position, reducer)) = schema.lifecycle_reducer(event) else { return Ok(()) };
    let mut run = || run_reducer(executor, database, (position, reducer), &[], sender, connection);
    if reducer.parameters.is_empty() {
        return run();
    }
    // The server has no arguments to give. It notices that for a client's events, and calls `init` all the same.
    let result = match event {
        Lifecycle::Init => run(),
        Lifecycle::OnConnect => {
            Err(Fault::rejected(format!("invalid arguments for reducer {}: failed to typecheck args", reducer.name)))
        }
        Lifecycle::OnDisconnect => Ok(()),
    };
    result.map_err(|fault| fault.because(Cause::LifecycleParameters(reducer.clone())))
}

/// Runs the reducer at a position in the module.
pub(crate) fn run_reducer(
    executor: &mut Executor,
    database: &mut Database,
    (position, reducer): (usize, &Function),
    args: &[Value],
    sender: &Sender,
    connection: Option<&Client>,
) -> Result {
    let invocation = Invocation::of(Callee::Reducer(position), reducer, args, sender);
    let (schema, caller) = (database.schema().clone(), executor.runtime.caller(sender.identity, connection));
    let context = Context::for_reducer(schema, database.store.clone(), database.environment.clone(), caller);
    let (returned, mut effects) = executor.invoke(database, invocation, context)?;
    let fault = match returned {
        Ok(Returned::Value(_)) => return take_writes(executor, database, effects.take_writes()),
        Ok(Returned::Error(message)) => executor.fail_call(Ending::Error(message.clone()), message),
        Ok(Returned::Garbled(error)) => executor.fail_call(Ending::Error(error), FATAL.into()),
        Ok(Returned::Rows(_) | Returned::Query(_) | Returned::Response(_)) => Fault::wrong_return(&reducer.name),
        Err(fault) => fault,
    };
    // The transaction is about to be dropped, but the evidence shows the rows as they were at the failure.
    database.store = effects.store;
    Err(fault)
}

/// Makes a function's writes the transaction's, and runs the views that they reach.
pub(crate) fn take_writes(executor: &mut Executor, database: &mut Database, commit: Commit) -> Result {
    let before = std::mem::replace(&mut database.store, commit.store);
    for timer in commit.scheduled {
        database.timers.schedule(&database.store, timer, executor.runtime.clock);
    }
    refresh_views(executor, database, before, commit.touched)
}
