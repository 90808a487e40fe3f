//! The passing of time: scheduled functions fire, and views that nobody reads expire.

use super::procedure;
use super::turn::Turn;
use crate::execute::{Fault, Result, refresh_views, run_reducer, tolerate};
use crate::program::Due;
use crate::state::{Timer, Timers};
use rehearsal_database::value::Value;
use rehearsal_database::value::bsatn::Reader;
use std::time::Duration;

pub(super) fn advance(turn: &mut Turn<'_>, duration: Duration) -> Result {
    let now = turn.executor.runtime.clock;
    let end = i64::try_from(duration.as_micros()).ok().and_then(|micros| now.checked_add(micros));
    let end = end.filter(|&end| chrono::DateTime::from_timestamp_micros(end).is_some());
    let end = end.ok_or_else(|| Fault::rejected("the clock cannot go that far"))?;
    while let Some((at, timer)) = turn.database.as_mut().and_then(|database| database.timers.take_due(end)) {
        set_clock(turn, at);
        fire(turn, at, timer)?;
    }
    set_clock(turn, end);
    Ok(())
}

fn set_clock(turn: &mut Turn<'_>, time: i64) {
    let clock = &mut turn.executor.runtime.clock;
    *clock = time.max(*clock);
    if let Some(database) = &mut turn.database {
        database.expire_views(*clock);
    }
}

/// A reducer finds its row still there, and a procedure does not. Whether either fails makes no difference to the row.
fn fire(turn: &mut Turn<'_>, at: i64, timer: Timer) -> Result {
    let database = turn.begin()?;
    let schedule = database.schema().tables.get(timer.0).and_then(|table| table.schedule.as_ref());
    let Some(schedule) = schedule.filter(|_| Timers::due(&database.store, &timer).is_some()) else { return Ok(()) };
    let args = [Value::product(timer.1.clone())];
    if schedule.is_procedure {
        renew_or_delete(turn, at, timer)?;
        return run_for_database(turn, &schedule.function, &args);
    }
    run_for_database(turn, &schedule.function, &args)?;
    renew_or_delete(turn, at, timer)
}

/// Runs what the step's calls have asked to run at once. The server only logs a wrong name or wrong arguments.
pub(super) fn run_immediate(turn: &mut Turn<'_>) -> Result {
    while let Some((name, args)) = turn.executor.immediate.pop_front() {
        let schema = turn.begin()?.schema().clone();
        let Some((_, function)) = schema.reducer(&name).or_else(|| schema.procedure(&name)) else { continue };
        if let Ok(args) = Reader::new(&args).row(function.parameters.iter().map(|parameter| &parameter.ty)) {
            run_for_database(turn, &name, &args)?;
        }
    }
    Ok(())
}

fn run_for_database(turn: &mut Turn<'_>, function: &str, args: &[Value]) -> Result {
    let database = turn.begin()?;
    let (schema, sender) = (database.schema().clone(), turn.executor.runtime.database.clone());
    tolerate(match (schema.reducer(function), schema.procedure(function)) {
        (Some(reducer), _) => {
            turn.transact(database, |executor, database| run_reducer(executor, database, reducer, args, &sender, None))
        }
        (None, found) => found.map_or(Ok(()), |found| procedure::fire(turn, found, args)),
    })
}

fn renew_or_delete(turn: &mut Turn<'_>, at: i64, timer: Timer) -> Result {
    let (database, now, (table, row)) = (turn.begin()?, turn.executor.runtime.clock, timer.clone());
    match Timers::due(&database.store, &timer) {
        None => Ok(()),
        Some(Due::Every(interval)) => {
            // Ticks that have been missed are skipped, and the timer cannot tell apart less than a millisecond.
            let interval = interval.max(1_000);
            let next = at.saturating_add(interval.saturating_mul((now - at) / interval + 1));
            turn.committed().map(|database| database.timers.start(timer, next))
        }
        Some(Due::At(_)) => tolerate(turn.transact(database, |executor, database| {
            let before = database.store.clone();
            database.store.table_mut(table).map(|table| table.delete(&row));
            refresh_views(executor, database, before, [table])
        })),
    }
}
