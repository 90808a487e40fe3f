//! A client's call of a reducer.

use super::turn::Turn;
use crate::execute::{Fault, Result, run_reducer};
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
    if reducer.is_private && !database.is_owned_by(&sender) {
        return Err(Fault::rejected("no such reducer"));
    }
    let args = arguments(&schema, "reducer", reducer, args)?;
    let connection = database.clients.get(client).cloned();
    turn.transact(database, |executor, database| {
        run_reducer(executor, database, (position, reducer), &args, &sender, connection.as_ref())
    })?;
    Ok(Verdict::Committed)
}

/// Reads the JSON arguments of a reducer or a procedure, as `kind` calls it.
pub(super) fn arguments(schema: &Schema, kind: &str, function: &Function, json: &str) -> Result<Vec<Value>> {
    if let Some(path) = function.parameters.iter().find_map(|parameter| parameter.ty.opaque()) {
        return Err(Fault::unsupported(format!("the definition of `{path}` is not in the module")));
    }
    let aliases = Vec::from_iter(function.parameters.iter().map(|it| schema.case_policy.canonical(&it.name)));
    arguments_from_json(&function.parameters, &aliases, json).map_err(|error| {
        Fault::rejected(format!("invalid arguments for {kind} {}: {error}", function.name)).because(Cause::Arguments)
    })
}
