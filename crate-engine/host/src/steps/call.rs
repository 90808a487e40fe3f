//! A client's call of a reducer or a procedure.

use super::turn::Turn;
use crate::execute::{Fault, Invocation, Result, run_reducer, take_writes};
use crate::program::{Callee, Context, Returned};
use crate::state::Sender;
use crate::{Cause, Verdict};
use rehearsal_database::schema::{Function, Schema};
use rehearsal_database::value::{Value, arguments_from_json};

pub(super) fn reducer(turn: &mut Turn<'_>, name: &str, args: &str, client: &str) -> Result<Verdict> {
    let (database, sender) = (turn.begin()?, Sender::named(client));
    let schema = database.schema().clone();
    let (position, reducer) = schema.reducer(name).ok_or_else(|| Fault::rejected("no such reducer"))?;
    if let Some(event) = reducer.lifecycle {
        return Err(Fault::rejected(format!("can't directly call special {event:?} lifecycle reducer")));
    }
    if reducer.is_private && !sender.is_owner() {
        return Err(Fault::rejected("no such reducer"));
    }
    let args = arguments(&schema, "reducer", reducer, args)?;
    let connection = database.clients.get(client).cloned();
    turn.transact(database, |executor, database| {
        run_reducer(executor, database, (position, reducer), &args, &sender, connection.as_ref())
    })?;
    Ok(Verdict::Committed)
}

/// A procedure begins and ends transactions of its own.
pub(super) fn procedure(turn: &mut Turn<'_>, name: &str, args: &str, client: &str) -> Result {
    let (database, sender) = (turn.begin()?, Sender::named(client));
    let schema = database.schema().clone();
    let found = schema.procedure(name).filter(|(_, procedure)| !procedure.is_private || sender.is_owner());
    let (position, procedure) = found.ok_or_else(|| Fault::rejected("No such procedure"))?;
    let args = arguments(&schema, "procedure", procedure, args)?;
    let invocation = Invocation::of(Callee::Procedure(position), procedure, &args, &sender);
    let caller = turn.executor.runtime.caller(sender.identity, database.clients.get(client));
    let context = Context::for_procedure(schema.clone(), database.store.clone(), database.environment.clone(), caller);
    let (returned, effects) = turn.executor.invoke(&database, invocation, context)?;

    // What it has committed stays, however it ends.
    for commit in effects.commits {
        let database = turn.begin()?;
        turn.transact(database, |executor, database| take_writes(executor, database, commit)).map_err(|fault| {
            fault.reworded(|_, _| Fault::unsupported("a view fails at a commit, and the procedure was not told"))
        })?;
    }
    let (Returned::Value(value), Some(ty)) = (returned?, &procedure.returns) else {
        return Err(Fault::wrong_return(name));
    };
    let outcome = &mut turn.executor.outcome;
    (outcome.columns, outcome.rows) = (vec!["returned".into()], vec![vec![value.cell(ty)]]);
    Ok(())
}

/// Reads the JSON arguments of a reducer or a procedure, as `kind` calls it.
fn arguments(schema: &Schema, kind: &str, function: &Function, json: &str) -> Result<Vec<Value>> {
    if let Some(path) = function.parameters.iter().find_map(|parameter| parameter.ty.opaque()) {
        return Err(Fault::unsupported(format!("the definition of `{path}` is not in the module")));
    }
    let aliases = Vec::from_iter(function.parameters.iter().map(|it| schema.case_policy.canonical(&it.name)));
    arguments_from_json(&function.parameters, &aliases, json).map_err(|error| {
        Fault::rejected(format!("invalid arguments for {kind} {}: {error}", function.name)).because(Cause::Arguments)
    })
}
