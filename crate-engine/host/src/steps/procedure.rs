//! Procedures and HTTP handlers: functions that begin and end transactions of their own.
//!
//! They run on an instance apart from the one that runs reducers, so the two share no statics.

use super::call::arguments;
use super::turn::Turn;
use crate::Ending;
use crate::execute::{Fault, Invocation, Lane, Result, take_writes};
use crate::program::{Callee, Caller, Content, Context, Effects, Request, Response, Returned};
use crate::state::Sender;
use rehearsal_database::schema::Function;
use rehearsal_database::value::Value;
use std::mem::replace;

const FATAL: &str = "The module instance encountered a fatal error";
/// What comes before a route's path in the URL that its handler sees.
const ROUTES_URL: &str = "http://localhost/v1/database/rehearsal/route";

pub(super) fn call(turn: &mut Turn<'_>, name: &str, args: &str, client: &str) -> Result {
    let (database, sender) = (turn.begin()?, Sender::named(client));
    let schema = database.schema().clone();
    let found = schema.procedure(name).filter(|(_, procedure)| !procedure.is_private || database.is_owned_by(&sender));
    let (position, procedure) = found.ok_or_else(|| Fault::rejected("No such procedure"))?;
    let args = arguments(&schema, "procedure", procedure, args)?;
    let caller = turn.executor.runtime.caller(sender.identity, database.clients.get(client));
    let invocation = Invocation::of(Callee::Procedure(position), procedure, &args, &sender);
    let (Returned::Value(value), Some(ty)) = (run(turn, invocation, caller, None)?, &procedure.returns) else {
        return Err(Fault::wrong_return(name));
    };
    let outcome = &mut turn.executor.outcome;
    (outcome.columns, outcome.rows) = (vec!["returned".into()], vec![vec![value.cell(ty)]]);
    Ok(())
}

/// Runs a procedure for the database itself, as its timers do.
pub(super) fn fire(turn: &mut Turn<'_>, (position, procedure): (usize, &Function), args: &[Value]) -> Result {
    let sender = turn.executor.runtime.database.clone();
    let caller = turn.executor.runtime.caller(sender.identity, None);
    run(turn, Invocation::of(Callee::Procedure(position), procedure, args, &sender), caller, None).map(drop)
}

/// `target` is a route's path, with any query after it.
pub(super) fn request(turn: &mut Turn<'_>, method: &str, target: &str, content: &Content, client: &str) -> Result {
    let (schema, sender) = (turn.begin()?.schema().clone(), Sender::named(client));
    let (method, path) = (method.to_uppercase(), target.split('?').next().unwrap_or_default());
    let (position, handler) = schema.route(&method, path).ok_or_else(|| Fault::rejected("no such route"))?;
    let (headers, body) = content.to_parts();
    let request = Request { method, url: format!("{ROUTES_URL}{target}"), headers, body };
    let caller = Caller { token: Some(sender.token()), ..turn.executor.runtime.caller(sender.identity, None) };
    let invocation = Invocation::of(Callee::Handler(position), handler, &[], &sender);
    let Returned::Response(Response { status, headers, body }) = run(turn, invocation, caller, Some(request))? else {
        return Err(Fault::wrong_return(&handler.name));
    };
    let headers =
        Vec::from_iter(headers.iter().map(|(name, value)| format!("{name}: {}", String::from_utf8_lossy(value))));
    let outcome = &mut turn.executor.outcome;
    outcome.columns = ["status", "headers", "body"].map(Into::into).into();
    outcome.rows = vec![vec![status.to_string(), headers.join("\n"), String::from_utf8_lossy(&body).into()]];
    Ok(())
}

/// Whatever stops such a function, an empty budget too, the server words as one kind of error.
fn run(turn: &mut Turn<'_>, invocation: Invocation<'_>, caller: Caller, request: Option<Request>) -> Result<Returned> {
    let is_handler = request.is_some();
    turn.executor.lane = Lane::Procedures;
    let returned = run_and_commit(turn, invocation, caller, request);
    let (executor, fatal) = (&mut turn.executor, |words: &str| format!("{FATAL}: {words}"));
    executor.lane = Lane::Reducers;
    match returned {
        Ok(Returned::Garbled(error)) => Err(executor.fail_call(Ending::Error(error.clone()), fatal(&error))),
        Ok(returned) => Ok(returned),
        Err(fault) => Err(fault.reworded(|_, _| {
            executor.runtime.instances.discard(Lane::Procedures);
            Fault::failed(fatal(&match executor.backtrace.take() {
                Some(backtrace) if is_handler => backtrace.frames,
                Some(backtrace) => backtrace.to_string(),
                None => "error while executing".into(),
            }))
        })),
    }
}

/// The function runs to its end first, and then each of its commits is played, with the views that it reaches.
///
/// On the server those views run in the middle of the function, and one that fails kills it there. The function cannot
/// see their rows, so the two orders differ only then, and what it did after that commit is dropped.
fn run_and_commit(
    turn: &mut Turn<'_>,
    invocation: Invocation<'_>,
    caller: Caller,
    request: Option<Request>,
) -> Result<Returned> {
    let (database, name) = (turn.begin()?, invocation.function);
    let (lines_before, calls_before) = (turn.executor.outcome.logs.len(), turn.executor.report.calls.len());
    let (schema, store, environment) =
        (database.schema().clone(), database.store.clone(), database.environment.clone());
    let context = Context::for_procedure(schema, store, environment, caller)
        .online(request, turn.executor.runtime.replies.clone());
    let (returned, effects) = turn.executor.invoke(&database, invocation, context)?;
    let Effects { commits, left_open, woke_at, .. } = effects;
    if woke_at.is_some_and(|time| database.timers.is_any_due(time)) {
        return Err(Fault::unsupported(format!("a timer is due while `{name}` sleeps")));
    }

    let (own_lines, own_backtrace) =
        (turn.executor.outcome.logs.split_off(lines_before), turn.executor.backtrace.take());
    let mut told = 0;
    for commit in commits {
        let lines = own_lines.get(replace(&mut told, commit.lines_logged)..commit.lines_logged);
        turn.executor.outcome.logs.extend_from_slice(lines.unwrap_or_default());
        let database = turn.begin()?;
        turn.transact(database, |executor, database| take_writes(executor, database, commit))?;
    }
    let executor = &mut turn.executor;
    executor.outcome.logs.extend_from_slice(own_lines.get(told..).unwrap_or_default());
    if left_open {
        executor.outcome.logs.push(format!("Error: aborting dangling anonymous transaction in procedure {name}"));
    }
    executor.runtime.clock = woke_at.unwrap_or(executor.runtime.clock);
    executor.backtrace = own_backtrace;

    let calls = &mut executor.report.calls[calls_before..];
    let fuel = calls.iter().map(|call| call.fuel).fold(0, u64::saturating_add);
    if returned.is_ok() && calls.len() > 1 && fuel >= executor.runtime.budget {
        return Err(Fault::unsupported(format!(
            "`{name}` and the views that it reaches exhaust the one budget that they share"
        )));
    }
    // A failure is looked for in the last call.
    calls.rotate_left(1);
    returned
}
